#!/usr/bin/env node
// Opens the page with files inside it. No server is needed: the page is one file, and so is its copy.

import { createReadStream } from "node:fs";
import { mkdtemp, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, normalize, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { createGzip } from "node:zlib";
import open from "open";
import { FILE_TYPE, HISTORY, splitPage } from "./embedding.mjs";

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

/**
 * One element for a file, or one for each file below a folder.
 * @param {string} path
 * @param {"baseline" | "candidate"} side
 * @returns {AsyncGenerator<string>}
 */
async function* elements(path, side, named = true) {
  if ((await stat(path)).isDirectory()) {
    // Links are not followed, and pipes are not waited on.
    for (const entry of await readdir(path, { withFileTypes: true })) {
      const wanted = entry.isFile() || (entry.isDirectory() && !HISTORY.test(entry.name));
      if (wanted) yield* elements(join(path, entry.name), side, false);
    }
    return;
  }
  const packed = await pipeline(createReadStream(path), createGzip({ level: 1 }), buffer);
  if (packed.length > PACKED_BYTES) {
    throw new Error(
      `${path} is too large to put in a page. Run profscope-open alone, and drop the file on it.`,
    );
  }
  const name = encodeURIComponent(normalize(path).replaceAll(sep, "/"));
  const data = `data-path="${name}" data-side="${side}"${named ? " data-named" : ""}`;
  yield `<script type="${FILE_TYPE}" ${data}>${packed.toString("base64")}</script>`;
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
    for await (const file of elements(path, "baseline")) inside.push(file);
  for (const path of positionals) for await (const file of elements(path, "candidate")) inside.push(file);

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
