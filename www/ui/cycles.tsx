// What every view says of recursion in a profile that has calls and no stacks.

import { Tag } from "./name.tsx";

/** What stands before a total that is a lower bound. */
export const AT_LEAST = "≥ ";

/** What stands before a total that comes from estimated stacks. */
export const ABOUT = "≈ ";

/** What stands before a total. It is empty if that is exact. */
export type Doubt = typeof AT_LEAST | typeof ABOUT | "";

/** The mark of a function's total. */
export function doubtOf(isInCycle: boolean, isEstimated: boolean): Doubt {
  if (isEstimated) return ABOUT;
  return isInCycle ? AT_LEAST : "";
}

/** The explanation that stands under a view with cycles in it. */
export const CYCLE_NOTE =
  "The profile counts a recursive call's cost again at every turn, so it is not shown; ≥ marks a total that may be higher.";

export const CYCLE_HINT =
  "This function calls itself through others. The profile cannot tell on which paths those calls lie.";

export const RECURSIVE_CALL_HINT =
  "These calls lead back to their caller. The profile counts their cost again at every turn, so it is not shown.";

/** The word beside a function that lies in a cycle of calls. */
export function CycleTag() {
  return <Tag title={CYCLE_HINT}>cycle</Tag>;
}
