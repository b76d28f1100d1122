// Installs the npm packages, unless those of the lock file are there. The other scripts need them.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.mjs";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

/** @type {Record<string, { version: string, optional?: boolean }>} */
const locked = readJson("package-lock.json").packages;

const installed = Object.entries(locked).every(([folder, { version, optional }]) => {
  const manifest = join(folder, "package.json");
  return existsSync(join(root, manifest)) ? readJson(manifest).version === version : optional;
});

if (!installed) {
  console.log(`Installing the npm packages in ${join(root, "node_modules")}`);
  // An install from a git URL passes its own settings down, --global among them.
  run("npm", ["ci", "--include=dev", "--global=false", "--prefix", root]);
}
