// The rows that a source listing draws.

import type { LineCallee, Listing, SourceRow } from "../../engine/index.ts";

/** A row of the listing, or under an expanded one something that it calls. */
export interface Entry {
  /** The index of the listing's row. */
  index: number;
  row: SourceRow;
  /** A number stands for so many lighter callees, which are not listed. */
  callee?: LineCallee | number;
  /** In one column, this is the baseline's version of an edited line. The cost stands by the candidate's. */
  isFormer?: boolean;
}

/** Lines that are longer than this are cut in any window, so they do not ask for more room. */
const LONGEST_LINE = 80;
const LETTER_WIDTH = 7.3;
/** The costs, the two line numbers and the marks beside the scrollbar. */
const GUTTERS_WIDTH = 296;

/** The width in pixels that both versions of `listing` need to stand side by side. */
export function widthForTwoColumns({ rows }: Listing): number {
  const lengths = rows.map(({ line, base }) => Math.max(line?.text.length ?? 0, base?.text.length ?? 0));
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
  return GUTTERS_WIDTH + 2 * Math.min(longest, LONGEST_LINE) * LETTER_WIDTH;
}

/**
 * The entries for `rows`, with the callees of those whose indexes are `expanded`. In `oneColumn`, an edited block
 * reads as a diff does: first all that the baseline had, and then what the candidate has.
 */
export function entriesOf(rows: SourceRow[], expanded: number[], oneColumn: boolean): Entry[] {
  const entries: Entry[] = [];
  let added: Entry[] = [];
  const endBlock = () => {
    for (const entry of added) entries.push(entry);
    added = [];
  };
  rows.forEach((row, index) => {
    const callees = expanded.includes(index) ? calleesOf(row) : [];
    const own = [{ index, row }, ...callees.map((callee) => ({ index, row, callee }))];
    const isInBlock = oneColumn && row.edited;
    if (!isInBlock) endBlock();
    if (isInBlock && row.line && row.base) entries.push({ index, row, isFormer: true });
    (isInBlock && row.line ? added : entries).push(...own);
  });
  endBlock();
  return entries;
}

function calleesOf({ cost }: SourceRow): (LineCallee | number)[] {
  if (!cost) return [];
  return cost.moreCallees > 0 ? [...cost.callees, cost.moreCallees] : cost.callees;
}
