import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "./popup.tsx";

const GAP = 14;

interface TooltipProps {
  pointer: ReadonlySignal<Point>;
  children: ComponentChildren;
}

/** What can move a picture under a pointer that stays still. */
const MOVING_EVENTS = ["wheel", "keydown", "popstate"];

/** A box that follows the pointer inside the window. When what is under it may have moved, it waits for the pointer. */
export function Tooltip({ pointer, children }: TooltipProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { x, y } = pointer.value;
  const staleAt = useSignal<Point | undefined>(undefined);
  useLayoutEffect(() => {
    const stop = new AbortController();
    for (const type of MOVING_EVENTS)
      addEventListener(type, () => (staleAt.value = pointer.peek()), {
        capture: true,
        passive: true,
        signal: stop.signal,
      });
    return () => stop.abort();
  }, []);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const top = y + GAP + box.offsetHeight > innerHeight ? y - GAP - box.offsetHeight : y + GAP;
    box.style.translate = `${Math.max(0, Math.min(x + GAP, innerWidth - box.offsetWidth - GAP))}px ${top}px`;
  });
  if (staleAt.value?.x === x && staleAt.value.y === y) return null;
  return (
    <div ref={ref} class="tooltip" aria-hidden="true">
      {children}
    </div>
  );
}
