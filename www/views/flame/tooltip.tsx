import { type ReadonlySignal, useComputed } from "@preact/signals";
import { engine, type FlameFrame, type NodeKey, type ThinBlock, type Trunk } from "../../engine/index.ts";
import { useAsk } from "../../state/ask.ts";
import { options, view } from "../../state/steps.ts";
import { counted } from "../../ui/controls.tsx";
import { LabelledCost } from "../../ui/costs.tsx";
import { Tag, Whereabouts } from "../../ui/name.tsx";
import type { Point } from "../../ui/popup.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";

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

interface FrameTooltipProps {
  frame: ReadonlySignal<FlameFrame | undefined>;
  pointer: ReadonlySignal<Point>;
}

/** The name and costs of the frame under the pointer. In a chart, the costs are those of all its calls. */
export function FrameTooltip({ frame, pointer }: FrameTooltipProps) {
  const details = useNodeDetails(useComputed(() => frame.value?.node));
  const duration = frame.value?.duration;
  const trunk = frame.value?.trunk;
  if (!details) return null;
  if (trunk) {
    return (
      <Tooltip pointer={pointer}>
        <TrunkCalls trunk={trunk} />
        <LabelledCost label="Total" cost={details.total} />
        <div class="dim">Click to unfold.</div>
      </Tooltip>
    );
  }
  return (
    <Tooltip pointer={pointer}>
      <div class="full-name">
        {details.subject.fullName}
        {details.subject.inlined && <Tag>inlined</Tag>}
      </div>
      <div class="figures">
        {duration && (
          <span>
            <span class="dim">Here</span> {duration}
          </span>
        )}
        <LabelledCost label="Total" cost={details.total} />
        <LabelledCost label="Self" cost={details.own} />
      </div>
      <Whereabouts subject={details.subject} />
    </Tooltip>
  );
}

function TrunkCalls({ trunk: { calls, names } }: { trunk: Trunk }) {
  return (
    <div>
      {calls > names.length && <div class="dim">{counted(calls - names.length, "frame")}, and then</div>}
      {names.map((name, index) => (
        <div key={index} class="full-name">
          {name}
        </div>
      ))}
    </div>
  );
}

interface BlockTooltipProps {
  block: ReadonlySignal<ThinBlock | undefined>;
  pointer: ReadonlySignal<Point>;
}

/** The number and the cost of the thin frames under the pointer. */
export function BlockTooltip({ block: { value: block }, pointer }: BlockTooltipProps) {
  if (!block) return null;
  return (
    <Tooltip pointer={pointer}>
      <div>{block.text}</div>
      {block.total && <LabelledCost label="Total" cost={block.total} />}
      <div class="dim">Double-click to zoom in.</div>
    </Tooltip>
  );
}

/** Text that has screen readers say the selected frame aloud, since a canvas has none. */
export function Announcement({ node }: { node: ReadonlySignal<NodeKey | undefined> }) {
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
