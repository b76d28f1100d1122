// Moves the span on screen at once, with the frames at hand, while the core works out the finer ones.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Flame, Zoom } from "../../engine/index.ts";
import { fingerprint } from "../../state/ask.ts";
import { media } from "../../state/preferences.ts";
import { amend, go, view } from "../../state/steps.ts";
import { across, anchorOf, between, partOf, type Span, widthOf } from "./viewport.ts";

const GLIDE_MS = 120;

/** Movements closer together than this are one step of the history. */
const GESTURE_MS = 700;

const reducedMotion = media("(prefers-reduced-motion: reduce)");

interface Answered {
  flame: Flame;
  zoom: Zoom;
}

/** `draw` is called after every render, and in every frame of a glide. */
export function useCamera(answered: Answered | undefined, draw: (flame: Flame, span: Span) => void) {
  const state = useRef({
    shown: undefined as { flame: Flame; span: Span; zoom: string } | undefined,
    glide: undefined as { flame: Flame; span: Span; since: number } | undefined,
    movedAt: Number.NEGATIVE_INFINITY,
    dragged: "",
  }).current;

  const anchor = answered && anchorOf(answered.zoom, answered.flame);
  const anchored = (zoom: Zoom) => anchor && fingerprint(zoom.path) === fingerprint(answered?.zoom.path);
  const spanOf = (zoom: Zoom): Span =>
    anchor && anchored(zoom)
      ? { from: across(anchor, zoom.from), to: across(anchor, zoom.to) }
      : { from: answered?.flame.from ?? 0, to: answered?.flame.to ?? 1 };
  const wanted = view.value.zoom;

  useLayoutEffect(() => {
    if (!answered) return;
    const zoom = fingerprint(anchored(wanted) ? wanted : answered.zoom);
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
    if (!anchor || !anchored(present)) return;
    const before = spanOf(present);
    const span = change(before);
    if (span.from === before.from && span.to === before.to) return;
    const zoom = { path: present.path, from: partOf(anchor, span.from), to: partOf(anchor, span.to) };
    if (how === "drag") state.dragged = fingerprint(zoom);
    (performance.now() - state.movedAt < GESTURE_MS ? amend : go)({ view: { zoom } });
    state.movedAt = performance.now();
  }

  return { span: spanOf(wanted), move };
}
