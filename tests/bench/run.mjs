// npm run bench -- [SUITE...] [FILE...] [--runs N] [--built]

import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { setUpChromium } from "../../scripts/browsers.mjs";
import { fail, run } from "../../scripts/shell.mjs";
import { setUpToolchain } from "../../scripts/toolchain.mjs";
import { scratch } from "./generate/workload.mjs";
import { options } from "./report.mjs";
import { command } from "./suites/command.mjs";
import { folder } from "./suites/folder.mjs";
import { interaction, start } from "./suites/interaction.mjs";
import { noise } from "./suites/noise.mjs";
import { page } from "./suites/page.mjs";
import { perf } from "./suites/perf.mjs";
import { growth, scale, series } from "./suites/scale.mjs";
import { symbols } from "./suites/symbols.mjs";
import { time } from "./suites/time.mjs";
import { trend } from "./suites/trend.mjs";

const SUITES = {
  page,
  command,
  perf,
  folder,
  symbols,
  growth,
  scale,
  series,
  interaction,
  time,
  start,
  noise,
  trend,
};
const USE_THE_COMMAND = ["command", "perf", "folder", "symbols", "growth", "series", "noise", "trend"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, built: { type: "boolean" } },
});
const named = positionals.filter((word) => word in SUITES);
const paths = positionals
  .filter((word) => !(word in SUITES))
  .map((path) => resolve(process.env.INIT_CWD ?? "", path));
const missing = paths.find((path) => !existsSync(path));
if (missing) fail(`${missing} is neither a file nor one of the suites: ${Object.keys(SUITES).join(", ")}.`);
const suites = named.length > 0 ? named : ["page"];
options.runs = Number(values.runs);

if (!values.built) {
  setUpToolchain();
  run("node", ["scripts/build.mjs"]);
  if (suites.some((suite) => USE_THE_COMMAND.includes(suite)))
    run("cargo", ["build", "--release", "--locked"]);
}
setUpChromium();
mkdirSync(scratch, { recursive: true });
for (const suite of suites) await SUITES[suite](paths);
