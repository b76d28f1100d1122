// The heap over time: a curve for each run, with its peak marked.

import type { DOMAttributes } from "preact";
import type { HeapMark, Timeline } from "../../engine/index.ts";
import type { Ends } from "../../state/range.ts";
import { FULL, partOfSpan } from "./scale.ts";

interface HeapsProps {
  timeline: Timeline;
  /** The time that fills the width. During a zoom it is ahead of the timeline's own. */
  span: Ends;
  width: number;
  /** The event handlers for the curve of the heap with this index. */
  handlers(index: number): DOMAttributes<HTMLDivElement>;
}

/** The outline of steps that are one unit wide and as high as `heights`. */
function outline(heights: number[]): string {
  const steps = heights.map((height) => `V${FULL - height}h1`);
  return `M0 ${FULL}${steps.join("")}V${FULL}z`;
}

/** The curves, all on one scale. */
export function Heaps({ timeline, span, width, handlers }: HeapsProps) {
  const { start, end, step } = timeline;
  const viewBox = `${(span.start - start) / step} 0 ${(span.end - span.start) / step} ${FULL}`;
  const across = (part: number) => partOfSpan(span, start + part * (end - start));
  return (
    <ul class="heaps" aria-label="Heap over time">
      {timeline.heaps.map((heap) => (
        <li key={heap.index}>
          <div class="heap-label" title={heap.text}>
            <bdi class="shrinks">{heap.text}</bdi>
            <span class="dim">{heap.scale}</span>
            <span />
            <span class="dim">0</span>
          </div>
          <div class="heap-curve" style={{ width: `${width}px` }} {...handlers(heap.index)}>
            <svg viewBox={viewBox} preserveAspectRatio="none" aria-hidden="true">
              <path class="heap-whole" d={outline(heap.heights)} />
              <path class="heap-kept" d={outline(heap.kept)} />
              <path class="heap-lit" d={outline(heap.lit)} />
            </svg>
            <div>
              {heap.marks.map(
                (mark) => mark.x != null && <Mark key={mark.text} mark={mark} at={across(mark.x)} />,
              )}
            </div>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** A line from the floor to just above the curve, `at` a part of the width, with its text on the roomier side. */
function Mark({ mark, at }: { mark: HeapMark; at: number }) {
  if (at < 0 || at > 1) return null;
  const style = { left: `${at * 100}%`, height: `calc(${(mark.height / FULL) * 100}% + 15px)` };
  return (
    <div class={at > 0.5 ? "heap-mark leftward" : "heap-mark"} style={style}>
      <span>{mark.text}</span>
    </div>
  );
}
