// The core states a fact and what would help. The page words the step that the reader can take.

import type { Advice, Need } from "../engine/index.ts";
import { isReport } from "../state/overview.ts";

function stepFor(need: Need | undefined): string | undefined {
  // The reader of a report has none of the files that it was made from.
  if (isReport.value && need !== "format") return undefined;
  if (need === undefined || need === "functionName" || need === "sourcesOnly") return undefined;
  if (need === "kernelSymbols") return "Drop a copy of /proc/kallsyms, made as root on that machine.";
  if (need === "processor") return "Take that one out with `lipo -thin`, and drop it.";
  if (need === "format") return "Use “Open as” to choose one.";
  if ("binary" in need) return `Drop ${need.binary.name}.`;
  if ("debugFile" in need) return `Drop the debug file of ${need.debugFile.name}.`;
  return need.source.baseline ? `Drop the baseline's ${need.source.name}.` : `Drop ${need.source.name}.`;
}

/** Gives the text of `advice`, followed by the step that meets its need. */
export function adviceText({ text, need }: Advice): string {
  return [text, stepFor(need)].filter(Boolean).join(" ");
}
