import type { Side } from "../engine/index.ts";

export const SIDES: Side[] = ["baseline", "candidate"];

export const SIDE_NAMES: Record<Side, string> = { baseline: "Baseline", candidate: "Candidate" };

export function otherSide(side: Side): Side {
  return side === "baseline" ? "candidate" : "baseline";
}
