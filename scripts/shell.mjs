// Runs programs from the project's root. It needs no package, so it works before any is installed.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

/**
 * Ends the script with a message in place of a stack trace.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Shows the program's output, and says whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function attempt(program, args, options) {
  return spawnSync(program, args, { cwd: root, stdio: "inherit", ...options }).status === 0;
}

/**
 * Shows the program's output, and ends the script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function run(program, args, options) {
  if (!attempt(program, args, options)) fail(`This failed: ${program} ${args.join(" ")}`);
}

/**
 * What the program prints, or nothing if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function output(program, args, options) {
  const result = spawnSync(program, args, { cwd: root, maxBuffer: 1 << 28, ...options, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {string[]} programs
 */
export function which(...programs) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return programs.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * Makes the programs in `folder` the first choice of this script and of all that it starts.
 * @param {string} folder
 */
export function prefer(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}
