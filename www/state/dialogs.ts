// Lets a command ask for a dialog without knowing the component that draws it.

import { signal } from "@preact/signals";

/** The dialogs that a key opens. `files` is the browser's own file chooser. */
export type DialogName = "export" | "keys" | "threads" | "files";

/** The latest request for a dialog. Each is a new object, so asking for the same dialog again is a change. */
export const dialogRequest = signal<{ name: DialogName }>();

/** Asks the panels to open the dialog `name`. */
export function requestDialog(name: DialogName): void {
  dialogRequest.value = { name };
}
