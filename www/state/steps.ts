// What is on screen, as one value: Back and Forward walk a list of them.
// The browser's history holds only a step's number, since browsers store and sync what it holds.

import { computed, signal } from "@preact/signals";
import type { AnalysisOptions, View, Zoom } from "../engine/index.ts";

/** The core has a default for every field. Here only those named may be absent. */
type Filled<Fields, Optional extends keyof Fields> = Required<Omit<Fields, Optional>> &
  Pick<Fields, Optional>;

interface Step {
  options: Filled<AnalysisOptions, "metric" | "threadPattern" | "time" | "baseTime" | "only">;
  view: Filled<View, "tab" | "timelineSpan" | "selection" | "revealed" | "centre" | "graphSize" | "builds">;
}

interface Change {
  options?: AnalysisOptions;
  view?: View;
}

/** The zoom that shows the whole flame graph. */
export const WHOLE: Zoom = { path: [], from: 0, to: 1 };

/** The options and the view that the page starts with. */
export const FIRST_STEP: Step = {
  options: {
    metric: undefined,
    threads: [],
    threadPattern: undefined,
    hideIdleThreads: false,
    labels: [],
    time: undefined,
    baseTime: undefined,
    filters: [],
    hideSystemCode: false,
    hideInlined: false,
    mergeInstantiations: false,
    mergeLines: true,
    splitGenerics: true,
    rules: [],
    literal: false,
    scale: "perRun",
    only: undefined,
    fullNames: false,
  },
  view: {
    tab: undefined,
    inverted: false,
    byTime: false,
    colourBy: "package",
    unfoldTrunks: false,
    timelineSpan: undefined,
    selection: undefined,
    zoom: WHOLE,
    search: { text: "", regex: false },
    grouping: "function",
    sort: { by: "own", reversed: false },
    columns: [],
    showNoise: false,
    unfolded: [],
    toggles: [],
    revealed: undefined,
    centre: undefined,
    graphSize: undefined,
    branchList: "branches",
    mispredictedFirst: false,
    builds: undefined,
  },
};

/** The change of options that takes back every choice of threads and labels. */
export const ALL_THREADS: AnalysisOptions = {
  threads: [],
  threadPattern: undefined,
  hideIdleThreads: false,
  labels: [],
};

const steps = [FIRST_STEP];
let position = 0;
/** What the user has been doing since the present step was taken, if that goes on. */
let gesture: string | undefined;
const step = signal(FIRST_STEP);

/** The present analysis options: all that changes a number. */
export const options = computed(() => step.value.options);
/** The present view: all else that a report reopens with, none of which changes a number. */
export const view = computed(() => step.value.view);

function changed(from: Step, change: Change): Step {
  return {
    options: change.options ? { ...from.options, ...change.options } : from.options,
    view: change.view ? { ...from.view, ...change.view } : from.view,
  };
}

/** Changes the present step, as moving the selection or typing does. */
export function amend(change: Change): void {
  const amended = changed(step.peek(), change);
  step.value = amended;
  steps[position] = amended;
}

/** Takes a step that Back undoes. */
export function go(change: Change): void {
  gesture = undefined;
  position += 1;
  steps.length = position;
  // The browser is slow to note a step, so the core is asked first.
  amend(change);
  history.pushState(position, "");
}

/** Takes a step, or amends the present one if that was taken for the same `doing` and has not been ended. */
export function goOn(doing: string, change: Change): void {
  (gesture === doing ? amend : go)(change);
  gesture = doing;
}

/** Makes the next `goOn` a step of its own. */
export function endGesture(): void {
  gesture = undefined;
}

/** Replaces every step so far with `first`, since they spoke of files that are gone. */
export function startOver(first: Change = {}): void {
  step.value = changed(FIRST_STEP, first);
  steps.fill(step.peek());
  gesture = undefined;
}

/** Goes one step back. Unlike the browser's button, it never leaves the page and so loses no files. */
export function back(): void {
  if (position > 0) history.back();
}

/** Goes one step forward, if there is one. */
export function forward(): void {
  if (position < steps.length - 1) history.forward();
}

/** From now on, shows the step that the browser's Back or Forward reaches. */
export function followHistory(): void {
  history.replaceState(0, "");
  addEventListener("popstate", ({ state }) => {
    const reached = typeof state === "number" ? steps[state] : undefined;
    if (!reached) return;
    gesture = undefined;
    position = state;
    step.value = reached;
  });
}
