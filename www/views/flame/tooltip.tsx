import type { ReadonlySignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { engine, type NodeKey } from "../../engine/index.ts";
import { useAsk } from "../../state/ask.ts";
import { options, view } from "../../state/steps.ts";
import { LabelledCost } from "../../ui/costs.tsx";
import { Tag, Whereabouts } from "../../ui/name.tsx";
import type { Point } from "../../ui/popup.tsx";

const GAP = 14;

/** Asks for the details of a frame, for as long as `node` names one. */
export function useNodeDetails(node: ReadonlySignal<NodeKey | undefined>) {
  const answer = useAsk(
    "later",
    () =>
      node.value === undefined
        ? undefined
        : { options: options.value, node: node.value, inverted: view.value.inverted },
    ({ options, ...query }) => engine.node(options, query),
  );
  return answer.problem.value ? undefined : answer.latest.value?.value;
}

interface TooltipProps {
  node: ReadonlySignal<NodeKey | undefined>;
  pointer: ReadonlySignal<Point>;
}

/** The name and costs of the frame under the pointer, kept inside the window. */
export function Tooltip({ node, pointer }: TooltipProps) {
  const details = useNodeDetails(node);
  const ref = useRef<HTMLDivElement>(null);
  const { x, y } = pointer.value;
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const top = y + GAP + box.offsetHeight > innerHeight ? y - GAP - box.offsetHeight : y + GAP;
    box.style.translate = `${Math.max(0, Math.min(x + GAP, innerWidth - box.offsetWidth - GAP))}px ${top}px`;
  });
  if (!details) return null;
  return (
    <div ref={ref} class="tooltip" aria-hidden="true">
      <div class="full-name">
        {details.subject.fullName}
        {details.subject.inlined && <Tag>inlined</Tag>}
      </div>
      <div class="figures">
        <LabelledCost label="Total" cost={details.total} />
        <LabelledCost label="Self" cost={details.own} />
      </div>
      <Whereabouts subject={details.subject} />
    </div>
  );
}

/** Text that has screen readers say the selected frame aloud, since a canvas has none. */
export function Announcement({ node }: Pick<TooltipProps, "node">) {
  const details = useNodeDetails(node);
  const row = details?.selection.row;
  const depth = row && "path" in row ? row.path.functions.length : 0;
  return (
    <div class="unseen" aria-live="polite">
      {details && (
        <>
          {details.subject.scope}
          {details.subject.name}, depth {depth}, <LabelledCost label="total" cost={details.total} />
        </>
      )}
    </div>
  );
}
