// The part of a flame graph that is on screen, where the whole graph spans 0 to 1.

import type { Zoom } from "../../engine/index.ts";

/** The height of one level of the flame graph, in CSS pixels. */
export const FRAME_HEIGHT = 18;

/** A horizontal stretch of the graph. */
export interface Span {
  from: number;
  to: number;
}

/** Narrower than this, the edges of frames drown in rounding. */
const NARROWEST = 1e-10;

/** Gives the share of the whole graph that `span` covers. */
export const widthOf = (span: Span) => span.to - span.from;

/** Gives the point that lies `part` of the way across `span`. */
export const across = (span: Span, part: number) => span.from + part * widthOf(span);

/** Says how far across `span` a point lies, as the inverse of `across`. */
export const partOf = (span: Span, point: number) => (point - span.from) / widthOf(span);

function inside(from: number, width: number): Span {
  const start = Math.max(0, Math.min(1 - width, from));
  return { from: start, to: start + width };
}

/** Enlarges `span` by `factor`, with the point `pivot` of the way across standing still. */
export function zoomed(span: Span, factor: number, pivot: number): Span {
  const width = Math.max(NARROWEST, Math.min(1, widthOf(span) / factor));
  return inside(across(span, pivot) - pivot * width, width);
}

/** Moves `span` to the right by `screens` times its width, but not out of the graph. */
export function panned(span: Span, screens: number): Span {
  return inside(across(span, screens), widthOf(span));
}

/** Where the frame lies that `zoom` hangs on, given the span that the core made of it. */
export function anchorOf(zoom: Zoom, answered: Span): Span {
  return { from: across(answered, partOf(zoom, 0)), to: across(answered, partOf(zoom, 1)) };
}

/** Gives the span that lies `part` of the way from `start` to `end`. */
export function between(start: Span, end: Span, part: number): Span {
  return { from: start.from + (end.from - start.from) * part, to: start.to + (end.to - start.to) * part };
}
