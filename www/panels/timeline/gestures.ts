// Dragging a range, and the wheel on the timeline.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Side } from "../../engine/index.ts";
import {
  draggingRange,
  type Ends,
  endOfTime,
  rangeOf,
  setRange,
  showSpan,
  timelineSpan,
} from "../../state/range.ts";
import { DRAG_PIXELS } from "../../ui/pointer.ts";
import { wheelFactor, wheelPan } from "../../ui/wheel.ts";
import { roundStep, timeInSpan } from "./scale.ts";

/** An end of a range can be grabbed from so far away. */
const GRAB_PIXELS = 4;
/** Among the rows, a range that covers more of the width than this is not moved: a drag picks a part of it. */
const FILLING = 0.8;

/** Where the pointer is: on the axis, or on the rows below it. */
type Area = "axis" | "rows";

/** What a drag from some place would do. */
type Grip =
  | { kind: "new"; side: Side; anchor: number }
  | { kind: "resize"; side: Side; anchor: number }
  | { kind: "move"; side: Side; range: Ends; heldAt: number };

const CURSORS = { new: "", resize: "ew-resize", move: "grab" };

function gripAt(time: number, pixel: number, area: Area): Grip {
  const { start, end } = timelineSpan.value;
  const ranges = (["candidate", "baseline"] as const).flatMap((side) => {
    const range = rangeOf(side);
    return range ? [{ side, range }] : [];
  });
  for (const { side, range } of ranges) {
    const fromStart = Math.abs(time - range.start);
    const fromEnd = Math.abs(time - Math.min(range.end, endOfTime.value));
    const isInside = range.start < time && time < range.end;
    // The middle of a narrow range is left for moving it.
    const reach = Math.min(GRAB_PIXELS * pixel, isInside ? (range.end - range.start) / 4 : Infinity);
    if (Math.min(fromStart, fromEnd) <= reach)
      return { kind: "resize", side, anchor: fromStart < fromEnd ? range.end : range.start };
    const covered = Math.min(range.end, end) - Math.max(range.start, start);
    if (isInside && (area === "axis" || covered < FILLING * (end - start)))
      return { kind: "move", side, range, heldAt: time };
  }
  return { kind: "new", side: "candidate", anchor: time };
}

/** The range that `grip` makes with the pointer at `time`. The ends that it moves are multiples of `step`. */
function draggedTo(grip: Grip, time: number, step: number): Ends {
  const rounded = (exact: number) => Math.round(exact / step) * step;
  const last = Math.ceil(endOfTime.value / step) * step;
  if (grip.kind === "move") {
    const length = grip.range.end - grip.range.start;
    const start = Math.max(0, Math.min(last - length, rounded(grip.range.start + time - grip.heldAt)));
    return { start, end: start + length };
  }
  // The latest sample lies at the very end, and must be inside.
  const snapped = (exact: number) => (exact >= endOfTime.value ? last : rounded(exact));
  const anchor = grip.kind === "new" ? snapped(grip.anchor) : grip.anchor;
  const start = Math.min(anchor, snapped(time), last - step);
  return { start, end: Math.max(anchor, snapped(time), start + step) };
}

/** Makes the event handlers of the axis and of the rows, both of which are as wide as `canvas`. */
export function useGestures(canvas: RefObject<HTMLCanvasElement | null>) {
  const state = useRef({ held: undefined as { grip: Grip; x: number } | undefined, dragged: false }).current;
  const box = () => canvas.current?.getBoundingClientRect() ?? new DOMRect(0, 0, 1, 1);
  const partAt = ({ clientX }: MouseEvent) => Math.max(0, Math.min(1, (clientX - box().left) / box().width));
  const timeAt = (event: MouseEvent) => timeInSpan(timelineSpan.value, partAt(event));
  const pixel = () => (timelineSpan.value.end - timelineSpan.value.start) / box().width;

  function release(): void {
    state.held = undefined;
    draggingRange.value = false;
  }
  useLayoutEffect(() => release, []);

  function drag(event: PointerEvent, { grip, x }: { grip: Grip; x: number }): void {
    if (!state.dragged && Math.abs(event.clientX - x) < DRAG_PIXELS) return;
    const range = draggedTo(grip, timeAt(event), roundStep(timelineSpan.value, box().width));
    draggingRange.value = true;
    setRange(grip.side, range, state.dragged ? "amend" : "step");
    state.dragged = true;
  }

  function onWheel(event: WheelEvent): void {
    const { start, end } = timelineSpan.value;
    const shift = wheelPan(event) * pixel();
    if (event.ctrlKey || event.metaKey) {
      const length = (end - start) / wheelFactor(event);
      const first = timeAt(event) - partAt(event) * length;
      showSpan({ start: first, end: first + length }, "amend");
    } else if (shift) {
      showSpan({ start: start + shift, end: end + shift }, "amend");
    } else return;
    event.preventDefault();
  }

  const handlers = (area: Area) => ({
    onPointerDown(event: PointerEvent) {
      state.dragged = false;
      if (event.button !== 0) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      state.held = { grip: gripAt(timeAt(event), pixel(), area), x: event.clientX };
    },
    onPointerMove(event: PointerEvent) {
      if (state.held) return drag(event, state.held);
      (event.currentTarget as HTMLElement).style.cursor = CURSORS[gripAt(timeAt(event), pixel(), area).kind];
    },
    onPointerUp: release,
    onPointerCancel: release,
    onWheel,
  });

  /** `dragged` says whether the press in progress, or the last one, was a drag. */
  return { handlers, timeAt, dragged: () => state.dragged };
}
