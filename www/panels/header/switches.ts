// The switches of the options that apply to every frame.

import type { AnalysisOptions } from "../../engine/index.ts";
import { addFilter, changeOptions } from "../../state/actions.ts";
import { summary } from "../../state/overview.ts";
import { options } from "../../state/steps.ts";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";

/** The text of the chip that shows while each switch is on. */
export const SWITCH_CHIPS = {
  hideSystemCode: "system code hidden",
  hideInlined: "inlined frames hidden",
  hideIdleThreads: "idle threads left out",
  mergeInstantiations: "instantiations merged",
  literal: "paired by exact name",
} satisfies Partial<Record<keyof AnalysisOptions, string>>;

/** The name of an option that is on or off, and has a chip. */
export type Switch = keyof typeof SWITCH_CHIPS;

/** Opens the Frames menu under the button that was clicked. */
export function openSwitches(event: MouseEvent): void {
  const item = (label: string, name: Switch | "fullNames", inverse = false) => ({
    label,
    checked: options.value[name] !== inverse,
    run: () => changeOptions({ [name]: !options.value[name] }),
  });
  openMenu("Frames", below(event.currentTarget), [
    [
      item("Hide system code", "hideSystemCode"),
      (summary.value?.hasInlined || options.value.hideInlined) && item("Inlined frames", "hideInlined", true),
      item("Merge instantiations", "mergeInstantiations"),
      summary.value?.comparing && item("Pair by exact name", "literal"),
    ],
    [item("Full names", "fullNames")],
    [{ label: "Fold all recursion", run: () => addFilter("foldRecursion", { pattern: "" }) }],
  ]);
}
