// How often a series of real, noisy runs raises a false alarm, and traces a step that is written into it.

import { ask, noisyRuns, rates } from "../noisy-runs.mjs";

const BUILDS = 12;

/** `paths` may hold a table of the user's own, as for the comparisons. */
export function trend(paths) {
  const { names, runs, large, random, pick, scaled } = noisyRuns(paths[0]);
  const stretch = (length) => runs.slice(Math.floor(random() * (runs.length - length + 1))).slice(0, length);
  const eachBuild = (runsOf) => Array.from({ length: BUILDS }, (_, build) => runsOf(build));
  const inRounds = () => {
    const all = stretch(3 * BUILDS);
    const shuffled = (some) =>
      some
        .map((run) => [random(), run])
        .sort(([a], [b]) => a - b)
        .map(([, run]) => run);
    const rounds = [0, 1, 2].map((round) => shuffled(all.slice(round * BUILDS, (round + 1) * BUILDS)));
    return eachBuild((build) => rounds.map((round) => round[build]));
  };
  const inSequence = (count) => () => {
    const all = stretch(count * BUILDS);
    return eachBuild((build) => all.slice(build * count, (build + 1) * count));
  };
  const answer = (builds) => ask(names, builds, (folders) => ["trend", ...folders, "--fail-above", "3%"]);
  const traces = (builds) => {
    const index = pick(large);
    const first = 2 + Math.floor(random() * (BUILDS - 3));
    const grown = builds.map((own, build) => own.map((run) => scaled(run, build < first ? 1 : 1.4, index)));
    return answer(grown).changes.some(({ name, build }) => name === names[index] && build === first);
  };
  for (const [heading, series] of [
    ["three runs a build, in rounds", inRounds],
    ["three runs a build, one build after another", inSequence(3)],
    ["one run a build", inSequence(1)],
  ]) {
    rates(heading, [
      ["equal builds: any function is called changed", () => answer(series()).changes.length > 0],
      ["equal builds fail `--fail-above 3%`", () => answer(series()).gate.verdict === "failed"],
      ["+40% in a function of 1% or more is traced to its build", () => traces(series())],
    ]);
  }
}
