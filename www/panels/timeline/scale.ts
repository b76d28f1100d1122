// Between times and places on the timeline.

import type { Ends } from "../../state/range.ts";

/** The level that fills a row. */
export const FULL = 255;

/** Says how far across `span` the `time` lies, which is 0 to 1 inside it. */
export const partOfSpan = (span: Ends, time: number) => (time - span.start) / (span.end - span.start);

/** Gives the time that lies `part` of the way across `span`. */
export const timeInSpan = (span: Ends, part: number) => span.start + part * (span.end - span.start);

/** The longest power of ten that is no longer than a pixel, when `span` is so many `pixels` wide. */
export function roundStep(span: Ends, pixels: number): number {
  return 10 ** Math.max(0, Math.floor(Math.log10((span.end - span.start) / pixels)));
}
