// Puts a Rust with the wasm target, wasm-pack and wasm-bindgen on PATH, installing what is missing.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readText, settings } from "./settings.mjs";
import { attempt, fail, output, prefer, run, which } from "./shell.mjs";

const { tools } = settings;
const { target } = settings.build;

/** Tools are kept by version outside the checkout, so that every clone shares them. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "profscope");

export function setUpToolchain() {
  if (!readText("Cargo.lock").includes(`name = "wasm-bindgen"\nversion = "${tools["wasm-bindgen"]}"`)) {
    fail("Cargo.lock and wasm-pack.toml must name the same version of wasm-bindgen.");
  }
  setUpRust();
  setUpTool("wasm-pack", "wasm-pack");
  // Its one default feature is TLS, which is slow to build, and which a WebDriver on this machine does not need.
  setUpTool("wasm-bindgen", "wasm-bindgen-cli", "--no-default-features");
}

function hasTarget() {
  const folder = output("rustc", ["--print", "target-libdir", "--target", target]);
  return folder !== undefined && existsSync(folder);
}

function setUpRust() {
  if (hasTarget()) return;
  const folder = join(cache, `rust-${tools.rust}`);
  prefer(join(folder, "bin"));
  if (hasTarget()) return;
  if (which("micromamba")) {
    console.log(`Installing Rust ${tools.rust} with the wasm target in ${folder}`);
    const packages = [
      `rust=${tools.rust}`,
      `rust-std-${target}=${tools.rust}`,
      `wasm-pack=${tools["wasm-pack"]}`,
    ];
    attempt("micromamba", ["create", "--yes", "--prefix", folder, "--channel", "conda-forge", ...packages]);
  }
  if (!hasTarget() && which("rustup")) {
    console.log(`Adding the target ${target} with rustup`);
    attempt("rustup", ["target", "add", target]);
  }
  if (!hasTarget()) fail(`Building the page needs Rust with the target ${target}. See https://rustup.rs.`);
}

/**
 * @param {"wasm-pack" | "wasm-bindgen"} program
 * @param {string} crate
 * @param {string[]} flags
 */
function setUpTool(program, crate, ...flags) {
  const version = tools[program];
  const isThere = () => output(program, ["--version"])?.split(" ")[1] === version;
  if (isThere()) return;
  const folder = join(cache, `${program}-${version}`);
  prefer(join(folder, "bin"));
  if (isThere()) return;
  console.log(`Installing ${program} ${version} in ${folder}; this takes some minutes, once`);
  // Optimising the tool would take longer than it ever saves.
  run("cargo", ["install", crate, "--version", version, "--debug", "--root", folder, ...flags]);
}
