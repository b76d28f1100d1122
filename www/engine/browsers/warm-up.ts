// Browsers compile WebAssembly on first use, and optimise it only once it has run for a while. All
// workers share the result, so made-up profiles are put through it while the user looks for a file.
//
// Engine: the warm-up runs in all of them; the benchmarks cover only Chromium 156.
// Gain: 100 MB of folded stacks are drawn in 0.4 s after it, and in 0.7 s while the page is still starting.

import { type AnalysisOptions, Reader, Workspace } from "../../generated/profscope.js";

/** A real file waits for the step that is running, so the profiles are small, and are read several times. */
const FUNCTIONS = 1500;
const ROUNDS = 9;
const DEPTH = 25;

const name = (index: number) => `a::B<c${index % 5}>::f${index % FUNCTIONS}(int)`;
const stack = (index: number) => Array.from({ length: DEPTH }, (_, depth) => name(index * depth));
const repeat = (count: number, text: (index: number) => string, separator = "") =>
  Array.from({ length: count }, (_, index) => text(index + 1)).join(separator);

const perfSample = (index: number) =>
  `app 7 ${index}.000000: 1 cycles:\n${stack(index % 100)
    .map((name) => `\t4010 ${name}+0x1 (/app)\n`)
    .join("")}\n`;

const callgrindFunction = (index: number) =>
  `fl=(1)\nfn=(${index}) ${name(index)}\n${"+1 234\n".repeat(24)}cfn=(${index >> 1 || 1})\ncalls=1 1\n* 5\n`;

function cpuprofileNode(id: number): string {
  const callFrame = { functionName: name(id % 999), url: "", lineNumber: 1 };
  return JSON.stringify({ id, callFrame, hitCount: 1, parent: id >> 1 || undefined });
}

function cpuprofile(nodes: number): string {
  const samples = `"samples":[${repeat(nodes, String, ",")}],"timeDeltas":[${repeat(nodes, () => "1000", ",")}]`;
  return `{"nodes":[${repeat(nodes, cpuprofileNode, ",")}],"startTime":0,"endTime":${nodes}000,${samples}}`;
}

/** Each writes a profile whose size is in proportion to `scale`. */
const PROFILES: ((scale: number) => string)[] = [
  (scale) => repeat(7 * scale, (index) => `${stack(index).join(";")} ${index}\n`),
  (scale) => repeat(5 * scale, perfSample),
  (scale) => `version: 1\nevents: Ir\nfl=(1) a.c\n${repeat(15 * scale, callgrindFunction)}`,
  (scale) => cpuprofile(40 * scale),
];
const written: Uint8Array[] = [];
const write = (index: number, scale: number) => new TextEncoder().encode(PROFILES[index]?.(scale));

const HIDING: AnalysisOptions = { filters: [{ action: "hide", target: { pattern: name(1) } }] };

/** Runs one step of the warm-up, and says whether there is a next. */
export function warmUpStep(step: number): boolean {
  const round = Math.floor(step / PROFILES.length);
  const index = step % PROFILES.length;
  // The first round is too small to set the optimiser going, which would take a core from a file that comes at once.
  if (round === 0) show(write(index, 1), {}, false);
  else {
    written[index] ??= write(index, 100);
    // The last rounds use the views as people do.
    const isExploring = round >= ROUNDS - 2;
    show(written[index], isExploring ? HIDING : {}, isExploring);
  }
  return step + 1 < ROUNDS * PROFILES.length;
}

function show(bytes: Uint8Array, options: AnalysisOptions, inverted: boolean): void {
  const origin = {
    file: { path: "warm-up", blob: new Blob() },
    sourcesOnly: false,
    drop: 0,
    writtenAfter: 0,
  };
  const reader = new Reader(0);
  const workspace = new Workspace();
  const { packed } = reader.read(origin, bytes, () => {});
  workspace.add({ side: "candidate", origin, packed, parted: false, copies: reader.copies() });

  const locate = workspace.summary(options).defaultSelection;
  const search = { text: "", regex: false };
  const window = { start: 0, length: DEPTH };
  const zoom = { path: [], from: 0, to: 1 };
  workspace.flame(options, { inverted, zoom, pixels: 300, levels: window, search, locate });
  const sort = { by: "own", reversed: false } as const;
  const folding = { foldUnresolved: true, unfolded: [], foldNoise: true };
  const rows = { window, locate, recordedNames: false };
  workspace.functions(options, { grouping: "function", sort, columns: [], search, ...folding, ...rows });
  if (inverted) workspace.graph(options, { centre: undefined, size: 12, including: undefined });
  workspace.free();
}
