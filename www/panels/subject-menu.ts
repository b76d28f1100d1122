// The context menu of every frame and row. Opening it has selected that frame or row.

import { COMMANDS, type Command, keysText } from "../commands/commands.ts";
import type { Action, FunctionKey, RowKey, Subject } from "../engine/index.ts";
import { addFilter, searchFor } from "../state/actions.ts";
import { copyRowName } from "../state/clipboard.ts";
import { groupNameOf, nounOf, whyNoFilter } from "../state/rows.ts";
import { type MenuItem, openMenu } from "../ui/menu.tsx";
import type { Point } from "../ui/popup.tsx";

function item({ label, keys, run }: Command): MenuItem {
  return { label, keys: keys[0] && keysText(keys[0]), run };
}

function filterItems(row: RowKey): MenuItem[] {
  const noun = nounOf(row);
  const its = "unnamed" in row ? "their" : "its";
  const filter = (action: Exclude<Action, "squash">, label: string): MenuItem => ({
    ...item(COMMANDS[action]),
    label,
    disabled: whyNoFilter(action, row),
    run: () => addFilter(action, { row }),
  });
  return [
    filter("focus", `Focus on ${noun}`),
    filter("hide", `Hide: give ${its} cost to the caller`),
    filter("drop", `Drop ${its} stacks`),
    filter("collapse", `Collapse ${its} callees`),
    ...(noun === "function" ? [filter("foldRecursion", COMMANDS.foldRecursion.label)] : []),
  ];
}

function binaryItems(row: RowKey, module: string): MenuItem[] {
  if (!module) return [];
  const target = { row: "binary" in row ? row : { binary: module } };
  const collapse = { label: `Collapse ${module}`, run: () => addFilter("squash", target) };
  const hide = { label: `Hide ${module}`, run: () => addFilter("hide", target) };
  return "binary" in row ? [collapse] : [collapse, hide];
}

/** Opens the menu of `row`, with items for its binary if that is known. A frame's row is its function. */
export function openSubjectMenu(
  { key, module, name }: Subject,
  at: Point | undefined,
  row: RowKey = { function: key },
): void {
  const noun = nounOf(row);
  const isSearchable = !("line" in row || "unnamed" in row);
  // A very long name comes cut, with a mark at its end.
  const text = name.replace(/…$/, "");
  openMenu(noun.charAt(0).toUpperCase() + noun.slice(1), at, [
    filterItems(row),
    binaryItems(row, module),
    [
      item(COMMANDS.source),
      item(COMMANDS.assembly),
      isSearchable && { label: "Search for this name", run: () => searchFor({ text, regex: false }) },
    ],
    [
      {
        ...item(COMMANDS.copyName),
        label: "file" in row ? "Copy path" : COMMANDS.copyName.label,
        run: () => copyRowName(row),
      },
      groupNameOf(row) === undefined && item(COMMANDS.copyStack),
      item(COMMANDS.copyRows),
    ],
  ]);
}

/** Opens the menu of a branch or a range. Its filters take the function `key`, where one is known. */
export function openBranchMenu(key: FunctionKey | undefined, at: Point | undefined): void {
  openMenu("Branch", at, [
    key ? filterItems({ function: key }) : [],
    key ? [item(COMMANDS.assembly)] : [],
    [item(COMMANDS.copyRows)],
  ]);
}
