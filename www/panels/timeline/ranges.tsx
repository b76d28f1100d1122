// The ranges as they lie over the axis and the rows.

import { type Ends, endOfTime, rangeOf, timelineSpan } from "../../state/range.ts";
import { SIDE_NAMES, SIDES } from "../../state/sides.ts";
import { options } from "../../state/steps.ts";
import { partOfSpan } from "./scale.ts";

/** Where `range` lies. What is far off screen is cut, since browsers lay out only so many pixels. */
function placeOf({ start, end }: Ends) {
  const percent = (time: number) => Math.max(-1, Math.min(101, partOfSpan(timelineSpan.value, time) * 100));
  const left = percent(start);
  return { left: `${left}%`, width: `${percent(Math.min(end, endOfTime.value)) - left}%` };
}

/** The times that lie in none of `ranges`. */
function gapsBetween(ranges: Ends[]): Ends[] {
  const gaps = [];
  let start = 0;
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    gaps.push({ start, end: range.start });
    start = Math.max(start, range.end);
  }
  return [...gaps, { start, end: endOfTime.value }].filter((gap) => gap.start < gap.end);
}

/** Outlines each range, and veils the time that counts on no side. */
export function RangeMarks({ width }: { width: number }) {
  const { baseTime } = options.value;
  const ranges = SIDES.flatMap((side) => {
    const range = rangeOf(side);
    return range ? [{ side, ...range }] : [];
  });
  const outside = rangeOf("candidate") ? gapsBetween(ranges) : [];
  return (
    <div class="range-marks" style={{ width: `${width}px` }} aria-hidden="true">
      {outside.map((gap, index) => (
        <div key={index} class={baseTime === "rest" ? "range-rest" : "range-outside"} style={placeOf(gap)} />
      ))}
      {ranges.map((range) => (
        <div key={range.side} class={`range range-${range.side}`} style={placeOf(range)}>
          {range.side === "baseline" && <span>{SIDE_NAMES.baseline}</span>}
        </div>
      ))}
    </div>
  );
}
