// Lets the inspector have the room that a short list leaves.

import { useLayoutEffect } from "preact/hooks";
import { viewHeight } from "../state/layout.ts";
import { ROW_HEIGHT } from "../ui/grid.tsx";

/** The view's bar, the list's headings, and a little space that shows where the list ends. */
const FRAME_HEIGHT = 32 + ROW_HEIGHT + 12;

/** A list keeps room for so many rows, which is also enough for a note that it has none. */
const FEWEST_ROWS = 3;

/** Says that the view is a list of `count` rows. The count is absent until the core has answered. */
export function useRoomFor(count: number | undefined): void {
  useLayoutEffect(() => {
    if (count !== undefined) viewHeight.value = FRAME_HEIGHT + Math.max(FEWEST_ROWS, count) * ROW_HEIGHT;
  }, [count]);
  useLayoutEffect(() => () => (viewHeight.value = undefined), []);
}
