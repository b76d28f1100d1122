// How often comparisons of real, noisy runs raise a false alarm, and find a change that is written into them.

import { ask, noisyRuns, rates } from "../noisy-runs.mjs";

const RUNS_A_SIDE = 5;
const GATE = ["--fail-above", "3%"];

/** `paths` may hold a table of the user's own: gzipped, a row for each function and a column for each run. */
export function noise(paths) {
  const { names, runs, large, random, pick, scaled } = noisyRuns(paths[0]);
  const stretches = [...Array(runs.length - 2 * RUNS_A_SIDE + 1).keys()];
  const sides = (isFirst) => {
    const stretch = runs.slice(pick(stretches)).slice(0, 2 * RUNS_A_SIDE);
    const halves = [true, false].map((wanted) => stretch.filter((_, index) => isFirst(index) === wanted));
    return random() < 0.5 ? halves : halves.toReversed();
  };
  const alternated = () => sides((index) => index % 2 === 0);
  const inSequence = () => sides((index) => index < RUNS_A_SIDE);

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

  rates(`${RUNS_A_SIDE} runs a side`, [
    ["equal builds, alternated: any function is called changed", () => changed(alternated()).length > 0],
    ["the same, with one build recorded after the other", () => changed(inSequence()).length > 0],
    ["+40% in a function that holds 1% or more is found", finds],
    ["equal builds fail `--fail-above 3%`", () => fails(1, 1)],
    ["the same, with one run twice as slow", () => fails(1, 2)],
    ["the same, under `--any-function`", () => fails(1, 1, "--any-function")],
    ["an even +33% fails `--fail-above 3%`", () => fails(4 / 3, 1)],
    ["the same, with one run twice as slow", () => fails(4 / 3, 2)],
  ]);
}

function compare(names, base, candidate, ...flags) {
  const words = ([before, after]) => ["compare", after, "--base", before, "--limit", "0", ...flags];
  return ask(names, [base, candidate], words);
}
