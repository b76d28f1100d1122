// A project's tree of 30,000 files around the example's sources and binaries.

import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../../../scripts/shell.mjs";
import { scratch } from "./workload.mjs";

const FILES = 30_000;
const FILES_IN_A_FOLDER = 15;
const example = join(root, "www", "examples", "after");

const code = (number) => `int f${number}(void) {\n  return ${number};\n}\n`.repeat(100);

/** Of a hundred files: how many are of each kind, where they lie, and what they hold. */
const KINDS = [
  { count: 62, folder: "src", ending: ".c", text: code },
  { count: 15, folder: "build", ending: ".o", text: (number) => `\x7fELF${number}` },
  { count: 5, folder: "docs", ending: ".md", text: () => "# Notes\n".repeat(100) },
  {
    count: 15,
    folder: "tests",
    ending: ".txt",
    text: (number) => `case${number} add 1 2 -> 3\n`.repeat(100),
  },
  { count: 2, folder: "tools", ending: ".json", text: (number) => JSON.stringify({ name: `tool${number}` }) },
  { count: 1, folder: "tools", ending: "", text: () => "port 7100\n" },
].flatMap((kind) => Array(kind.count).fill(kind));

/** The tree's path, and that of a profile at its top, whose binaries and sources are in it. */
export function tree() {
  const path = join(scratch, "tree");
  const profile = join(path, "run1.prof");
  if (!existsSync(profile)) {
    const counts = new Map();
    for (let number = 0; number < FILES; number++) {
      const { folder, ending, text } = KINDS[number % KINDS.length];
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
      const file = join(
        path,
        folder,
        String(Math.floor(counts.get(folder) / FILES_IN_A_FOLDER)),
        `${number}${ending}`,
      );
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text(number));
    }
    cpSync(example, join(path, "src", "app"), { recursive: true, filter: (file) => !file.endsWith(".prof") });
    cpSync(join(example, "run1.prof"), profile);
  }
  return { path, profile };
}
