// Which parts of the window are open.

import { signal } from "@preact/signals";
import { media } from "./preferences.ts";

/** Whether the window is so narrow that the shelf is a drawer over the view. */
export const narrow = media("(max-width: 899px)");

/** Whether the shelf is shown. */
export const shelfOpen = signal(!narrow.value);
narrow.subscribe((isNarrow) => (shelfOpen.value = !isNarrow));

/** The device pixels in one CSS pixel, which changes with the zoom and the screen. */
export const pixelRatio = signal(devicePixelRatio);

function followPixelRatio(): void {
  pixelRatio.value = devicePixelRatio;
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followPixelRatio, {
    once: true,
  });
}
followPixelRatio();

/** Which kind of code the inspector shows. */
export const codeTab = signal<"source" | "assembly">("source");

/** The height in pixels that holds all of the view on screen, if it is a list. The inspector takes the rest. */
export const viewHeight = signal<number>();
