// Runs every check, or those named: `npm test -- lint browser`. One that fails does not stop the rest.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { QUIET_CHROMIUM, setUpChromium, setUpFirefox } from "./browsers.mjs";
import { settings } from "./settings.mjs";
import { attempt, fail, root, which } from "./shell.mjs";
import { setUpToolchain } from "./toolchain.mjs";
import { wasmEnvironment } from "./wasm.mjs";
import { lintWorkflows } from "./workflows.mjs";

const { crate, target } = settings.build;
const clippy = ["clippy", "--locked", "--all-targets"];
const strictly = ["--", "-D", "warnings"];

/** @param {boolean[]} outcomes */
const all = (...outcomes) => outcomes.every(Boolean);

/** @type {Record<string, () => boolean>} */
const CHECKS = {
  lint: () =>
    all(
      attempt("cargo", ["fmt", "--all", "--check"]),
      attempt("cargo", [...clippy, ...strictly]),
      attempt("cargo", [...clippy, "-p", "profscope-wasm", "--target", target, ...strictly]),
      attempt("npx", ["biome", "ci", "--error-on-warnings"]),
      lintWorkflows(),
    ),
  rust: () => attempt("cargo", ["test", "--locked", "--no-fail-fast"]),
  wasm: testWasm,
  build: () => attempt("node", ["scripts/build.mjs"]),
  // These two use what the build wrote.
  types: () => attempt("npx", ["tsc"]),
  browser: () => {
    setUpChromium();
    setUpFirefox();
    // The tests also open what the command writes, with the page that is inside it.
    return attempt("cargo", ["build", "--locked"]) && attempt("npx", ["playwright", "test"]);
  },
};

/** The front end's own tests, in a worker of a real browser. */
function testWasm() {
  const binary = setUpChromium();
  const args = [...QUIET_CHROMIUM, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const capabilities = join(root, "target", "webdriver.json");
  mkdirSync(join(root, "target"), { recursive: true });
  writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary, args } }));
  const env = { ...wasmEnvironment(), WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities };
  // Where there is no chromedriver, wasm-pack may fetch one.
  const mode = which("chromedriver") ? "no-install" : "normal";
  return attempt("wasm-pack", ["test", "--headless", "--chrome", "--mode", mode, crate, "--locked"], { env });
}

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in CHECKS));
if (unknown) fail(`There is no check "${unknown}". The checks are: ${Object.keys(CHECKS).join(", ")}.`);

setUpToolchain();
const failed = [];
for (const [name, check] of Object.entries(CHECKS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n==== ${name}`);
  if (!check()) failed.push(name);
}
if (failed.length > 0) fail(`\nFailed: ${failed.join(", ")}`);
console.log("\nAll checks passed.");
