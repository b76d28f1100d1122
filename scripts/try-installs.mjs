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
  checkout: (folder) => {
    run("npm", ["run", "install-command"], {
      cwd: clone,
      env: { ...process.env, CARGO_INSTALL_ROOT: folder },
    });
    return tryCommand(folder);
  },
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
  "cargo-git": (folder) => {
    installCommand(folder, ["--git", gitUrl, "profscope"]);
    run("npm", ["run", "build"], { cwd: clone });
    // No built page is in git, so this command has to be given one.
    return tryCommand(folder, ["--page", join(clone, "dist", "index.html")]);
  },
  crates: (folder) => {
    run("npm", ["run", "build"], { cwd: clone });
    const crates = ["profscope-core", "profscope"];
    const options = { cwd: clone, env: withSharedBuilds };
    run(
      "cargo",
      ["package", "--allow-dirty", "--no-verify", ...crates.flatMap((name) => ["-p", name])],
      options,
    );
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
    return tryCommand(folder);
  },
};

/**
 * @param {string} folder
 * @param {string[]} source
 */
function installCommand(folder, source) {
  run("cargo", ["install", ...source, "--root", folder], { cwd: folder, env: withSharedBuilds });
}

/**
 * @param {string} folder Where the command was installed.
 * @param {string[]} flags For `profscope open`.
 */
function tryCommand(folder, flags = []) {
  const program = join(folder, "bin", "profscope");
  assert.match(output(program, ["compare", ...SIDES], { cwd: examples }) ?? "", /same_key/);
  const env = { ...process.env, BROWSER: "true", XDG_CACHE_HOME: join(folder, "cache") };
  const report = output(program, ["open", ...SIDES, ...flags], { cwd: examples, env });
  assert.ok(report, "`profscope open` failed");
  return findRegression(report);
}

/** @param {string} program */
function comparePage(program) {
  const file = join(scratch, "comparison.html");
  run(program, [...SIDES, "--out", file], { cwd: examples });
  return findRegression(file);
}

/** @param {string} file A page with the example's two builds inside. */
async function findRegression(file) {
  const browser = await chromium.launch({ executablePath: setUpChromium(), args: QUIET_CHROMIUM });
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    await page.getByRole("tabpanel").getByRole("row", { name: "same_key" }).waitFor();
    await page.getByRole("region", { name: "Inspector" }).getByText("fold_case(a[i])").first().waitFor();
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
