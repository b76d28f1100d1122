// How far to indent the rows of a tree, so that a child stands right of its parent at any depth.

const STEP = 12;
const SMALLEST_STEP = 5;

/** Deep rows move left by so many levels at a time, so that scrolling seldom moves them. */
const SHIFT_LEVELS = 8;

/**
 * Gives the pixels to indent each of `depths` by, which are those of the rows on screen. Where the deepest would
 * take more than `room`, the levels that no row on screen has are left out, and `isShifted` is set.
 */
export function indentation(depths: number[], room: number) {
  const levels = [...new Set(depths)].sort((a, b) => a - b);
  const excess = (levels.at(-1) ?? 0) - Math.floor(room / STEP);
  const shift = Math.max(0, Math.ceil(excess / SHIFT_LEVELS) * SHIFT_LEVELS);
  const levelOf = (depth: number) => Math.max(depth - shift, levels.filter((level) => level < depth).length);
  const step = Math.max(SMALLEST_STEP, Math.min(STEP, room / Math.max(1, levels.length - 1)));
  return { isShifted: shift > 0, of: (depth: number) => Math.round(levelOf(depth) * step) };
}
