// Copying names, stacks and rows.

import { type CopyQuery, engine, type RowKey } from "../engine/index.ts";
import { functionAlone, viewControls } from "./actions.ts";
import { plainMessageOf } from "./ask.ts";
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

/** What to copy. `what` ends the sentence "Copied ...". */
interface Copy {
  what: string;
  text: string;
}

/**
 * Starts to write `coming` to the clipboard, and says whether that worked. WebKit allows this only within the
 * click or the key press, which is over before the core answers. So the clipboard is handed the promise.
 */
async function write(coming: Promise<Copy | undefined>): Promise<boolean> {
  const blob = coming.then((copy) =>
    copy ? new Blob([copy.text], { type: "text/plain" }) : Promise.reject(),
  );
  // A browser that refuses the write never looks at the promise.
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return false;
  }
}

/** Copies what is `coming`, unless that is nothing, and says how it went. Call this before awaiting anything. */
async function copyWhenReady(coming: Promise<Copy | undefined>): Promise<void> {
  const written = write(coming);
  try {
    const copy = await coming;
    if (!copy) return;
    say(
      (await written) || copyByCommand(copy.text)
        ? `Copied ${copy.what}`
        : "The browser did not allow copying",
    );
  } catch (error) {
    say(plainMessageOf(error).what);
  }
}

/** Copies `text` to the clipboard, and says how it went. `what` ends the sentence "Copied ...". */
export function copy(what: string, text: string | Promise<string>): void {
  void copyWhenReady(Promise.resolve(text).then((text) => ({ what, text })));
}

async function selectedName(kind: "full" | "mangled"): Promise<Copy | undefined> {
  if (!selection.value) return undefined;
  const { wholeName, mangledName } = await engine.inspect(options.value, selection.value.function);
  return { what: "the name", text: (kind === "mangled" && mangledName) || wholeName };
}

/** Copies the selected function's name. One that has no mangled name gives its full name. */
export function copyName(kind: "full" | "mangled"): void {
  void copyWhenReady(selectedName(kind));
}

async function nameOfRow(row: RowKey | undefined): Promise<Copy | undefined> {
  const text = row && groupNameOf(row);
  return row && text !== undefined
    ? { what: "file" in row ? "the path" : "the name", text }
    : selectedName("full");
}

/** Copies the path or the name of a row's file or binary. Any other row gives the selected function's name. */
export function copyRowName(row: RowKey | Promise<RowKey | undefined>): void {
  void copyWhenReady(Promise.resolve(row).then(nameOfRow));
}

/** Copies the selection's stack as text. */
export function copyStack(): void {
  if (selection.value) copy("the stack", engine.stackText(options.value, selection.value));
}

async function markedRows(): Promise<Copy | undefined> {
  const selected = selection.value;
  const query: CopyQuery | undefined =
    (await viewControls.value.rowsToCopy?.()) ??
    (selected && { selection: functionAlone(selected.function) });
  if (!query) return undefined;
  const count = "functions" in query ? query.functions.window.length : 1;
  return { what: count > 1 ? `${count} rows` : "the row", text: await engine.copyRows(options.value, query) };
}

/** Copies the marked rows as Markdown, or else the row of the selected function. */
export function copyRows(): void {
  void copyWhenReady(markedRows());
}
