// A function's box and a call's arrow, as SVG.

import { toneOf } from "../../ui/costs.tsx";
import { CYCLE_HINT, RECURSIVE_CALL_HINT } from "../../ui/cycles.tsx";
import { type PlacedEdge, type PlacedNode, SMALL_TYPE } from "./layout.ts";

/** The style that mixes `part` of the hot colour into the cold one. Small parts are common, so they are spread. */
const heatStyle = (part: number) => ({ "--heat": `${Math.round(100 * part ** 0.6)}%` });

function edgeHint({ cost, calls, indirect, estimated }: PlacedEdge): string {
  return [
    cost ? `Cost ${(cost.comparison?.change ?? cost.value).exact}` : RECURSIVE_CALL_HINT,
    calls && `Calls ${calls.value.exact}`,
    indirect && "Through functions that are not drawn",
    cost && estimated && "Estimated from call edges",
  ]
    .filter(Boolean)
    .join("\n");
}

interface EdgeProps {
  edge: PlacedEdge;
  /** Whether the edge is at the function under the pointer, if there is one. */
  stands: "out" | "back" | undefined;
}

/** The arrow of an edge. */
export function EdgeShape({ edge, stands }: EdgeProps) {
  const { comparison } = edge.cost ?? {};
  const tone = comparison ? toneOf(comparison.verdict) : "";
  return (
    <g
      class={`edge ${tone} ${edge.indirect ? "indirect" : ""}`}
      data-stands={stands}
      style={{ ...heatStyle(comparison ? 1 : edge.weight), "--thickness": edge.thickness }}
    >
      <path class="line" d={edge.line} />
      <path class="arrowhead" d={edge.head} />
    </g>
  );
}

/** The label of an edge. Labels are drawn after all arrows, so that no line crosses a number. */
export function EdgeLabel({ edge, stands }: EdgeProps) {
  return (
    <g class={edge.cost ? "edge-label" : "edge-label recursive"} data-stands={stands}>
      <title>{edgeHint(edge)}</title>
      <text x={edge.label.x} y={edge.label.y} font-size={SMALL_TYPE}>
        {edge.text}
      </text>
    </g>
  );
}

/** The box of a function with its name and its costs. */
export function NodeShape({ node }: { node: PlacedNode }) {
  const { box, subject, label, costs, own, total, typeSize } = node;
  const top = box.y - box.height / 2;
  // In a comparison a box has the colour of its own change, and a paler one for a change in what it calls.
  const ownTone = toneOf(own.comparison?.verdict);
  const tone = total.comparison && (ownTone === "noise" ? toneOf(total.comparison.verdict) : ownTone);
  const heat = total.comparison ? (ownTone === "noise" ? 0.15 : 1) : node.heat;
  return (
    <>
      <title>{[subject.fullName, node.inCycle && CYCLE_HINT].filter(Boolean).join("\n")}</title>
      <rect
        class={`box ${tone ?? ""}`}
        style={heatStyle(heat)}
        x={box.x - box.width / 2}
        y={top}
        width={box.width}
        height={box.height}
        rx={4}
      />
      <text
        class={subject.inlined ? "label inlined" : "label"}
        x={box.x}
        y={top + 3 + typeSize / 2}
        font-size={typeSize}
      >
        <tspan class="scopes">{label[0]}</tspan>
        {label[1]}
      </text>
      <text x={box.x} y={top + box.height - 4 - SMALL_TYPE / 2} font-size={SMALL_TYPE}>
        {costs}
      </text>
    </>
  );
}
