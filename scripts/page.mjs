// Bundles www/ and writes the one HTML file, with the policy that lets only these very bytes run.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "vite";
import { MARKER } from "../bin/embedding.mjs";
import { toBase116 } from "../www/engine/base116.mjs";
import { licenceSheet, packageLicences } from "./licences.mjs";
import { readText, version, wasmFile } from "./settings.mjs";
import { fail } from "./shell.mjs";
import { crateLicencesFile } from "./wasm.mjs";

/**
 * @param {object} options
 * @param {string} options.source The folder with index.html.
 * @param {string} options.out
 * @param {boolean} options.quick Leaves the scripts readable, and compresses less.
 */
export async function writePage({ source, out, quick }) {
  // Zopfli packs a twentieth tighter than Node's zlib, and gives the same bytes on every machine.
  const pack = async (/** @type {Uint8Array} */ bytes) =>
    quick ? gzipSync(bytes, { level: 1 }) : gzipAsync(bytes, { numiterations: 1 });
  const carry = async (/** @type {string} */ id, /** @type {Uint8Array} */ bytes) =>
    `<script type="application/gzip" id="${id}">${toBase116(await pack(bytes))}</script>`;
  const { html, script, style, modules } = await bundle(source, quick, pack);
  const requirements = readText("www/engine/requirements.js");
  const crates = JSON.parse(readFileSync(crateLicencesFile, "utf8"));
  const licences = JSON.stringify(licenceSheet([...crates, ...packageLicences(modules)]));

  const policy = [
    "default-src 'none'",
    `script-src ${hash(requirements)} ${hash(script)} 'wasm-unsafe-eval'`,
    `style-src ${hash(style)}`,
    "img-src data: blob:",
    "worker-src blob:",
    "form-action 'none'",
    "base-uri 'none'",
  ];
  const top = [
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    '<meta http-equiv="x-dns-prefetch-control" content="off">',
    '<meta name="referrer" content="no-referrer">',
    MARKER,
  ];
  const bottom = [
    "<noscript>profscope runs in your browser, and needs JavaScript to be switched on.</noscript>",
    `<script>${requirements}</script>`,
    await carry("profscope-wasm", readFileSync(wasmFile)),
    await carry("profscope-licences", Buffer.from(licences)),
    `<script type="module">${script}</script>`,
  ];
  const page = html
    .replace(/\s*<script type="module".*?<\/script>|\s*<link rel="stylesheet".*?>/g, "")
    .replace(/<meta charset.*?>/, (charset) => [charset, ...top].join("\n"))
    .replace("</head>", (end) => `<style>${style}</style>\n${end}`)
    .replace("</body>", (end) => [...bottom, end].join("\n"));
  if (!page.includes(MARKER)) fail("index.html must declare its charset: the policy goes right after it.");
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, page);
  return Buffer.byteLength(page);
}

/** @param {string} text */
function hash(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/**
 * @param {string} source
 * @param {boolean} quick
 * @param {(bytes: Uint8Array) => Promise<Uint8Array>} pack
 */
async function bundle(source, quick, pack) {
  const result = await build({
    configFile: false,
    root: source,
    publicDir: false,
    logLevel: "warn",
    define: { VERSION: JSON.stringify(version) },
    plugins: [gzipImports(pack)],
    worker: { format: "iife", plugins: () => [noWasmUrl] },
    build: {
      write: false,
      target: "es2023",
      minify: !quick,
      modulePreload: false,
      cssCodeSplit: false,
      assetsInlineLimit: Number.POSITIVE_INFINITY,
      chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
      reportCompressedSize: false,
      rolldownOptions: { checks: { pluginTimings: false }, output: { codeSplitting: false } },
    },
  });
  const files = "output" in result ? result.output : [];
  const [chunk] = files;
  if (chunk?.type !== "chunk") fail("Vite wrote no script.");
  const asset = (/** @type {string} */ extension) =>
    files
      .map((file) => (file.type === "asset" && file.fileName.endsWith(extension) ? file.source : ""))
      .join("");
  return {
    html: asset(".html"),
    // The HTML parser would take these for markup even inside a string, and would replace a zero.
    script: chunk.code.replace(/<(?=\/?script|!--)/gi, "\\x3C").replaceAll("\0", "\\x00"),
    style: asset(".css"),
    modules: chunk.moduleIds,
  };
}

/**
 * `import text from "./file?gzip"` gives the file compressed, in base64.
 * @param {(bytes: Uint8Array) => Promise<Uint8Array>} pack
 * @returns {import("vite").Plugin}
 */
function gzipImports(pack) {
  return {
    name: "gzip-imports",
    enforce: "pre",
    load: {
      filter: { id: /\?gzip$/ },
      handler: async (id) => ({
        code: `export default "${Buffer.from(await pack(readFileSync(id.replace(/\?gzip$/, "")))).toString("base64")}"`,
        moduleType: "js",
      }),
    },
  };
}

/**
 * Workers are handed the compiled module. Vite would inline the file that wasm-bindgen's loader names.
 * @type {import("vite").Plugin}
 */
const noWasmUrl = {
  name: "no-wasm-url",
  enforce: "pre",
  transform: (code) => code.replace(/new URL\('\w+\.wasm', import\.meta\.url\)/, "undefined"),
};
