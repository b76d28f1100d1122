// Installs the last commit in each way that the README offers, outside the checkout, and has each
// install compare the example's two builds. Name some ways to try only those.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { QUIET_CHROMIUM, setUpChromium } from "./browsers.mjs";
import { version } from "./settings.mjs";
import { fail, output, root, run } from "./shell.mjs";

const scratch = mkdtempSync(join(tmpdir(), "profscope-installs-"));
const clone = join(scratch, "clone");
const gitUrl = pathToFileURL(clone).href;
const examples = join(scratch, "examples");
const SIDES = ["after", "--base", "before"];
const withSharedBuilds = { ...process.env, CARGO_TARGET_DIR: join(scratch, "target") };

/** @type {Record<string, (folder: string) => void | Promise<void>>} */
const WAYS = {
  "npm-tarball": (folder) => {
    run("npm", ["pack", "--pack-destination", folder], { cwd: clone });
    // With only Node and the system's programs on PATH, a call to Rust would fail.
    const env = { ...process.env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
    run("npm", ["install", "--global", "--prefix", folder, join(folder, `profscope-${version}.tgz`)], {
      env,
    });
    return comparePage(join(folder, "bin", "profscope-open"));
  },
  "npm-git": (folder) => {
    run("npm", ["install", "--prefix", folder, `git+${gitUrl}`], { cwd: folder });
    return comparePage(join(folder, "node_modules", ".bin", "profscope-open"));
  },
  "cargo-git": (folder) => installCommand(folder, ["--git", gitUrl, "profscope"]),
  crates: (folder) => {
    const crates = ["profscope-core", "profscope"];
    const options = { cwd: clone, env: withSharedBuilds };
    run("cargo", ["package", "--no-verify", ...crates.flatMap((name) => ["-p", name])], options);
    const [core, command] = crates.map((name) => {
      run("tar", ["-xf", join(scratch, "target", "package", `${name}-${version}.crate`), "-C", folder]);
      return join(folder, `${name}-${version}`);
    });
    // The core that was just packaged stands in for the published one.
    installCommand(folder, [
      "--path",
      `${command}`,
      "--config",
      `patch.crates-io.profscope-core.path="${core}"`,
    ]);
  },
};

/**
 * @param {string} folder
 * @param {string[]} source
 */
function installCommand(folder, source) {
  run("cargo", ["install", ...source, "--root", folder], { cwd: folder, env: withSharedBuilds });
  const table = output(join(folder, "bin", "profscope"), ["compare", ...SIDES], { cwd: examples });
  assert.match(table ?? "", /same_key/);
}

/** @param {string} program */
async function comparePage(program) {
  const file = join(scratch, "comparison.html");
  run(program, [...SIDES, "--out", file], { cwd: examples });
  const browser = await chromium.launch({ executablePath: setUpChromium(), args: QUIET_CHROMIUM });
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    await page.getByRole("tabpanel").getByRole("row", { name: "same_key" }).waitFor();
  } finally {
    await browser.close();
  }
}

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in WAYS));
if (unknown) fail(`There is no way "${unknown}". The ways are: ${Object.keys(WAYS).join(", ")}.`);

process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
run("git", ["clone", "--quiet", root, clone]);
cpSync(join(clone, "www", "examples"), examples, { recursive: true });
for (const [name, attempt] of Object.entries(WAYS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n==== ${name}`);
  mkdirSync(join(scratch, name));
  await attempt(join(scratch, name));
  console.log(`${name}: installed, and found the regression`);
}
