// The built-in examples: five gperftools runs each of two builds of one program.

import { type Entry, engine, unpack } from "../../engine/index.ts";

const PACKED = import.meta.glob<string>("../../examples/*/*", {
  query: "?gzip",
  import: "default",
  eager: true,
});

function filesOf(build: "before" | "after"): Entry[] {
  return Object.entries(PACKED)
    .map(([path, packed]) => ({ path: path.replace("../../examples/", ""), open: () => unpack(packed) }))
    .filter(({ path }) => path.startsWith(`${build}/`));
}

/** Opens the later build alone. */
export function openProfileExample(): void {
  engine.addExample(filesOf("after"), "candidate");
}

/** Opens the earlier build as the baseline and the later one as the candidate. */
export function openRegressionExample(): void {
  engine.addExample(filesOf("before"), "baseline");
  engine.addExample(filesOf("after"), "candidate");
}
