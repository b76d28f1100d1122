// The answers that many parts of the page share, and what follows from them.

import { computed, type ReadonlySignal } from "@preact/signals";
import { type AnalysisOptions, type Cover, engine, type Search } from "../engine/index.ts";
import { ask } from "./ask.ts";
import { FIRST_STEP, options, view } from "./steps.ts";

/** The options for what no range of time changes, so that dragging one does not ask for it again. */
export const optionsAtAnyTime = computed(() => ({ ...options.value, time: undefined, baseTime: undefined }));

const onceOpened = (asked: ReadonlySignal<AnalysisOptions>) => () =>
  engine.revision.value > 0 ? asked.value : undefined;

/** The query for the summary, which every view waits for. */
export const summaryAnswer = ask("view", onceOpened(options), (asked) => engine.summary(asked));
/** The query for the files on the shelf. */
export const shelfAnswer = ask("later", onceOpened(optionsAtAnyTime), (asked) => engine.shelf(asked));

/** The files on each side, as last answered. */
export const shelf = computed(() => shelfAnswer.latest.value?.value);
/** The runs of both sides, the baseline's first. */
export const runs = computed(() =>
  shelf.value ? [...shelf.value.baseline.runs, ...shelf.value.candidate.runs] : [],
);

/** Whether every run came out of a report or a saved file. */
export const isReport = computed(() => shelf.value?.isReport ?? false);

/** What a report says that says nothing. */
export const NO_COVER: Cover = { title: "", note: "", baselineName: "", candidateName: "" };
/** The title and note of a saved series. Only the runs that it opened with carry them. */
let ofSeries: { id: symbol; cover: Cover } | undefined;

/** What the open report tells its reader. */
export const cover = computed((): Cover => {
  const ofRuns = shelf.value?.cover ?? NO_COVER;
  const id = engine.series.open.value?.id;
  if (!id) return ofRuns;
  const { title, note } = ofRuns;
  if (shelfAnswer.fresh.value && (title || note)) ofSeries = { id, cover: { ...NO_COVER, title, note } };
  return ofSeries?.id === id ? ofSeries.cover : NO_COVER;
});

/** Whether the shelf is known to hold no run, so that a failing summary is no news. */
export const noRuns = computed(() => shelfAnswer.fresh.value && runs.value.length === 0);

/** The summary of the open runs. It is absent while there is nothing to show. */
export const summary = computed(() =>
  summaryAnswer.problem.value ? undefined : summaryAnswer.latest.value?.value,
);

/** The query for the threads and labels. */
export const contextsAnswer = ask(
  "later",
  () => summary.value && optionsAtAnyTime.value,
  (asked) => engine.contexts(asked),
);
const storyAnswer = ask(
  "later",
  () => (summary.value?.comparing ? options.value : undefined),
  (asked) => engine.story(asked),
);

/** The threads and labels of the open runs, as last answered. */
export const contexts = computed(() => contextsAnswer.latest.value?.value);
/** The account of what changed. It is absent outside a comparison. */
export const story = computed(() => storyAnswer.latest.value?.value);

/** The query for the functions that match the search. */
export const matchesAnswer = ask(
  "view",
  () =>
    summary.value && view.value.search.text
      ? { options: options.value, search: view.value.search }
      : undefined,
  (asked) => engine.matches(asked.options, asked.search),
);

/** What the views search for: a regular expression that fails leaves the last one standing. */
export const search = computed((): Search => {
  const typed = view.value.search;
  if (!typed.regex) return typed;
  return matchesAnswer.latest.value?.question.search ?? FIRST_STEP.view.search;
});

/** Whether the trend of a series is on screen, and not one of the views of two of its builds. */
export const showsTrend = computed(
  () => engine.series.open.value !== undefined && (view.value.tab === "trend" || !view.value.builds),
);

/** The view on screen: the chosen one if the profile supports it, or else the profile's default. */
export const tab = computed(() => {
  if (showsTrend.value) return "trend";
  const chosen = summary.value?.tabs.find((state) => state.tab === view.value.tab && !state.disabled);
  return chosen?.tab ?? summary.value?.defaultTab;
});

/** The row that is chosen: by the user, or else by default. A branch at an unknown address has no function. */
export const choice = computed(() => view.value.selection ?? summary.value?.defaultSelection);

/** What is selected, provided that it has a function to show and to act on. */
export const selection = computed(() => (choice.value?.function ? choice.value : undefined));

/** Whether the selection is the user's, or else the default of the present options and not of earlier ones. */
export function isSelectionSettled(): boolean {
  return view.value.selection !== undefined || summaryAnswer.fresh.value;
}

/** Whether the costs on screen are changes, not those of one side. */
export const showsChange = computed(() => summary.value?.total.comparison !== undefined);

/** Says why the flame graph cannot be in the order of time, or nothing if it can. */
export function whyNoChart(): string | undefined {
  return summary.value?.noChart;
}

/** Whether the flame graph is in the order of time. */
export const showsChart = computed(() => view.value.byTime && !whyNoChart());
