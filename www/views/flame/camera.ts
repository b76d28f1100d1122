// Moves the span on screen at once, with the frames at hand, while the core works out the finer ones.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Flame, Zoom } from "../../engine/index.ts";
import { fingerprint } from "../../state/ask.ts";
import { media } from "../../state/preferences.ts";
import { amend, go, view, WHOLE } from "../../state/steps.ts";
import { across, anchorOf, between, partOf, type Span, widthOf } from "./viewport.ts";

const GLIDE_MS = 120;

/** Movements closer together than this are one step of the history. */
const GESTURE_MS = 700;

const reducedMotion = media("(prefers-reduced-motion: reduce)");

interface Answered {
  flame: Flame;
  zoom: Zoom;
}

/** Keeps the span that is on screen. It calls `draw` after every render, and in every frame of a glide. */
export function useCamera(answered: Answered | undefined, draw: (flame: Flame, span: Span) => void) {
  const state = useRef({
    shown: undefined as { flame: Flame; span: Span; zoom: string } | undefined,
    glide: undefined as { flame: Flame; span: Span; since: number } | undefined,
    movedAt: Number.NEGATIVE_INFINITY,
    dragged: "",
  }).current;

  /** Where the frame lies that `zoom` hangs on, if that is known yet. */
  const anchorFor = (zoom: Zoom): Span | undefined => {
    if (zoom.path.length === 0) return WHOLE;
    const isAnswered = answered && fingerprint(zoom.path) === fingerprint(answered.zoom.path);
    return isAnswered ? anchorOf(answered.zoom, answered.flame) : undefined;
  };
  const spanOf = (zoom: Zoom): Span => {
    const anchor = anchorFor(zoom);
    if (!anchor) return answered?.flame ?? WHOLE;
    return { from: across(anchor, zoom.from), to: across(anchor, zoom.to) };
  };
  const wanted = view.value.zoom;

  useLayoutEffect(() => {
    if (!answered) return;
    const zoom = fingerprint(anchorFor(wanted) ? wanted : answered.zoom);
    if (state.shown && state.shown.zoom !== zoom) {
      const glides = zoom !== state.dragged && !reducedMotion.value;
      state.glide = glides ? { ...state.shown, since: performance.now() } : undefined;
    }
    const target = spanOf(wanted);
    let request = 0;
    const frame = () => {
      const { glide } = state;
      const part = glide ? (performance.now() - glide.since) / GLIDE_MS : 1;
      const gliding = glide && part < 1;
      // On the way in, only the earlier answer has the frames at the edges.
      const flame = gliding && widthOf(glide.flame) > widthOf(answered.flame) ? glide.flame : answered.flame;
      state.shown = { flame, span: gliding ? between(glide.span, target, part * (2 - part)) : target, zoom };
      draw(flame, state.shown.span);
      if (gliding) request = requestAnimationFrame(frame);
    };
    frame();
    return () => cancelAnimationFrame(request);
  });

  function move(change: (span: Span) => Span, how: "glide" | "drag"): void {
    const present = view.peek().zoom;
    const anchor = anchorFor(present);
    if (!anchor) return;
    const before = spanOf(present);
    const span = change(before);
    if (span.from === before.from && span.to === before.to) return;
    // The core gives the whole graph for a frame that is gone, so nothing may hang on that one.
    const path = widthOf(anchor) < 1 ? present.path : [];
    const zoom = { path, from: partOf(anchor, span.from), to: partOf(anchor, span.to) };
    if (how === "drag") state.dragged = fingerprint(zoom);
    (performance.now() - state.movedAt < GESTURE_MS ? amend : go)({ view: { zoom } });
    state.movedAt = performance.now();
  }

  return { span: spanOf(wanted), move };
}
