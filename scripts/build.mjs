// Writes dist/index.html. With --quick the wasm is less optimised and the scripts stay readable.

import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { writePage } from "./page.mjs";
import { pageFile } from "./settings.mjs";
import { root } from "./shell.mjs";
import { buildWasm } from "./wasm.mjs";

const quick = process.argv.includes("--quick");
buildWasm(quick ? "quick" : "release");
const bytes = await writePage({ source: join(root, "www"), out: pageFile, quick });
// The next `cargo build` puts this copy into the command. An equal one is left alone, or cargo would rebuild.
const copy = join(root, "crate", "cli", "page", "index.html");
if (!existsSync(copy) || !readFileSync(copy).equals(readFileSync(pageFile))) copyFileSync(pageFile, copy);
console.log(`Wrote ${relative(process.cwd(), pageFile)}: ${(bytes / 1e6).toFixed(2)} MB`);
