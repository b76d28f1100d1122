// What a thread was doing at one place on the timeline: on hover, and as a selection.

import { type ReadonlySignal, useComputed } from "@preact/signals";
import { engine, type MomentQuery } from "../../engine/index.ts";
import { select, selecting } from "../../state/actions.ts";
import { useAsk } from "../../state/ask.ts";
import { optionsAtAnyTime, tab } from "../../state/overview.ts";
import { go, WHOLE } from "../../state/steps.ts";
import { counted } from "../../ui/controls.tsx";
import type { Point } from "../../ui/popup.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";

/** A place on the screen, with the row and the time that lie there. */
export interface Spot extends Point {
  query: MomentQuery;
}

/**
 * Selects the stack at a moment. A wait has cost only in its own metric, so that is shown. On a heap, the range
 * becomes that of the snapshot.
 */
export async function selectMoment(query: MomentQuery): Promise<void> {
  // The query fails only when the files have just changed, and new rows are then on their way.
  const moment = await engine.moment(optionsAtAnyTime.value, query).catch(() => undefined);
  if (moment?.range) {
    return go({
      options: { metric: moment.metric, time: moment.range },
      view: { tab: tab.value, zoom: WHOLE },
    });
  }
  if (!moment?.selection) return;
  if (!moment.metric) return select(moment.selection);
  go({
    options: { metric: moment.metric },
    view: { tab: tab.value, zoom: WHOLE, ...selecting(moment.selection) },
  });
}

/** The time and the stack under the pointer, innermost frame first. */
export function MomentTooltip({ spot }: { spot: ReadonlySignal<Spot | undefined> }) {
  const answer = useAsk(
    "later",
    () => spot.value && { options: optionsAtAnyTime.value, query: spot.value.query },
    (asked) => engine.moment(asked.options, asked.query),
  );
  const pointer = useComputed(() => spot.value ?? { x: 0, y: 0 });
  const moment = answer.problem.value ? undefined : answer.latest.value?.value;
  if (!moment || !spot.value) return null;
  return (
    <Tooltip pointer={pointer}>
      <div class="figures">
        <strong>{[moment.size, moment.time].filter(Boolean).join(" ")}</strong>
        <bdi class="dim">{moment.size ? moment.remark : moment.thread || "no sample"}</bdi>
        {moment.wait && <span>{moment.wait}</span>}
      </div>
      <div class="moment-stack">
        {moment.stack.map((name, depth) => (
          <bdi key={depth} class="shrinks">
            {name}
          </bdi>
        ))}
        {moment.moreFrames > 0 && <span>{counted(moment.moreFrames, "more frame")}</span>}
      </div>
    </Tooltip>
  );
}
