// Scrolling over more rows than are drawn.

import { computed, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Window as Rows } from "../engine/index.ts";

/** Firefox lays out nothing taller than 17 million pixels. A longer list scrolls faster than its bar. */
const TALLEST = 8_000_000;

/** Rows are asked for in pages, so that most scrolling needs no query. */
const PAGE = 48;

/** The position and size of a scrolling box, as signals, with the means to move it. */
export type Scroll = ReturnType<typeof createScroll>;

function createScroll(rowHeight: number, headHeight: number) {
  const element: { current: HTMLDivElement | null } = { current: null };
  const count = signal(0);
  const scrollTop = signal(0);
  // Until the box is measured, the window's size makes the first query a good one.
  const width = signal(innerWidth);
  const height = signal(innerHeight);

  const contentHeight = computed(() => Math.min(count.value * rowHeight, TALLEST));
  const speed = computed(() =>
    contentHeight.value < TALLEST ? 1 : (count.value * rowHeight - height.value) / (TALLEST - height.value),
  );
  /** The pixels of rows that lie above the screen. */
  const offset = computed(() => Math.round(scrollTop.value * speed.value));
  const first = computed(() => Math.floor(offset.value / rowHeight));
  const fitting = computed(() => Math.ceil(height.value / rowHeight) + 1);
  const start = computed(() => Math.max(0, Math.floor(first.value / PAGE) - 1) * PAGE);
  const length = computed(
    () => (Math.ceil(Math.max(innerHeight, height.value) / rowHeight / PAGE) + 3) * PAGE,
  );

  function measure(): void {
    const box = element.current;
    if (!box) return;
    width.value = box.clientWidth;
    height.value = Math.max(0, box.clientHeight - headHeight);
    scrollTop.value = box.scrollTop;
  }

  function moveTo(wanted: number): void {
    element.current?.scrollTo({ top: wanted / speed.peek() });
    measure();
  }

  function centre(row: number): void {
    measure();
    moveTo((row - Math.floor((height.peek() / rowHeight - 1) / 2)) * rowHeight);
  }

  /** Brings a row on screen: by the least movement, or if it is off screen to the middle. */
  function reveal(row: number, how: "nearest" | "middle"): void {
    measure();
    const top = row * rowHeight;
    const now = offset.peek();
    const room = height.peek();
    if (top >= now && top + rowHeight <= now + room) return;
    if (how === "middle") centre(row);
    else moveTo(top < now ? top : top + rowHeight - room);
  }

  const window = computed((): Rows => ({ start: start.value, length: length.value }));
  return {
    element,
    count,
    scrollTop,
    width,
    height,
    contentHeight,
    offset,
    first,
    fitting,
    window,
    measure,
    moveTo,
    centre,
    reveal,
  };
}

/** Makes the scrolling state for rows of `rowHeight` pixels under a head of `headHeight`. */
export function useScroll(rowHeight: number, headHeight = 0): Scroll {
  return useMemo(() => createScroll(rowHeight, headHeight), []);
}

/** Tells `scroll` its count of rows and its size. Call this where `scroll.element` is rendered. */
export function useMeasured(scroll: Scroll, count: number): void {
  scroll.count.value = count;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(scroll.measure);
    if (scroll.element.current) observer.observe(scroll.element.current);
    scroll.measure();
    return () => observer.disconnect();
  }, []);
}
