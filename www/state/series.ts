// The trend of the open series, and which two of its builds the other views compare.

import { computed, effect, untracked } from "@preact/signals";
import { type BuildPair, engine, type Selection, type TrendLink, type TrendQuery } from "../engine/index.ts";
import { selecting } from "./actions.ts";
import { ask, fingerprint } from "./ask.ts";
import { codeTab } from "./layout.ts";
import { search, showsTrend } from "./overview.ts";
import { prefer } from "./preferences.ts";
import { SIDES } from "./sides.ts";
import { amend, FIRST_STEP, go, options, view, WHOLE } from "./steps.ts";

/** The table lists at most this many functions. A search finds the others. */
const MOST_ROWS = 500;

/** The options that the totals of a series depend on. Any change to them reads all builds again. */
export const trendOptions = computed(() => ({
  ...options.value,
  baseTime: undefined,
  only: undefined,
  scale: FIRST_STEP.options.scale,
}));

/** What the Trend view asks of those totals. */
export const trendQuery = computed(
  (): TrendQuery => ({
    order: engine.series.open.value?.order,
    search: search.value,
    withSteady: view.value.showNoise || search.value.text !== "",
    window: { start: 0, length: MOST_ROWS },
  }),
);

/** The query for the trend. It is asked only while that is on screen, since it may read every build. */
export const trendAnswer = ask(
  "view",
  () => (showsTrend.value ? { options: trendOptions.value, query: trendQuery.value } : undefined),
  (asked) => engine.series.trend(asked.options, asked.query),
);

/** Whether the shelf is still to get the two builds that the view compares. */
export const isPairComing = computed(() => {
  const shelved = engine.series.onShelf.value;
  const isThere = shelved?.isReady && fingerprint(shelved.pair) === fingerprint(view.value.builds);
  return engine.series.open.value !== undefined && !isThere;
});

/** Compares two other builds, in the same view. */
export function compareBuilds(builds: BuildPair, selection: Selection | undefined = undefined): void {
  go({ view: { builds, zoom: WHOLE, ...selecting(selection) } });
}

/** Goes from the trend to the comparison that `link` names, with its function's source. */
export function follow({ builds, selection }: TrendLink): void {
  codeTab.value = "source";
  prefer({ inspectorOpen: true });
  go({
    options: { only: undefined },
    view: { tab: "functions", grouping: "function", builds, zoom: WHOLE, ...selecting(selection) },
  });
}

/** From now on, keeps the shelf at the builds that the view names, and the totals at the options. */
export function followSeries(): void {
  effect(() => {
    const asked = showsTrend.value && trendOptions.value;
    // A reading that has been overtaken is stopped at once, and not when it has answered.
    if (asked) untracked(() => engine.series.startTotals(asked));
  });

  effect(() => {
    const first = trendAnswer.fresh.value && trendAnswer.latest.value?.value.firstLook;
    const order = engine.series.open.value?.order ?? [];
    if (first && !view.value.builds && SIDES.every((side) => order.includes(first.builds[side])))
      amend({ view: { builds: first.builds, ...selecting(first.selection) } });
  });

  effect(() => {
    const order = engine.series.open.value?.order;
    const pair = view.value.builds;
    // A build that is left out must not stay on the shelf, from where it would get into a report.
    if (order && pair && !SIDES.every((side) => order.includes(pair[side]))) {
      amend({ view: { builds: undefined, tab: "trend" } });
    }
  });

  effect(() => {
    // The trend does not show runs that were added to the pair, so the page goes to where they are.
    if (engine.series.onShelf.value?.hasOtherRuns && showsTrend.peek()) go({ view: { tab: "functions" } });
  });

  const wanted = computed(() => (engine.series.open.value ? view.value.builds : undefined));
  effect(() => {
    const pair = wanted.value;
    const isThere = fingerprint(pair) === fingerprint(engine.series.onShelf.peek()?.pair);
    if (pair && !isThere) untracked(() => engine.series.showBuilds(pair));
  });
}
