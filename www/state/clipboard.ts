// Copying names, stacks and rows.

import { type CopyQuery, engine, type RowKey } from "../engine/index.ts";
import { functionAlone, viewControls } from "./actions.ts";
import { messageOf } from "./ask.ts";
import { selection } from "./overview.ts";
import { groupNameOf } from "./rows.ts";
import { options } from "./steps.ts";
import { say } from "./toast.ts";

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

/** Copies the path or the name of a row's file or binary. Any other row gives the selected function's name. */
export function copyRowName(row: RowKey | undefined): void {
  const name = row && groupNameOf(row);
  if (row && name !== undefined) void copy("file" in row ? "the path" : "the name", name);
  else copyName("full");
}

/** Copies the selection's stack as text. */
export function copyStack(): void {
  if (selection.value) void copy("the stack", engine.stackText(options.value, selection.value));
}

function rowCountOf(query: CopyQuery): number {
  return "functions" in query ? query.functions.window.length : 1;
}

/** Copies the marked rows as Markdown, or else the row of the selected function. */
export async function copyRows(): Promise<void> {
  const selected = selection.value;
  const query =
    (await viewControls.value.rowsToCopy?.()) ??
    (selected && { selection: functionAlone(selected.function) });
  if (!query) return;
  const count = rowCountOf(query);
  await copy(count > 1 ? `${count} rows` : "the row", engine.copyRows(options.value, query));
}
