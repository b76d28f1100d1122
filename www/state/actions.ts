// What the reader can do to the selection, the view and the options.

import { signal } from "@preact/signals";
import {
  type Action,
  type AnalysisOptions,
  type CopyQuery,
  engine,
  type FunctionKey,
  type RowKey,
  type Search,
  type Selection,
  type Side,
  type Tab,
  type Target,
  type View,
} from "../engine/index.ts";
import { fingerprint } from "./ask.ts";
import { focusOn } from "./focus.ts";
import { codeTab } from "./layout.ts";
import { matchesAnswer, selection, summary, tab, whyNoChart } from "./overview.ts";
import { afterPaint } from "./paint.ts";
import { prefer } from "./preferences.ts";
import { amend, go, goOn, options, view, WHOLE } from "./steps.ts";
import { say } from "./toast.ts";

/** What the view on screen does for the keys that all views share. */
export interface ViewControls {
  /** Zooms the view: a factor above 1 enlarges, and 0 fits. */
  zoom?(factor: number): void;
  /** The highlighted row, in a view whose rows need not be functions. */
  highlightedRow?(): Promise<RowKey | undefined>;
  /** The view's own query for the marked rows, or else for the highlighted one. */
  rowsToCopy?(): Promise<CopyQuery | undefined>;
}

/** The factor by which one key press or click zooms. */
export const ZOOM_STEP = 1.6;

/** The controls of the view that is on screen. */
export const viewControls = signal<ViewControls>({});

/** Makes a selection of a function with no call path. */
export function functionAlone(key: FunctionKey): Selection {
  return { row: { function: key }, function: key };
}

/** The change of view that selects `chosen`, and opens the tree down to it. */
export function selecting(chosen: Selection | undefined): View {
  const toggles = view.peek().toggles.filter(({ state }) => state !== "closed");
  return { selection: chosen, revealed: chosen, toggles };
}

/** The change of view that makes the default selection the user's, so that it stays when the default moves. */
function keepingSelection(): View {
  return view.value.selection?.function ? {} : selecting(selection.value);
}

/** Leaves out the call path of `chosen`, which does not outlast a change of filters. */
function withoutPath(chosen: Selection | undefined): Selection | undefined {
  return chosen && "path" in chosen.row ? functionAlone(chosen.function) : chosen;
}

/** Changes the selection without adding a step to the history. */
export function select(chosen: Selection): void {
  amend({ view: selecting(chosen) });
}

/** Selects by following a link, which Back undoes. */
export function jumpTo(chosen: Selection): void {
  if (!view.value.selection) amend({ view: { selection: selection.value } });
  go({ view: selecting(chosen) });
}

/** Switches to the view `next`, if the profile supports it, and keeps the selection. */
export function showTab(next: Tab): void {
  const state = summary.value?.tabs.find((each) => each.tab === next);
  const isOffered = next === "trend" ? engine.series.open.value !== undefined : state && !state.disabled;
  if (!isOffered || next === tab.value) return;
  go({ view: { tab: next, ...keepingSelection() } });
  afterPaint(() => document.activeElement === document.body && focusOn("view"));
}

/** Changes the analysis options, and stays in the same view. */
export function changeOptions(change: AnalysisOptions): void {
  go({ options: change, view: { tab: tab.value } });
}

/** Switches metric. One of other runs shows other functions, so the selection and the zoom start afresh. */
export function showMetric(metric: string): void {
  const isOfTheseRuns = summary.value?.metrics.some(({ name }) => name === metric);
  if (isOfTheseRuns) changeOptions({ metric });
  else go({ options: { metric }, view: { tab: tab.value, zoom: WHOLE, ...selecting(undefined) } });
}

/** Adds a filter, unless it is there already, and resets the zoom. */
export function addFilter(action: Action, target: Target): void {
  const { filters } = options.value;
  const filter = { action, target };
  if (filters.some((each) => fingerprint(each) === fingerprint(filter))) return;
  // A row that goes is mostly the selected one. Whether a package or a pattern takes that too, the inspector finds out.
  const kept = (action === "hide" || action === "drop") && "row" in target ? undefined : selection.value;
  go({
    options: { filters: [...filters, filter] },
    view: { tab: tab.value, zoom: WHOLE, ...selecting(withoutPath(kept)) },
  });
}

/** Removes the filter at `index`, and resets the zoom. */
export function removeFilter(index: number): void {
  const filters = options.value.filters.filter((_, each) => each !== index);
  go({ options: { filters }, view: { zoom: WHOLE, ...selecting(withoutPath(view.value.selection)) } });
}

/** Switches the trees between top-down and bottom-up. */
export function setInverted(inverted: boolean): void {
  if (inverted === view.value.inverted) return;
  go({ view: { inverted, byTime: false, zoom: WHOLE, toggles: [], revealed: view.value.selection } });
}

/** Shows the flame graph in the order of time, which is always top-down, or in that of cost. */
export function setByTime(byTime: boolean): void {
  const reason = byTime && whyNoChart();
  const upright = view.value.inverted && { inverted: false, toggles: [], revealed: view.value.selection };
  if (reason) say(reason);
  else go({ view: { tab: "flame", byTime, zoom: WHOLE, ...upright } });
}

/** Shows one side of a comparison, or with `undefined` the change. */
export function showSide(only: Side | undefined): void {
  if (!summary.value?.comparing) return;
  go({ options: { only }, view: { tab: tab.value, ...keepingSelection() } });
}

/** Steps from the baseline to the candidate to the change, and round again. */
export function showNextSide(): void {
  const order = ["baseline", "candidate", undefined] as const;
  showSide(order[(order.indexOf(options.value.only) + 1) % order.length]);
}

/** Changes the search, as a step that Back undoes. */
export function searchFor(change: Partial<Search>): void {
  go({ view: { search: { ...view.value.search, ...change } } });
}

/** Changes the search as the user types it. All that is typed at one go is one step. */
export function typeSearch(change: Partial<Search>): void {
  goOn("search", { view: { search: { ...view.value.search, ...change } } });
}

/** Selects the next or the previous function that matches the search. */
export function stepThroughMatches(direction: 1 | -1): void {
  const keys = matchesAnswer.latest.value?.value.functions ?? [];
  const at = keys.indexOf(selection.value?.function ?? "");
  const next = keys.at(at < 0 ? Math.min(direction, 0) : (at + direction) % keys.length);
  if (next) select(functionAlone(next));
}

/** Opens the inspector on the source or the assembly, and gives it the keyboard. */
export function showCode(kind: "source" | "assembly"): void {
  codeTab.value = kind;
  prefer({ inspectorOpen: true });
  afterPaint(() => focusOn("code"));
}
