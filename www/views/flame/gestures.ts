// Drag, wheel and pinch on the canvas.

import { useRef } from "preact/hooks";
import { DRAG_PIXELS } from "../../ui/pointer.ts";
import type { Point } from "../../ui/popup.tsx";
import type { Scroll } from "../../ui/scroll.ts";
import { wheelFactor, wheelPan } from "../../ui/wheel.ts";
import { panned, type Span, zoomed } from "./viewport.ts";

/** Makes the canvas's event handlers, which scroll it and call `move` to pan or zoom. */
export function useGestures(scroll: Scroll, move: (change: (span: Span) => Span, how: "drag") => void) {
  const state = useRef({ pointers: new Map<number, Point>(), dragging: false }).current;
  const pivotAt = (x: number) =>
    (x - (scroll.element.current?.getBoundingClientRect().left ?? 0)) / scroll.width.value;
  const release = (event: PointerEvent) => state.pointers.delete(event.pointerId);

  return {
    /** Whether the press in progress, or the last one, was a drag. */
    dragged: () => state.dragging,
    handlers: {
      onPointerDown(event: PointerEvent) {
        state.dragging = false;
        if (event.button !== 0) return;
        (event.currentTarget as Element).setPointerCapture(event.pointerId);
        state.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      },
      onPointerUp: release,
      onPointerCancel: release,
      onPointerMove({ pointerId, clientX: x, clientY: y }: PointerEvent) {
        const last = state.pointers.get(pointerId);
        if (!last || (!state.dragging && Math.hypot(x - last.x, y - last.y) < DRAG_PIXELS)) return;
        state.dragging = true;
        state.pointers.set(pointerId, { x, y });
        const other = [...state.pointers].find(([id]) => id !== pointerId)?.[1];
        if (other) {
          const factor =
            Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1);
          move((span) => zoomed(span, factor, pivotAt(other.x)), "drag");
        } else {
          scroll.moveTo(scroll.offset.value + last.y - y);
          move((span) => panned(span, (last.x - x) / scroll.width.value), "drag");
        }
      },
      onWheel(event: WheelEvent) {
        if (event.ctrlKey || event.metaKey) {
          move((span) => zoomed(span, wheelFactor(event), pivotAt(event.clientX)), "drag");
        } else if (wheelPan(event)) {
          move((span) => panned(span, wheelPan(event) / scroll.width.value), "drag");
        } else return;
        event.preventDefault();
      },
    },
  };
}
