// Places the nodes and edges of a call graph.

import { Graph as Diagram, layout } from "@dagrejs/dagre";
import type { CostCell, Graph, GraphEdge, GraphNode } from "../../engine/index.ts";
import { briefText } from "../../ui/costs.tsx";
import { AT_LEAST } from "../../ui/cycles.tsx";
import type { Point } from "../../ui/popup.tsx";
import type { Size } from "../../ui/size.ts";
import { fitLabel } from "../flame/label.ts";
import { type Box, LOOP_ROOM, loopRoute, routeBetween } from "./routes.ts";

/** The sizes of type, before any zoom. A name grows with its function's self cost. */
export const SMALL_TYPE = 12;
const SMALLEST_NAME = 13;
const LARGEST_NAME = 21;

/** The width of a letter, as a part of the size of its type. */
const NAME_LETTER = 0.61;
const SMALL_LETTER = 0.56;

/** The ways to lay a graph out: its direction, the gaps between boxes, and the letters of a name. */
const STYLES = {
  downward: { rankdir: "TB", nodesep: 18, ranksep: 16, letters: 34 },
  roomy: { rankdir: "TB", nodesep: 24, ranksep: 44, letters: 34 },
  sideways: { rankdir: "LR", nodesep: 10, ranksep: 24, letters: 24 },
} as const;

type Style = (typeof STYLES)[keyof typeof STYLES];

/** A graph that could be this much larger has room for longer arrows. */
const ROOMY = 1.3;

/** Callers stand above their callees, unless left of them the graph can be this much larger. */
const SIDEWAYS_GAIN = 1.15;

/** A graph with all its places. */
export type Layout = ReturnType<typeof layOutIn>;
export type PlacedNode = Layout["nodes"][number];
export type PlacedEdge = Layout["edges"][number];

/** How large `cost` is for drawing: its share, or in a comparison that of its change. */
function sizeOf({ value, comparison }: CostCell): number {
  return Math.abs((comparison?.change ?? value).share);
}

/** Gives each of `costs` its size relative to the largest, from 0 to 1. */
function relativeTo(costs: CostCell[]): (cost: CostCell) => number {
  const largest = Math.max(Number.MIN_VALUE, ...costs.map(sizeOf));
  return (cost) => sizeOf(cost) / largest;
}

function costsText({ own, total, inCycle }: GraphNode): string {
  const totalText = `total ${inCycle && !total.comparison ? AT_LEAST : ""}${briefText(total)}`;
  if (briefText(own) === "0") return totalText;
  return totalText === `total ${briefText(own)}`
    ? `self ${briefText(own)}`
    : `self ${briefText(own)} · ${totalText}`;
}

/** An edge's label: its cost, and how many calls it stands for. */
function edgeText({ cost, calls, estimated, caller, callee }: GraphEdge): string {
  const amount = cost && (cost.comparison?.change ?? cost.value).text;
  const costText = amount && estimated ? `≈ ${amount}` : amount;
  const counts = calls?.comparison?.change.text
    ? [calls.comparison.base, calls.value]
    : calls && [calls.value];
  const callsText = counts && `${counts.map(({ text }) => text || 0).join(" → ")}×`;
  const kind = caller === callee ? "recursive" : "cycle";
  return [cost ? costText : kind, callsText].filter(Boolean).join(" · ");
}

/** The label of a node in about `letters`, or in more if that would not tell it from the other `nodes`. */
function labelOf({ subject }: GraphNode, nodes: GraphNode[], letters: number): [scope: string, name: string] {
  const label = fitLabel(subject, letters);
  const isLike = (other: GraphNode) =>
    other.subject !== subject && fitLabel(other.subject, letters).join("") === label.join("");
  return nodes.some(isLike) ? fitLabel(subject, 2 * letters) : label;
}

