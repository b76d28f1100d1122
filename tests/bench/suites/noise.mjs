// How often comparisons of real, noisy runs raise a false alarm, and find a change that is written into them.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { root } from "../../../scripts/shell.mjs";
import { seeded } from "../generate/program.mjs";
import { scratch } from "../generate/workload.mjs";
import { profscope } from "../process.mjs";
import { row, table } from "../report.mjs";

const TRIALS = 200;
const RUNS_A_SIDE = 5;
const GATE = ["--fail-above", "3%"];

/** `paths` may hold a table of the user's own: gzipped, a row for each function and a column for each run. */
export function noise(paths) {
  const { names, runs } = read(paths[0] ?? join(root, "tests", "fixtures", "noise", "runs.tsv.gz"));
  const random = seeded(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const costs = names.map((_, index) => sum(runs.map((run) => run[index])));
  const large = [...names.keys()].filter((index) => costs[index] >= sum(costs) / 100);

  const stretches = [...Array(runs.length - 2 * RUNS_A_SIDE + 1).keys()];
  const sides = (isFirst) => {
    const stretch = runs.slice(pick(stretches)).slice(0, 2 * RUNS_A_SIDE);
    const halves = [true, false].map((wanted) => stretch.filter((_, index) => isFirst(index) === wanted));
    return random() < 0.5 ? halves : halves.toReversed();
  };
  const alternated = () => sides((index) => index % 2 === 0);
  const inSequence = () => sides((index) => index < RUNS_A_SIDE);
  // Rounding at random keeps the many small functions in proportion.
  const scaled = (run, factor, only) =>
    run.map((cost, index) => ((only ?? index) === index ? Math.floor(cost * factor + random()) : cost));

  const changed = ([base, candidate]) =>
    compare(names, base, candidate).rows.filter(({ verdict }) => !["noise", "same"].includes(verdict));
  const finds = () => {
    const [base, candidate] = alternated();
    const index = pick(large);
    const found = changed([base, candidate.map((run) => scaled(run, 1.4, index))]);
    return found.some(({ name, verdict }) => name === names[index] && verdict === "more");
  };
  const fails = (growth, slowRun, ...flags) => {
    const [base, [first, ...rest]] = alternated();
    const before = base.map((run) => scaled(run, 1 / growth));
    return (
      compare(names, before, [scaled(first, slowRun), ...rest], ...GATE, ...flags).gate.verdict === "failed"
    );
  };

  table(`${RUNS_A_SIDE} runs a side`, `of ${TRIALS} trials`);
  for (const [title, happens] of [
    ["equal builds, alternated: any function is called changed", () => changed(alternated()).length > 0],
    ["the same, with one build recorded after the other", () => changed(inSequence()).length > 0],
    ["+40% in a function that holds 1% or more is found", finds],
    ["equal builds fail `--fail-above 3%`", () => fails(1, 1)],
    ["the same, with one run twice as slow", () => fails(1, 2)],
    ["the same, under `--any-function`", () => fails(1, 1, "--any-function")],
    ["an even +33% fails `--fail-above 3%`", () => fails(4 / 3, 1)],
    ["the same, with one run twice as slow", () => fails(4 / 3, 2)],
  ]) {
    const count = Array.from({ length: TRIALS }, happens).filter(Boolean).length;
    row(title, `${(100 * count) / TRIALS}%`);
  }
}

const sum = (values) => values.reduce((a, b) => a + b, 0);

function read(path) {
  const lines = gunzipSync(readFileSync(path)).toString().trimEnd().split("\n");
  const rows = lines.map((line) => line.split("\t"));
  const runs = rows[0].slice(1).map((_, run) => rows.map((cells) => Number(cells[run + 1])));
  return { names: rows.map(([name]) => name), runs };
}

function compare(names, base, candidate, ...flags) {
  const [before, after] = Object.entries({ base, candidate }).map(([side, runs]) => {
    const folder = join(scratch, "noise", side);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const [number, run] of runs.entries()) {
      const lines = run.map((cost, index) => (cost > 0 ? `${names[index]} ${cost}\n` : ""));
      writeFileSync(join(folder, `${number}.folded`), lines.join(""));
    }
    return folder;
  });
  const words = ["compare", after, "--base", before, "--json", "--limit", "0", "--no-search", ...flags];
  const { status, stdout, stderr } = spawnSync(profscope, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== 0 && status !== 3) throw new Error(`profscope compare failed: ${stderr}`);
  return JSON.parse(stdout);
}
