// The short message that says how a command went.

import { signal } from "@preact/signals";

const SHORTEST_MS = 2500;
const MS_PER_LETTER = 60;

/** The short message on screen, or the empty string. */
export const toast = signal("");
let timer: ReturnType<typeof setTimeout> | undefined;

/** Shows `text` for long enough to read it. */
export function say(text: string): void {
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => (toast.value = ""), Math.max(SHORTEST_MS, text.length * MS_PER_LETTER));
}
