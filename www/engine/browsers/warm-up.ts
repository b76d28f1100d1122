// Browsers compile WebAssembly on first use, and optimise it only once it has run for a while. All
// workers share the result, so made-up profiles are put through it while the user looks for a file.
//
// Engine: the warm-up runs in all of them; the benchmarks cover only Chromium 156.
// Gain: the first drop meets optimised code. The time that this saves has not been measured.

import { type AnalysisOptions, Reader, Workspace } from "../../generated/profscope.js";

const FUNCTIONS = 12_000;
const DEPTH = 25;

const name = (index: number) => `a::B<c${index % 7}>::f${index % FUNCTIONS}(int)`;
const stack = (index: number) => Array.from({ length: DEPTH }, (_, depth) => name(index * depth));
const repeat = (count: number, text: (index: number) => string, separator = "") =>
  Array.from({ length: count }, (_, index) => text(index + 1)).join(separator);

const perfSample = (index: number) =>
  `app 7 ${index}.000000: 1 cycles:\n${stack(index % 400)
    .map((name) => `\t4010 ${name}+0x1 (/app)\n`)
    .join("")}\n`;

const callgrindFunction = (index: number) =>
  `fl=(1)\nfn=(${index}) f${index}\n${"+1 234\n".repeat(12)}cfn=(${index >> 1 || 1})\ncalls=1 1\n* 5\n`;

function cpuprofileNode(id: number): string {
  const callFrame = { functionName: name(id % 999), url: "", lineNumber: 1 };
  return JSON.stringify({ id, callFrame, hitCount: 1, parent: id >> 1 || undefined });
}

const PROFILES = [
  () => repeat(5000, (index) => `${stack(index).join(";")} ${index}\n`),
  () => repeat(3000, perfSample),
  () => `version: 1\nevents: Ir\nfl=(1) a.c\n${repeat(FUNCTIONS, callgrindFunction)}`,
  () => `{"nodes":[${repeat(20_000, cpuprofileNode, ",")}]}`,
];

const HIDING: AnalysisOptions = { filters: [{ action: "hide", target: { pattern: name(1) } }] };

/** Reading each format comes first. Then the first profile is used as people use the views. */
const ACTS = [
  ...PROFILES.map((text) => () => show(text(), {}, false)),
  () => show(PROFILES[0]?.() ?? "", HIDING, true),
];

/** Runs one act of the warm-up, in a fraction of a second, and says whether there is a next. */
export function warmUpStep(act: number): boolean {
  ACTS[act]?.();
  return act + 1 < ACTS.length;
}

function show(text: string, options: AnalysisOptions, inverted: boolean): void {
  const origin = {
    file: { path: "warm-up", blob: new Blob() },
    sourcesOnly: false,
    drop: 0,
    writtenAfter: 0,
  };
  const reader = new Reader(0);
  const workspace = new Workspace();
  const { packed } = reader.read(origin, new TextEncoder().encode(text), () => {});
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
