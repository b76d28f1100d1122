// What the reader can do to the range of time. Times are in nanoseconds from a run's first sample.

import { computed, signal } from "@preact/signals";
import type { AnalysisOptions, Side, TimeRange } from "../engine/index.ts";
import { showsChart, summary, summaryAnswer, tab } from "./overview.ts";
import { amend, go, options, view, WHOLE } from "./steps.ts";

/** A range with both of its ends. */
export type Ends = Required<TimeRange>;

/** The time of the open runs, if all have one. It outlasts a range that fails, so that this can be mended. */
export const time = computed(() =>
  summary.value || options.value.time ? summaryAnswer.latest.value?.value.time : undefined,
);

/** The first moment after the latest sample. */
export const endOfTime = computed(() => (time.value?.length ?? 0) + 1);

/** Whether a range is being dragged, so that what need not follow it can wait. */
export const draggingRange = signal(false);

/** The range of `side`: the one that filters, or else the baseline's own. */
export function rangeOf(side: Side): Ends | undefined {
  const { time: own, baseTime } = options.value;
  const range = side === "candidate" ? own : typeof baseTime === "object" ? baseTime.range : undefined;
  return range && { start: range.start, end: range.end ?? endOfTime.value };
}

/** The change of options that gives `side` this range. Without a range there is no rest either. */
export function withRange(side: Side, range: TimeRange | undefined): AnalysisOptions {
  if (side === "baseline") return { baseTime: range && { range } };
  return range ? { time: range } : { time: undefined, baseTime: undefined };
}

/** Sets the range of `side`, as a step that Back undoes or as a part of the present one. */
export function setRange(side: Side, range: TimeRange | undefined, how: "step" | "amend" = "step"): void {
  // The axis of a flame chart spans the range, so its zoom would now show some other time.
  const zoom = showsChart.value ? WHOLE : view.value.zoom;
  (how === "step" ? go : amend)({ options: withRange(side, range), view: { tab: tab.value, zoom } });
}

/** The range that follows the present one with the same length, or that comes before it, if there is time left. */
export function nextRange(direction: 1 | -1): Ends | undefined {
  const range = rangeOf("candidate");
  if (!range) return undefined;
  const length = range.end - range.start;
  const start = Math.max(0, range.start + direction * length);
  return start !== range.start && start < endOfTime.value ? { start, end: start + length } : undefined;
}

/** Moves the range by its own length. A zoomed timeline goes along if it must. */
export function stepRange(direction: 1 | -1): void {
  const present = rangeOf("candidate");
  const next = nextRange(direction);
  if (!present || !next) return;
  setRange("candidate", next);
  const { start, end } = timelineSpan.value;
  const shift = next.start - present.start;
  if (next.start < start || next.end > end) showSpan({ start: start + shift, end: end + shift }, "amend");
}

/** Whether the range leaves any time of the runs outside. */
export function leavesRest(): boolean {
  const range = rangeOf("candidate");
  return !!range && (range.start > 0 || range.end < endOfTime.value);
}

/** Makes all the time outside the range the baseline. */
export function compareWithRest(): void {
  if (leavesRest()) go({ options: { baseTime: "rest" } });
}

/** Gives the baseline a range beside the candidate's, and as long if there is room, for the reader to move. */
export function compareWithSecondRange(): void {
  const range = rangeOf("candidate");
  if (!range || !leavesRest()) return;
  const length = range.end - range.start;
  const before = { start: Math.max(0, range.start - length), end: range.start };
  const after = { start: range.end, end: Math.min(range.end + length, endOfTime.value) };
  const second = before.end - before.start >= after.end - after.start ? before : after;
  go({ options: withRange("baseline", second), view: { timelineSpan: undefined } });
}

/** The shortest time that the timeline zooms to. */
const SHORTEST_SPAN = 1000;

/** `span`, moved and cut so that it lies within the runs. */
function withinRuns({ start, end }: Ends): Ends {
  const length = Math.min(endOfTime.value, Math.max(SHORTEST_SPAN, Math.round(end - start)));
  const first = Math.max(0, Math.min(endOfTime.value - length, Math.round(start)));
  return { start: first, end: first + length };
}

/** The time that fills the timeline's width. */
export const timelineSpan = computed(() => {
  const { start = 0, end = endOfTime.value } = view.value.timelineSpan ?? {};
  return withinRuns({ start, end });
});

/** Zooms the timeline to `span`, or out to all the time. No number changes. */
export function showSpan(span: Ends | undefined, how: "step" | "amend" = "step"): void {
  const kept = span && withinRuns(span);
  const isPart = kept && kept.end - kept.start < endOfTime.value;
  (how === "step" ? go : amend)({ view: { timelineSpan: isPart ? kept : undefined } });
}

/** Zooms the timeline to the range, with room to grab its ends. */
export function zoomToRange(): void {
  const range = rangeOf("candidate");
  if (!range) return;
  const margin = (range.end - range.start) / 20;
  showSpan({ start: range.start - margin, end: range.end + margin });
}
