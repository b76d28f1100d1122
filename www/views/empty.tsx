// What a view says when no cost is left to draw.

import { changeOptions } from "../state/actions.ts";
import { contexts, summary } from "../state/overview.ts";
import { ALL_THREADS, FIRST_STEP, options } from "../state/steps.ts";
import { Placeholder } from "../ui/message.tsx";

const LIST = new Intl.ListFormat("en-GB");

function areChosenThreadsIdle(): boolean {
  const { threads, hideIdleThreads } = options.value;
  const all = contexts.value?.groups.flatMap((group) => group.threads) ?? [];
  const chosen = all.filter(({ label }) => threads.length === 0 || threads.includes(label));
  return hideIdleThreads && chosen.length > 0 && chosen.every(({ idle }) => idle);
}

/** The options in force that can leave cost out, in words. */
function restrictions(): string[] {
  const { threads, threadPattern, hideIdleThreads, labels, time, filters } = options.value;
  const chips = summary.value?.chips ?? [];
  const removing = chips.filter((_, index) => ["focus", "drop"].includes(filters[index]?.action ?? ""));
  return [
    ...(threads.length > 0 || threadPattern || hideIdleThreads ? ["the choice of threads"] : []),
    ...(labels.length > 0 ? ["the choice of labels"] : []),
    ...(time ? ["the range of time"] : []),
    ...removing.map((chip) => `“${chip}”`),
  ];
}

/** Stands in place of a view that has no cost. It says why, and offers the way out. */
export function NothingLeft() {
  const causes = restrictions();
  if (causes.length === 0) return <Placeholder>Nothing was recorded in {summary.value?.metric}.</Placeholder>;
  const { filters, time, baseTime } = FIRST_STEP.options;
  return (
    <Placeholder>
      {areChosenThreadsIdle()
        ? "The chosen threads are all idle, and idle threads are left out."
        : `No cost is left after ${LIST.format(causes)}.`}
      <button type="button" onClick={() => changeOptions({ ...ALL_THREADS, filters, time, baseTime })}>
        Show everything
      </button>
    </Placeholder>
  );
}
