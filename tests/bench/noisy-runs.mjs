// Real, noisy runs of one build, for trials that write known changes into them.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { root } from "../../scripts/shell.mjs";
import { seeded } from "./generate/program.mjs";
import { scratch } from "./generate/workload.mjs";
import { profscope } from "./process.mjs";
import { row, table } from "./report.mjs";

const TRIALS = 200;

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Reads a gzipped table with a row for each function and a column for each run. `large` are those of 1% or more. */
export function noisyRuns(path = join(root, "tests", "fixtures", "noise", "runs.tsv.gz")) {
  const lines = gunzipSync(readFileSync(path)).toString().trimEnd().split("\n");
  const rows = lines.map((line) => line.split("\t"));
  const runs = rows[0].slice(1).map((_, run) => rows.map((cells) => Number(cells[run + 1])));
  const costs = rows.map((_, index) => sum(runs.map((run) => run[index])));
  const random = seeded(1);
  return {
    names: rows.map(([name]) => name),
    runs,
    large: [...rows.keys()].filter((index) => costs[index] >= sum(costs) / 100),
    random,
    pick: (list) => list[Math.floor(random() * list.length)],
    // Rounding at random keeps the many small functions in proportion.
    scaled: (run, factor, only) =>
      run.map((cost, index) => ((only ?? index) === index ? Math.floor(cost * factor + random()) : cost)),
  };
}

/** Writes a folder of runs for each of `builds`, and gives the JSON of the command that `words` makes of them. */
export function ask(names, builds, words) {
  const folders = builds.map((runs, build) => {
    const folder = join(scratch, "noise", String(build));
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const [number, run] of runs.entries()) {
      const lines = run.map((cost, index) => (cost > 0 ? `${names[index]} ${cost}\n` : ""));
      writeFileSync(join(folder, `${number}.folded`), lines.join(""));
    }
    return folder;
  });
  const all = [...words(folders), "--json", "--no-search"];
  const { status, stdout, stderr } = spawnSync(profscope, all, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== 0 && status !== 3) throw new Error(`profscope ${all[0]} failed: ${stderr}`);
  return JSON.parse(stdout);
}

/** Prints how often each of `events` happens. Each is a title and a function that makes one trial. */
export function rates(heading, events) {
  table(heading, `of ${TRIALS} trials`);
  for (const [title, happens] of events) {
    const count = Array.from({ length: TRIALS }, happens).filter(Boolean).length;
    row(title, `${(100 * count) / TRIALS}%`);
  }
}
