// The context menu of every frame and row. Its commands act on the selection.

import { COMMANDS, type Command, keysText } from "../commands/commands.ts";
import type { Subject } from "../engine/index.ts";
import { addFilter, searchFor } from "../state/actions.ts";
import { type MenuItem, openMenu } from "../ui/menu.tsx";
import type { Point } from "../ui/popup.tsx";

function item({ label, keys, run }: Command): MenuItem {
  return { label, keys: keys[0] && keysText(keys[0]), run };
}

/** Opens the menu of the selected function, with items for its binary if that is known. */
export function openSubjectMenu({ module, name }: Subject, at: Point | undefined): void {
  const { focus, hide, drop, collapse, foldRecursion, source, assembly, copyName, copyStack, copyRows } =
    COMMANDS;
  openMenu("Function", at, [
    [focus, hide, drop, collapse, foldRecursion].map(item),
    module
      ? [
          { label: `Collapse ${module}`, run: () => addFilter("squash", { module }) },
          { label: `Hide ${module}`, run: () => addFilter("hide", { module }) },
        ]
      : [],
    [
      item(source),
      item(assembly),
      { label: "Search for this name", run: () => searchFor({ text: name, regex: false }) },
    ],
    [copyName, copyStack, copyRows].map(item),
  ]);
}
