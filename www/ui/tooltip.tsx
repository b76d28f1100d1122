import type { ReadonlySignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "./popup.tsx";

const GAP = 14;

interface TooltipProps {
  pointer: ReadonlySignal<Point>;
  children: ComponentChildren;
}

/** A box that follows the pointer, and stays inside the window. */
export function Tooltip({ pointer, children }: TooltipProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { x, y } = pointer.value;
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const top = y + GAP + box.offsetHeight > innerHeight ? y - GAP - box.offsetHeight : y + GAP;
    box.style.translate = `${Math.max(0, Math.min(x + GAP, innerWidth - box.offsetWidth - GAP))}px ${top}px`;
  });
  return (
    <div ref={ref} class="tooltip" aria-hidden="true">
      {children}
    </div>
  );
}
