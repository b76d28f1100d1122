#!/usr/bin/env node
// Opens the page with files inside it. No server is needed: the page is one file, and so is its copy.

import { createReadStream } from "node:fs";
import { mkdtemp, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, normalize, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { createGzip, gzipSync } from "node:zlib";
import open from "open";
import { FILE_TYPE, splitPage } from "./embedding.mjs";
import { isHousekeeping, isNeverRead } from "./names.mjs";

const USAGE = `Opens profscope in your browser, with these profiles, binaries and sources loaded.

Usage: profscope-open [FILE...] [--base FILE]... [--out PAGE]

  FILE                 A file, an archive or a folder
  -b, --base FILE      One for the baseline, to compare against
  -o, --out PAGE       Write the page there, and open nothing
  -h, --help           Print this
  -V, --version        Print the version

Examples:
  profscope-open app.prof build/app
  profscope-open after --base before --out regression.html

The page holds the files whole, binaries and sources included.`;

/** In base64 this is near the longest string that browsers allow. */
const PACKED_BYTES = 380e6;

/** @param {string} path */
const readOwn = (path) => readFile(new URL(`../${path}`, import.meta.url), "utf8");

/** @param {string} path */
const inPage = (path) =>
  encodeURIComponent(
    normalize(path)
      .replaceAll(sep, "/")
      .replace(/^\.\/?$|\/$/, ""),
  );

/**
 * The element that holds one file. The page decides what the file is, as it does for a drop.
 * @param {string} path
 * @param {{ side: "baseline" | "candidate", folder?: string, isNeeded?: boolean }} given
 */
async function element(path, { side, folder, isNeeded = true }) {
  const packed = isNeeded
    ? await pipeline(createReadStream(path), createGzip({ level: 1 }), buffer)
    : gzipSync("");
  if (packed.length > PACKED_BYTES) {
    throw new Error(
      `${path} is too large to put in a page. Run profscope-open alone, and drop the file on it.`,
    );
  }
  const inFolder = folder === undefined ? "" : ` data-folder="${inPage(folder)}"`;
  const data = `data-path="${inPage(path)}" data-side="${side}"${inFolder}`;
  return `<script type="${FILE_TYPE}" ${data}>${packed.toString("base64")}</script>`;
}

/**
 * One element for each file below `path`, as the command lists them: links are followed, but a folder is
 * entered once. What cannot be read is passed over, with a notice.
 * @param {string} path
 * @param {{ side: "baseline" | "candidate", folder: string }} given
 * @param {Set<string>} seen Real paths.
 * @returns {AsyncGenerator<string>}
 */
async function* elementsBelow(path, given, seen) {
  for (const name of (await readdir(path)).sort()) {
    const child = join(path, name);
    try {
      const real = isHousekeeping(name) ? child : await realpath(child);
      const isNew = !seen.has(real);
      seen.add(real);
      const kind = isHousekeeping(name) ? undefined : await stat(real);
      if (kind?.isDirectory() && isNew) yield* elementsBelow(child, given, seen);
      // A library is matched by name, so each of its names counts.
      const isWanted = !kind || (kind.isFile() && (isNew || name.includes(".so")));
      if (isWanted) yield await element(child, { ...given, isNeeded: !isNeverRead(name) });
    } catch (error) {
      console.error(`profscope-open: passed over ${JSON.stringify(child)}: ${JSON.stringify(String(error))}`);
    }
  }
}

/**
 * One element for a file, or one for each file below a folder.
 * @param {string} path
 * @param {"baseline" | "candidate"} side
 * @param {string | undefined} out The page being written, which is no input.
 * @returns {AsyncGenerator<string>}
 */
async function* elements(path, side, out) {
  if (!(await stat(path)).isDirectory()) return yield await element(path, { side });
  const seen = new Set(out === undefined ? [] : [await realpath(out).catch(() => out)]);
  // A link to a folder above this one would bring in all its neighbours.
  for (let above = await realpath(path); !seen.has(above); above = dirname(above)) seen.add(above);
  yield* elementsBelow(path, { side, folder: path }, seen);
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      base: { type: "string", short: "b", multiple: true },
      out: { type: "string", short: "o" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "V" },
    },
  });
  if (values.help) return console.log(USAGE);
  if (values.version)
    return console.log(`profscope-open ${JSON.parse(await readOwn("package.json")).version}`);

  const [before, after] = splitPage(await readOwn("dist/index.html"));
  const inside = [];
  for (const path of values.base ?? [])
    for await (const file of elements(path, "baseline", values.out)) inside.push(file);
  for (const path of positionals)
    for await (const file of elements(path, "candidate", values.out)) inside.push(file);

  // Only its owner can enter such a folder. It stays: there is no knowing when the browser has read it.
  const page = values.out ?? join(await mkdtemp(join(tmpdir(), "profscope-")), "profscope.html");
  await writeFile(page, [before, ...inside, after]);
  if (values.out) return;
  console.log(`Opening ${page}`);
  await open(pathToFileURL(page).href);
}

await main().catch((error) => {
  console.error(`profscope-open: ${error.message}`);
  process.exitCode = 1;
});
