// The part of a flame graph that is on screen, where the whole graph spans 0 to 1.

import type { Zoom } from "../../engine/index.ts";

export const FRAME_HEIGHT = 18;

export interface Span {
  from: number;
  to: number;
}

/** Narrower than this, the edges of frames drown in rounding. */
const NARROWEST = 1e-10;

export const widthOf = (span: Span) => span.to - span.from;

/** The point that lies `part` of the way across. */
export const across = (span: Span, part: number) => span.from + part * widthOf(span);

/** The inverse of `across`. */
export const partOf = (span: Span, point: number) => (point - span.from) / widthOf(span);

function inside(from: number, width: number): Span {
  const start = Math.max(0, Math.min(1 - width, from));
  return { from: start, to: start + width };
}

/** Enlarged by `factor`, with the point `pivot` of the way across standing still. */
export function zoomed(span: Span, factor: number, pivot: number): Span {
  const width = Math.max(NARROWEST, Math.min(1, widthOf(span) / factor));
  return inside(across(span, pivot) - pivot * width, width);
}

export function panned(span: Span, screens: number): Span {
  return inside(across(span, screens), widthOf(span));
}

/** Where the frame lies that `zoom` hangs on, given the span that the core made of it. */
export function anchorOf(zoom: Zoom, answered: Span): Span {
  return { from: across(answered, partOf(zoom, 0)), to: across(answered, partOf(zoom, 1)) };
}

export function between(start: Span, end: Span, part: number): Span {
  return { from: start.from + (end.from - start.from) * part, to: start.to + (end.to - start.to) * part };
}
