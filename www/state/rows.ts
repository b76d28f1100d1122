// What a row stands for, and which filters can act on it.

import type { Action, RowKey } from "../engine/index.ts";
import { addFilter, viewControls } from "./actions.ts";
import { selection, summary } from "./overview.ts";
import { say } from "./toast.ts";

/** What the page calls the thing that `row` stands for. */
export function nounOf(row: RowKey) {
  if ("line" in row) return "line";
  if ("file" in row) return "file";
  if ("binary" in row) return "binary";
  if ("unnamed" in row) return "unresolved frames";
  return "function";
}

/** The file's path or the binary's name, for a row that gathers several functions. */
export function groupNameOf(row: RowKey): string | undefined {
  if ("file" in row) return row.file;
  if ("binary" in row) return row.binary;
  return "unnamed" in row ? row.unnamed : undefined;
}

/**
 * The row that a key acts on: the one that is highlighted. Outside the table that is the selection's
 * function, whichever row it was chosen by.
 */
export async function highlightedRow(): Promise<RowKey | undefined> {
  const selected = selection.value;
  if (!selected) return undefined;
  return (await viewControls.value.highlightedRow?.()) ?? { function: selected.function };
}

/** Says why `action` cannot filter `row`, or nothing if it can. */
export function whyNoFilter(action: Action, row: RowKey): string | undefined {
  if (action === "foldRecursion" && nounOf(row) !== "function")
    return "Only a function's recursion can be folded.";
  if (!("line" in row)) return undefined;
  if (!summary.value?.canFilterLines)
    return "This profile has no stacks of lines. Filter by function or by file.";
  if (row.line.number === 0) return "This row is not one line. Filter by function or by file.";
  return undefined;
}

/** Filters the highlighted row, or says why that cannot be done. */
export async function filterHighlighted(action: Action): Promise<void> {
  const row = await highlightedRow();
  if (!row) return;
  const reason = whyNoFilter(action, row);
  if (reason) say(reason);
  else addFilter(action, { row });
}
