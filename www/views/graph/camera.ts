// Zooming and panning a drawing inside a box that scrolls.

import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { DRAG_PIXELS } from "../../ui/pointer.ts";
import type { Point } from "../../ui/popup.tsx";
import type { Size } from "../../ui/size.ts";
import { wheelFactor } from "../../ui/wheel.ts";
import { scaleToFill } from "./layout.ts";

/** A small graph is enlarged no further than this to fit, and no graph further than `LARGEST` at all. */
const LARGEST_FIT = 1.15;
const LARGEST = 3;

const MARGIN = 24;

/** Keeps `drawing` fitted to `room`, the size of `scroller`, until the user zooms. A new drawing is fitted again. */
export function useCamera(
  scroller: RefObject<HTMLElement | null>,
  drawing: Size | undefined,
  room: Size | undefined,
) {
  const zoomed = useSignal<{ drawing: Size; scale: number } | undefined>(undefined);
  const state = useRef({
    /** The point of the screen that a zoom keeps still, and where in the drawing that was, from 0 to 1. */
    pivot: undefined as { screen: Point; part: Point } | undefined,
    pressed: undefined as Point | undefined,
    dragged: false,
  }).current;
  const fitting = drawing && room ? Math.min(LARGEST_FIT, scaleToFill(drawing, room)) : 1;
  const chosen = zoomed.value?.drawing === drawing ? zoomed.value?.scale : undefined;
  const scale = chosen ?? fitting;
  const bounds = () => scroller.current?.firstElementChild?.getBoundingClientRect();

  useLayoutEffect(() => {
    const { pivot } = state;
    const now = bounds();
    state.pivot = undefined;
    if (!pivot || !now) return;
    const { part, screen } = pivot;
    scroller.current?.scrollBy(now.x + part.x * now.width - screen.x, now.y + part.y * now.height - screen.y);
  }, [scale]);

  /** Enlarges by `factor` about the point `screen` of the window. A factor of 0 fits. */
  function zoom(factor: number, screen: Point): void {
    const now = bounds();
    if (!drawing || !now) return;
    const wanted = Math.min(LARGEST, scale * factor);
    const part = { x: (screen.x - now.x) / now.width, y: (screen.y - now.y) / now.height };
    state.pivot = { screen, part };
    zoomed.value = wanted > fitting * 1.001 ? { drawing, scale: wanted } : undefined;
  }

  /** Scrolls as little as brings `element` on screen. Unlike `scrollIntoView`, this moves no other box. */
  function reveal(element: Element | null): void {
    const outer = scroller.current?.getBoundingClientRect();
    const inner = element?.getBoundingClientRect();
    if (!outer || !inner) return;
    const excess = (before: number, after: number) =>
      Math.min(0, before - MARGIN) + Math.max(0, after + MARGIN);
    scroller.current?.scrollBy(
      excess(inner.left - outer.left, inner.right - outer.right),
      excess(inner.top - outer.top, inner.bottom - outer.bottom),
    );
  }

  const handlers = {
    onPointerDown({ clientX: x, clientY: y, pointerType, button }: PointerEvent) {
      // A finger scrolls the box by itself.
      state.pressed = pointerType === "mouse" && button === 0 ? { x, y } : undefined;
      state.dragged = false;
    },
    onPointerMove({ clientX: x, clientY: y, buttons }: PointerEvent) {
      const last = state.pressed;
      if (!last || buttons !== 1) return;
      if (!state.dragged && Math.hypot(x - last.x, y - last.y) < DRAG_PIXELS) return;
      scroller.current?.scrollBy(last.x - x, last.y - y);
      state.pressed = { x, y };
      state.dragged = true;
    },
    onWheel(event: WheelEvent) {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(wheelFactor(event), { x: event.clientX, y: event.clientY });
    },
  };

  return { scale, fits: chosen === undefined, zoom, reveal, handlers, dragged: () => state.dragged };
}
