import type { Side } from "../engine/index.ts";

/** Both sides, in the order in which the page shows them. */
export const SIDES: Side[] = ["baseline", "candidate"];

/** What the page calls each side. */
export const SIDE_NAMES: Record<Side, string> = { baseline: "Baseline", candidate: "Candidate" };

export function otherSide(side: Side): Side {
  return side === "baseline" ? "candidate" : "baseline";
}
