// Places the nodes and edges of a call graph.

import { Graph as Diagram, layout } from "@dagrejs/dagre";
import type { Graph } from "../engine/index.ts";
import { briefText } from "../ui/costs.tsx";
import type { Point } from "../ui/popup.tsx";
import { fitLabel } from "./flame/label.ts";

/** The height of a node's box, before any zoom. */
export const NODE_HEIGHT = 40;
const LETTER_WIDTH = 7.3;
const SMALL_LETTER_WIDTH = 6.2;
const LOOP_SIZE = 20;
const LONGEST_LABEL = 30;

/** A line through the first and last point, rounded at those between. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    if (!next) return `L${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

/** The route of a function's call to itself, to the right of its box. Dagre leaves room for it, but routes it elsewhere. */
function loop(box: Point & { width: number }, labelWidth: number) {
  const side = box.x + box.width / 2;
  const far = side + LOOP_SIZE;
  const top = box.y - LOOP_SIZE / 2;
  const bottom = box.y + LOOP_SIZE / 2;
  const points = [
    { x: side, y: top },
    { x: far, y: top },
    { x: far, y: bottom },
    { x: side, y: bottom },
  ];
  return { points, x: far + 6 + labelWidth / 2, y: box.y };
}

/** Gives each node of `graph` a box and each edge a path, and says how large the whole is. */
export function layOut(graph: Graph) {
  const diagram = new Diagram();
  const whole = { nodesep: 16, edgesep: 10, ranksep: 30, marginx: 16, marginy: 12, width: 0, height: 0 };
  diagram.setGraph(whole);
  const nodes = graph.nodes.map((node, index) => {
    const label = fitLabel(node.subject, LONGEST_LABEL);
    const costs = `self ${briefText(node.own)} · total ${briefText(node.total)}`;
    const width = Math.max(label.join("").length * LETTER_WIDTH, costs.length * SMALL_LETTER_WIDTH) + 16;
    const box = { x: 0, y: 0, width, height: NODE_HEIGHT };
    diagram.setNode(`${index}`, box);
    return { ...node, label, costs, box };
  });
  const routes = graph.edges.map((edge) => {
    const text = (edge.cost.comparison?.change ?? edge.cost.value).text;
    const width = text.length * SMALL_LETTER_WIDTH;
    const weight = 1 + Math.round(edge.weight * 8);
    const route = { x: 0, y: 0, points: [] as Point[], width, height: 12, labeloffset: 6, weight };
    diagram.setEdge(`${edge.caller}`, `${edge.callee}`, route);
    return { ...edge, text, route };
  });
  layout(diagram);
  const edges = routes.map((edge) => {
    const box = edge.caller === edge.callee ? nodes[edge.caller]?.box : undefined;
    const route = box ? { ...edge.route, ...loop(box, edge.route.width) } : edge.route;
    return { ...edge, route, path: curve(route.points) };
  });
  return { nodes, edges, width: whole.width, height: whole.height };
}
