// The built-in examples: a Go profile, five gperftools runs each of two builds of a program, and a perf recording.

import { type Entry, engine, unpack } from "../../engine/index.ts";

const PACKED = import.meta.glob<string>("../../examples/*/**", {
  query: "?gzip",
  import: "default",
  eager: true,
});

function filesOf(folder: "press" | "before" | "after" | "time"): Entry[] {
  return Object.entries(PACKED)
    .map(([path, packed]) => ({ path: path.replace("../../examples/", ""), open: () => unpack(packed) }))
    .filter(({ path }) => path.startsWith(`${folder}/`));
}

/** Opens the profile of a Go program, with its sources. */
export function openProfileExample(): void {
  engine.addExample(filesOf("press"), "candidate");
}

/** Opens the earlier build as the baseline and the later one as the candidate. */
export function openRegressionExample(): void {
  engine.addExample(filesOf("before"), "baseline");
  engine.addExample(filesOf("after"), "candidate");
}

/** Opens the recording of a threaded server, which has times. */
export function openTimelineExample(): void {
  engine.addExample(filesOf("time"), "candidate");
}
