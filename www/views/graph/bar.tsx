// The controls above the call graph, and the key below it.

import type { Graph } from "../../engine/index.ts";
import { selection, showsChange } from "../../state/overview.ts";
import { go, view } from "../../state/steps.ts";
import { Segments } from "../../ui/controls.tsx";
import { CYCLE_NOTE } from "../../ui/cycles.tsx";

const SCOPES = [
  { value: false, label: "Whole program", hint: "The functions where most cost is spent, parts or meets" },
  { value: true, label: "Around the selection", hint: "Its callers and callees (z, or a double click)" },
];

/** The factor by which More and Fewer change the number of functions. */
const SIZE_STEP = 1.5;
const FEWEST = 4;

/** Shows the callers and callees of the selected function, as a step that Back undoes. */
export function centreOnSelection(): void {
  const centre = selection.value?.function;
  if (centre !== view.value.centre) go({ view: { centre } });
}

/** Says which functions are drawn, and changes that. `size` is how many were asked for. */
export function GraphControls({ graph, size = 0 }: { graph: Graph | undefined; size: number | undefined }) {
  const resize = (factor: number) => go({ view: { graphSize: Math.max(FEWEST, Math.round(size * factor)) } });
  return (
    <>
      <Segments
        label="Functions shown"
        choices={SCOPES}
        value={view.value.centre !== undefined}
        onChoose={(isAround) => (isAround ? centreOnSelection() : go({ view: { centre: undefined } }))}
      />
      <span class="zoom">
        <button
          type="button"
          class="quiet"
          title="Draw fewer functions"
          disabled={size <= FEWEST}
          onClick={() => resize(1 / SIZE_STEP)}
        >
          Fewer
        </button>
        <button
          type="button"
          class="quiet"
          title="Draw more functions"
          disabled={!graph?.hasMore}
          onClick={() => resize(SIZE_STEP)}
        >
          More
        </button>
      </span>
      <span class="dim shrinks" title={graph?.leftOut}>
        {graph?.leftOut}
      </span>
    </>
  );
}

/** Says how to read `graph`. It is always one line, so that the room for the graph does not depend on it. */
export function GraphKey({ graph }: { graph: Graph | undefined }) {
  const edges = graph?.edges ?? [];
  const hasCycles = edges.some(({ cost }) => !cost) || graph?.nodes.some(({ inCycle }) => inCycle);
  const text = [
    hasCycles && CYCLE_NOTE,
    showsChange.value
      ? "Size: change of self cost. Orange ▲ more, blue ▼ less."
      : "Size: self cost. Colour: total cost.",
    edges.some(({ indirect }) => indirect) && "Dashed: through functions not drawn.",
    edges.some(({ estimated }) => estimated) && "≈ estimated.",
    edges.some(({ calls }) => calls) && "× calls.",
    graph?.nodes.some(({ subject }) => subject.inlined) && "Italic: inlined.",
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <p class="view-note one-line" title={text}>
      {text}
    </p>
  );
}
