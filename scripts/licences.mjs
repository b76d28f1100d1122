// The licences of the crates and npm packages that end up in the page.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { settings } from "./settings.mjs";
import { fail, output, root } from "./shell.mjs";

/** @typedef {{ name: string, version: string, licence: string, texts: string[] }} Bundled */

/** @returns {Bundled[]} */
export function crateLicences() {
  const { target, crate } = settings.build;
  const manifest = ["--locked", "--manifest-path", join(root, crate, "Cargo.toml")];
  const linked = ["--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const tree = output("cargo", ["tree", ...manifest, ...linked]);
  const metadata = output("cargo", [
    "metadata",
    ...manifest,
    "--format-version=1",
    "--filter-platform",
    target,
  ]);
  if (!tree || !metadata) fail("cargo could not list the crates that the page bundles.");
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ name: string, version: string, license: string, manifest_path: string, source?: string }[]} */
  const crates = JSON.parse(metadata).packages;
  return crates
    .filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map((crate) => describe(crate, dirname(crate.manifest_path)));
}

/**
 * @param {string[]} modules The paths of the files in a bundle.
 * @returns {Bundled[]}
 */
export function packageLicences(modules) {
  const folders = modules.flatMap((path) => path.match(/^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(folders)].map((folder) =>
    describe(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder),
  );
}

/**
 * What the page shows: the list, and each distinct text once, under the names of its users.
 * @param {Bundled[]} bundled
 */
export function licenceSheet(bundled) {
  const order = (/** @type {Bundled} */ { name, version }) => `${name} ${version}`;
  const all = [describe(JSON.parse(readFileSync(join(root, "package.json"), "utf8")), root)];
  all.push(...bundled.toSorted((a, b) => (order(a) < order(b) ? -1 : 1)));
  /** @type {Map<string, Set<string>>} */
  const users = new Map();
  for (const { name, texts } of all) {
    for (const text of texts) users.set(text, (users.get(text) ?? new Set()).add(name));
  }
  return {
    packages: all.map(({ name, version, licence }) => ({ name, version, licence })),
    texts: [...users].map(([text, names]) => `==== ${[...names].join(", ")}\n\n${text}`).join("\n\n"),
  };
}

/**
 * @param {{ name: string, version: string, license: string }} manifest
 * @param {string} folder
 */
function describe({ name, version, license }, folder) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|unlicense)/i.test(entry.name))
    .map((entry) => entry.name)
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
  return { name, version, licence: license, texts };
}
