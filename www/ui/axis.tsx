import type { AxisMark } from "../engine/index.ts";

/** About the width of a digit in a mark's text, and the room around that text, in pixels. */
const LETTER = 7;
const PADDING = 6;

/** The round times along an axis that is `width` pixels wide. A mark whose text has no room is only a line. */
export function AxisMarks({ marks, width }: { marks: AxisMark[]; width: number }) {
  let freeFrom = 0;
  const fitted = marks.map(({ x, text }) => {
    const left = x * width;
    const right = left + text.length * LETTER + PADDING;
    const fits = left >= freeFrom && right <= width;
    if (fits) freeFrom = right;
    return (
      <span key={text} class="axis-mark" style={{ left: `${left}px` }}>
        {fits && text}
      </span>
    );
  });
  return <>{fitted}</>;
}