function layOutIn(graph: Graph, { letters, rankdir, ...gaps }: Style) {
  const diagram = new Diagram();
  const whole = { rankdir, ...gaps, edgesep: 10, marginx: 12, marginy: 8, width: 0, height: 0 };
  diagram.setGraph(whole);

  const ownPart = relativeTo(graph.nodes.map((node) => node.own));
  const totalPart = relativeTo(graph.nodes.map((node) => node.total));
  const labelled = graph.edges.map((edge) => {
    const text = edgeText(edge);
    const width = text.length * SMALL_TYPE * SMALL_LETTER;
    return { ...edge, text, label: { x: 0, y: 0, width, height: SMALL_TYPE } };
  });

  const nodes = graph.nodes.map((node, index) => {
    const label = labelOf(node, graph.nodes, letters);
    const costs = costsText(node);
    const typeSize = SMALLEST_NAME + (LARGEST_NAME - SMALLEST_NAME) * Math.sqrt(ownPart(node.own));
    const nameWidth = label.join("").length * typeSize * NAME_LETTER;
    const width = Math.max(nameWidth, costs.length * SMALL_TYPE * SMALL_LETTER) + 14;
    const height = typeSize + SMALL_TYPE + 11;
    // A call to itself is drawn to the right of the box, in room that dagre takes for a part of the node.
    const loop = labelled.find((edge) => edge.caller === index && edge.callee === index);
    const place = { x: 0, y: 0, width: width + (loop ? LOOP_ROOM + loop.label.width : 0), height };
    return { ...node, label, costs, typeSize, heat: totalPart(node.total), place, width, height };
  });
  // Dagre breaks a cycle where a search from the first nodes closes it, and the outer functions have higher totals.
  const outerFirst = [...nodes.entries()].sort(([, a], [, b]) => b.total.value.share - a.total.value.share);
  for (const [index, { place }] of outerFirst) diagram.setNode(`n${index}`, place);
  const routed = labelled.map((edge) => {
    const weight = 1 + Math.round(edge.weight * 8);
    const route = { ...edge.label, points: [] as Point[], labeloffset: 6, weight };
    if (edge.caller !== edge.callee) diagram.setEdge(`n${edge.caller}`, `n${edge.callee}`, route);
    return { ...edge, route };
  });
  layout(diagram);

  const placed = nodes.map(({ place, width, height, ...node }) => {
    const box: Box = { x: place.x - (place.width - width) / 2, y: place.y, width, height };
    return { ...node, box };
  });
  const edges = routed.flatMap(({ route, ...edge }) => {
    const from = placed[edge.caller]?.box;
    const to = placed[edge.callee]?.box;
    if (!from || !to) return [];
    const thickness = 1.2 + 3.8 * edge.weight;
    if (from !== to) {
      const shape = routeBetween(
        from,
        to,
        route.points.slice(1, -1),
        rankdir === "TB" ? "y" : "x",
        thickness,
      );
      return [{ ...edge, ...shape, thickness, label: { x: route.x, y: route.y } }];
    }
    const label = { x: from.x + from.width / 2 + LOOP_ROOM + route.width / 2, y: from.y };
    return [{ ...edge, ...loopRoute(from, thickness), thickness, label }];
  });
  return { nodes: placed, edges, width: Math.max(1, whole.width), height: Math.max(1, whole.height) };
}

/** The scale at which `drawing` fills `room`. */
export function scaleToFill(drawing: Size, room: Size): number {
  return Math.min(room.width / drawing.width, room.height / drawing.height);
}

/** Gives each node of `graph` a box and each edge a path, in the direction that suits `room`. */
export function layOut(graph: Graph, room: Size): Layout {
  if (graph.nodes.length === 0) return { nodes: [], edges: [], width: 1, height: 1 };
  const downward = layOutIn(graph, STYLES.downward);
  const scale = scaleToFill(downward, room);
  if (scale >= ROOMY) return layOutIn(graph, STYLES.roomy);
  if (scale * SIDEWAYS_GAIN >= 1) return downward;
  const sideways = layOutIn(graph, STYLES.sideways);
  return scaleToFill(sideways, room) > scale * SIDEWAYS_GAIN ? sideways : downward;
}
