// Every command that has a key. The key handler, the menus and the list of keys all read this table.

import type { Action } from "../engine/index.ts";
import {
  searchFor,
  setByTime,
  setInverted,
  showCode,
  showNextSide,
  showTab,
  viewControls,
  ZOOM_STEP,
} from "../state/actions.ts";
import { copyRowName, copyRows, copyStack } from "../state/clipboard.ts";
import { requestDialog } from "../state/dialogs.ts";
import { focusOn } from "../state/focus.ts";
import { narrow, shelfOpen } from "../state/layout.ts";
import { showsChart, summary } from "../state/overview.ts";
import { prefer, preferences } from "../state/preferences.ts";
import { stepRange, time } from "../state/range.ts";
import { filterHighlighted, highlightedRow } from "../state/rows.ts";
import { back, forward, view } from "../state/steps.ts";

/** Something that the user can do with a key or from a menu. */
export interface Command {
  label: string;
  /** The keys that run the command, as `KeyboardEvent.key` names them, after any `Ctrl+` or `Alt+`. */
  keys: string[];
  run(): void;
}

const command = (label: string, keys: string[], run: () => void): Command => ({ label, keys, run });

const filter = (action: Action) => () => filterHighlighted(action);
const zoom = (factor: number) => () => viewControls.value.zoom?.(factor);

function toggleTimeline(): void {
  if (time.value) prefer({ timelineOpen: !preferences.value.timelineOpen });
}

function clearInnermost(): void {
  if (narrow.value && shelfOpen.value) shelfOpen.value = false;
  else if (view.value.search.text) searchFor({ text: "" });
  else viewControls.value.zoom?.(0);
}

/** Every command by name, in the order in which the list of keys shows them. */
export const COMMANDS = {
  tree: command("Tree", ["1"], () => showTab("tree")),
  flame: command("Flame", ["2"], () => showTab("flame")),
  functions: command("Functions", ["3"], () => showTab("functions")),
  graph: command("Graph", ["4"], () => showTab("graph")),
  branches: command("Branches", ["5"], () => showTab("branches")),
  trend: command("Trend", ["6"], () => showTab("trend")),
  invert: command("Top-down or bottom-up", ["i"], () => setInverted(!view.value.inverted)),
  order: command("Flame graph by cost or by time", ["o"], () => setByTime(!showsChart.value)),
  side: command("Baseline, candidate or change", ["b"], showNextSide),
  threads: command("Threads", ["t"], () => requestDialog("threads")),
  zoomIn: command("Zoom in", ["+", "="], zoom(ZOOM_STEP)),
  zoomOut: command("Zoom out", ["-"], zoom(1 / ZOOM_STEP)),
  zoomToFit: command("Zoom to fit", ["0"], zoom(0)),
  timeline: command("Show or hide the timeline", ["l"], toggleTimeline),
  previousRange: command("Step the range back", ["["], () => stepRange(-1)),
  nextRange: command("Step the range forward", ["]"], () => stepRange(1)),

  focus: command("Focus on the selection", ["f"], filter("focus")),
  hide: command("Hide: give its cost to the caller", ["m"], filter("hide")),
  drop: command("Drop its stacks", ["d"], filter("drop")),
  collapse: command("Collapse its callees", ["c"], filter("collapse")),
  foldRecursion: command("Fold its recursion", ["r"], filter("foldRecursion")),
  source: command("Show source", ["Enter"], () => showCode("source")),
  assembly: command("Show assembly", ["a"], () => showCode("assembly")),
  copyName: command("Copy full name", ["Ctrl+c"], () => copyRowName(highlightedRow())),
  copyStack: command("Copy stack as text", [], copyStack),
  copyRows: command("Copy rows as Markdown", [], copyRows),

  search: command("Search", ["/", "Ctrl+f"], () => focusOn("search")),
  back: command("Back", ["Alt+ArrowLeft"], back),
  forward: command("Forward", ["Alt+ArrowRight"], forward),
  open: command("Open files", ["Ctrl+o"], () => requestDialog("files")),
  export: command("Export", ["Ctrl+s"], () => requestDialog("export")),
  clear: command("Close, clear the search, or zoom out", ["Escape"], clearInnermost),
  keys: command("List the keys", ["?"], () => requestDialog("keys")),
};

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Writes a key such as `Ctrl+c` as it is printed on this keyboard. */
export function keysText(keys: string): string {
  return keys
    .replace(/^Ctrl\+(.)$/, (_, letter: string) => `${IS_APPLE ? "Cmd" : "Ctrl"}+${letter.toUpperCase()}`)
    .replace("Arrow", "")
    .replace("Escape", "Esc");
}

function keysOf(event: KeyboardEvent): string {
  // AltGr, which some keyboards need for a sign, is reported as Ctrl with Alt.
  if (event.getModifierState("AltGraph")) return event.key;
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${event.key}`;
}

/** Whether `target` is a control that takes typing, so that keys and pastes belong to it. */
export function isField(target: EventTarget | null): boolean {
  return (
    target instanceof Element && target.matches("input:not([type=checkbox], [type=file]), textarea, select")
  );
}

/** Whether the key is the business of what has the focus. */
function isTaken(wanted: Command, { target, key }: KeyboardEvent): boolean {
  if (isField(target))
    return ![COMMANDS.open, COMMANDS.export].includes(wanted) && !(wanted === COMMANDS.search && key === "f");
  if (wanted === COMMANDS.source)
    return target instanceof Element && target.matches("button, summary, input");
  return wanted === COMMANDS.copyName && getSelection()?.isCollapsed === false;
}

/** Runs the command of the pressed key, unless a dialog or the focused element takes that key. */
export function runKey(event: KeyboardEvent): void {
  const keys = keysOf(event);
  const wanted = Object.values(COMMANDS).find((each) => each.keys.includes(keys));
  if (!wanted || event.defaultPrevented || document.querySelector("dialog[open]") || isTaken(wanted, event))
    return;
  if (!summary.value && ![COMMANDS.open, COMMANDS.keys, COMMANDS.back].includes(wanted)) return;
  event.preventDefault();
  wanted.run();
}
