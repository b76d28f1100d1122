// Opens the dialogs that commands ask for.

import { type DialogName, dialogRequest } from "../state/dialogs.ts";
import { openExport } from "./export/export.tsx";
import { openKeys } from "./header/keys.tsx";
import { openThreads } from "./header/threads.tsx";
import { chooseFiles } from "./start/inputs.tsx";

const OPENERS: Record<DialogName, () => void> = {
  export: openExport,
  keys: openKeys,
  threads: openThreads,
  files: () => chooseFiles("candidate"),
};

/**
 * Opens each requested dialog from now on. It does so within the key's event, not at the next render,
 * because a browser shows its file chooser only in answer to the user.
 */
export function followDialogRequests(): void {
  dialogRequest.subscribe((request) => {
    if (request) OPENERS[request.name]();
  });
}
