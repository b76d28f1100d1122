// Copying, and the short message that says how it went.

import { signal } from "@preact/signals";
import { engine } from "../engine/index.ts";
import { viewControls } from "./actions.ts";
import { messageOf } from "./ask.ts";
import { selection } from "./overview.ts";
import { options } from "./steps.ts";

const TOAST_MS = 2500;

/** The short message on screen, or the empty string. */
export const toast = signal("");
let toastTimer: ReturnType<typeof setTimeout> | undefined;

function say(text: string): void {
  toast.value = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.value = ""), TOAST_MS);
}

/** Copies without `navigator.clipboard`, which a page served over plain HTTP lacks. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

/** Copies `source` to the clipboard, and says how it went. `what` ends the sentence "Copied ...". */
export async function copy(what: string, source: string | Promise<string>): Promise<void> {
  try {
    const text = await source;
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    say(copied || copyByCommand(text) ? `Copied ${what}` : "The browser did not allow copying");
  } catch (error) {
    say(messageOf(error).what);
  }
}

/** Copies the selected function's name. One that has no mangled name gives its full name. */
export function copyName(kind: "full" | "mangled"): void {
  if (!selection.value) return;
  const name = engine
    .inspect(options.value, selection.value.function)
    .then(({ wholeName, mangledName }) => (kind === "mangled" && mangledName) || wholeName);
  void copy("the name", name);
}

/** Copies the selection's stack as text. */
export function copyStack(): void {
  if (selection.value) void copy("the stack", engine.stackText(options.value, selection.value));
}

/** Copies the marked rows as Markdown, or the selected function's row if none is marked. */
export async function copyRows(): Promise<void> {
  if (!selection.value) return;
  const marked = (await viewControls.value.markedRows?.()) ?? [];
  const keys = marked.length > 0 ? marked : [selection.value.function];
  await copy(keys.length > 1 ? `${keys.length} rows` : "the row", engine.markdownRows(options.value, keys));
}
