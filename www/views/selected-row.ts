// Ties the cursor of a list whose rows come in windows to the page's one selection.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Selection } from "../engine/index.ts";
import { select } from "../state/actions.ts";
import { fingerprint } from "../state/ask.ts";
import { choice, summary } from "../state/overview.ts";
import { view } from "../state/steps.ts";
import type { List } from "../ui/grid.tsx";

interface Rows<Row> {
  /** Whether `rowAt` and `located` answer the present question. */
  fresh: boolean;
  rowAt(index: number): Row | undefined;
  /** The selection's row. */
  located: number | undefined;
  selectionOf(row: Row): Selection | Promise<Selection>;
  /** Selects a row that was chosen here, in place of the page's usual way. */
  select?(chosen: Selection): void;
  /** Whether the list opens at its first rows, even if the page's default selection lies far below them. */
  opensAtTop?: boolean;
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
    (rows.select ?? select)(chosen);
  }

  const selected = choice.value;
  useLayoutEffect(() => {
    if (!rows.fresh || state.choosing) return;
    if (state.awaited !== undefined) return void choose(state.awaited);
    const print = fingerprint(selected);
    const isNews = print !== state.revealed;
    const isDefault = print === fingerprint(summary.value?.defaultSelection);
    const wasNotAskedFor = isDefault && (state.revealed === "" || !view.value.selection);
    state.revealed = print;
    cursor.value = rows.located;
    if (rows.opensAtTop && wasNotAskedFor) return;
    if (isNews && rows.located !== undefined) scroll.reveal(rows.located, "middle");
  });

  return choose;
}
