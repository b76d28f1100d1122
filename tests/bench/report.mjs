// Repeats measurements, checks totals, and prints tables in Markdown.

/** Set by `--runs`. */
export const options = { runs: 3 };

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * Calls each of `measures` in turn, `options.runs` times over, so that a machine whose speed drifts
 * slows them alike. Each gives an object of numbers; the result has the median of each.
 */
export async function medians(...measures) {
  const results = measures.map(() => []);
  for (let run = 0; run < options.runs; run++) {
    for (const [index, measure] of measures.entries()) results[index].push(await measure());
  }
  return results.map((runs) =>
    Object.fromEntries(Object.keys(runs[0] ?? {}).map((key) => [key, median(runs.map((run) => run[key]))])),
  );
}

export function checkTotal(found, { path, total }) {
  if (found !== total) throw new Error(`${path} has a total of ${total}, but ${found} was shown.`);
}

export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(milliseconds < 10_000 ? 2 : 1)} s`;
export const mebibytes = (kibibytes) => `${Math.round(kibibytes / 1024)} MiB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 20 ? 1 : 0)}x`;

export function row(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function table(...headings) {
  console.log();
  row(...headings);
  row(...headings.map(() => "---"));
}
