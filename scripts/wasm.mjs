// Fills www/generated: the WebAssembly, its JavaScript and types, and the licences of its crates.

import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { crateLicences } from "./licences.mjs";
import { generated, settings, wasmFile } from "./settings.mjs";
import { output, root, run } from "./shell.mjs";
import { setUpToolchain } from "./toolchain.mjs";

const { build } = settings;
const stampFile = join(generated, "stamp");
export const crateLicencesFile = join(generated, "licences.json");

/** @param {import("./settings.mjs").Variant} variant */
export function buildWasm(variant) {
  const elsewhere = process.env.PROFSCOPE_WASM;
  if (elsewhere) {
    if (resolve(elsewhere) !== generated) cpSync(elsewhere, generated, { recursive: true });
    return;
  }
  setUpToolchain();
  const stamp = `${variant} ${output("rustc", ["--version"])} ${sourceDigest()}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  rmSync(stampFile, { force: true });

  const { profile, "cargo-config": config, "wasm-opt": passes } = settings.variant[variant];
  const forPack = ["--mode", "no-install", "--target", "web", "--no-pack", "--no-opt", "--profile", profile];
  const names = ["--out-dir", generated, "--out-name", build["out-name"]];
  const forCargo = ["--locked", ...config.flatMap((setting) => ["--config", setting])];
  run("wasm-pack", ["build", ...forPack, ...names, build.crate, ...forCargo], { env: wasmEnvironment() });
  if (passes) run("npx", ["--no", "--", "wasm-opt", ...passes, wasmFile, "--output", wasmFile]);
  writeFileSync(crateLicencesFile, JSON.stringify(crateLicences()));
  writeFileSync(stampFile, stamp);
}

/** The compiler's flags. Panic messages hold paths of sources, and none may be the builder's. */
export function wasmEnvironment() {
  const commit = output("rustc", ["-vV"])?.match(/^commit-hash: (.*)$/m)?.[1];
  const remapped = [
    `${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
    `${output("rustc", ["--print", "sysroot"])}/lib/rustlib/src/rust=/rustc/${commit}`,
    `${root}=.`,
  ];
  const flags = [...build.rustflags, ...remapped.map((paths) => `--remap-path-prefix=${paths}`)];
  return { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
}

function sourceDigest() {
  const sources = ["crate/core", build.crate].flatMap((crate) => [
    join(crate, "Cargo.toml"),
    ...readdirSync(join(root, crate, "src"), { recursive: true, encoding: "utf8" })
      .filter((path) => /\.(rs|js|json)$/.test(path))
      .map((path) => join(crate, "src", path)),
  ]);
  const digest = createHash("sha256");
  for (const path of ["Cargo.toml", "Cargo.lock", "wasm-pack.toml", "scripts/wasm.mjs", ...sources.sort()]) {
    digest.update(path).update(readFileSync(join(root, path)));
  }
  return digest.digest("hex");
}
