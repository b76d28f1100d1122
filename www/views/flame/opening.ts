// The first sight of a flame graph: its root, or as near to that as keeps the default selection on screen.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { FlameFrame } from "../../engine/index.ts";
import type { Scroll } from "../../ui/scroll.ts";
import { FRAME_HEIGHT } from "./viewport.ts";

/** So many levels of what the frame calls come on screen with it. */
const LEVELS_BELOW = 2;

/** Keeps `frame` on screen while the panes around the graph settle, until the reader scrolls. */
export function useOpeningOn(frame: FlameFrame | undefined, scroll: Scroll): void {
  const scrolledTo = useRef(0);
  const height = scroll.height.value;
  useLayoutEffect(() => {
    if (!frame || scroll.offset.peek() !== scrolledTo.current) return;
    const levels = Math.floor(height / FRAME_HEIGHT);
    const first = Math.min(frame.depth, frame.depth + 1 + LEVELS_BELOW - levels);
    scroll.moveTo(Math.max(0, first) * FRAME_HEIGHT);
    scrolledTo.current = scroll.offset.peek();
  }, [frame?.node, frame?.depth, height]);
}
