// The answers that many parts of the page share, and what follows from them.

import { computed } from "@preact/signals";
import { engine, type Search } from "../engine/index.ts";
import { ask } from "./ask.ts";
import { FIRST_STEP, options, view } from "./steps.ts";

const optionsOnceOpened = () => (engine.revision.value > 0 ? options.value : undefined);

export const summaryAnswer = ask("view", optionsOnceOpened, (asked) => engine.summary(asked));
export const shelfAnswer = ask("later", optionsOnceOpened, (asked) => engine.shelf(asked));

export const shelf = computed(() => shelfAnswer.latest.value?.value);
export const runs = computed(() =>
  shelf.value ? [...shelf.value.baseline.runs, ...shelf.value.candidate.runs] : [],
);

/** The shelf is known to hold no run, so a failing summary is no news. */
export const noRuns = computed(() => shelfAnswer.fresh.value && runs.value.length === 0);

/** Absent while there is nothing to show. */
export const summary = computed(() =>
  summaryAnswer.problem.value ? undefined : summaryAnswer.latest.value?.value,
);

/** The options for every other query; absent while there is nothing to ask about. */
export const shownOptions = computed(() => (summary.value ? options.value : undefined));

export const contextsAnswer = ask(
  "later",
  () => shownOptions.value,
  (asked) => engine.contexts(asked),
);
const storyAnswer = ask(
  "later",
  () => (summary.value?.comparing ? options.value : undefined),
  (asked) => engine.story(asked),
);

export const contexts = computed(() => contextsAnswer.latest.value?.value);
export const story = computed(() => storyAnswer.latest.value?.value);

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

export const tab = computed(() => {
  const chosen = summary.value?.tabs.find((state) => state.tab === view.value.tab && !state.disabled);
  return chosen?.tab ?? summary.value?.defaultTab;
});

export const selection = computed(() => view.value.selection ?? summary.value?.defaultSelection);

/** Figures hold a change, not one side's cost. */
export const showsChange = computed(() => summary.value?.total.comparison !== undefined);
