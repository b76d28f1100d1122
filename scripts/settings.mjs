// What wasm-pack.toml and package.json say.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { root } from "./shell.mjs";

/**
 * @typedef {"release" | "quick"} Variant
 * @typedef {object} Settings
 * @property {Record<"rust" | "wasm-pack" | "wasm-bindgen" | "actionlint", string>} tools
 * @property {Record<"crate" | "target" | "out-dir" | "out-name", string> & { rustflags: string[] }} build
 * @property {Record<Variant, { profile: string, "cargo-config": string[], "wasm-opt"?: string[] }>} variant
 */

/** @param {string} path From the project's root. */
export const readText = (path) => readFileSync(join(root, path), "utf8");

export const settings = /** @type {Settings} */ (/** @type {unknown} */ (parse(readText("wasm-pack.toml"))));

/** @type {string} */
export const version = JSON.parse(readText("package.json")).version;

export const generated = join(root, settings.build["out-dir"]);
export const wasmFile = join(generated, `${settings.build["out-name"]}_bg.wasm`);
export const pageFile = join(root, "dist", "index.html");
