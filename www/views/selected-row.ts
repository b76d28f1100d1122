// Ties the cursor of a list whose rows come in windows to the page's one selection.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Selection } from "../engine/index.ts";
import { select } from "../state/actions.ts";
import { fingerprint } from "../state/ask.ts";
import { selection } from "../state/overview.ts";
import type { List } from "../ui/grid.tsx";

interface Rows<Row> {
  /** Whether `rowAt` and `located` answer the present question. */
  fresh: boolean;
  rowAt(index: number): Row | undefined;
  /** The selection's row. */
  located: number | undefined;
  selectionOf(row: Row): Selection | Promise<Selection>;
  /** Several rows may stand for one selection: the cursor then stays on the one it has. */
  standsFor?(row: Row, selected: Selection): boolean;
}

/** Keeps the cursor on the selection, and returns what to call when the user puts it on a row. */
export function useSelectedRow<Row>({ cursor, scroll }: List, rows: Rows<Row>) {
  const state = useRef({
    awaited: undefined as number | undefined,
    revealed: "",
    moves: 0,
    choosing: false,
  }).current;

  async function choose(index: number): Promise<void> {
    const row = rows.rowAt(index);
    state.awaited = row ? undefined : index;
    if (!row) return;
    const move = ++state.moves;
    state.choosing = true;
    // The query fails only when the files have just changed, and new rows are then on their way.
    const chosen = await Promise.resolve(rows.selectionOf(row)).catch(() => undefined);
    if (move !== state.moves) return;
    state.choosing = false;
    if (!chosen) return;
    state.revealed = fingerprint(chosen);
    select(chosen);
  }

  const selected = selection.value;
  useLayoutEffect(() => {
    if (!rows.fresh || state.choosing) return;
    if (state.awaited !== undefined) return void choose(state.awaited);
    const print = fingerprint(selected);
    const isNews = print !== state.revealed;
    state.revealed = print;
    const at = cursor.peek();
    const row = at === undefined ? undefined : rows.rowAt(at);
    if (!isNews && row && selected && rows.standsFor?.(row, selected)) return;
    cursor.value = rows.located;
    if (isNews && rows.located !== undefined) scroll.reveal(rows.located, "middle");
  });

  return { choose, choseHere: (chosen: Selection | undefined) => fingerprint(chosen) === state.revealed };
}
