// The size of an element, as a signal.

import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** A size in CSS pixels. */
export interface Size {
  width: number;
  height: number;
}

/** Follows the outer size of the element that `ref` holds from the first render on. It is absent until then. */
export function useSize(ref: RefObject<HTMLElement | null>): ReadonlySignal<Size | undefined> {
  const size = useSignal<Size | undefined>(undefined);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      size.value = { width: element.offsetWidth, height: element.offsetHeight };
    });
    observer.observe(element, { box: "border-box" });
    return () => observer.disconnect();
  }, []);
  return size;
}
