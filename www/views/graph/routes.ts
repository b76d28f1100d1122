// The curve and the arrowhead of an edge.

import type { Point } from "../../ui/popup.tsx";
import type { Size } from "../../ui/size.ts";

/** A node's rectangle, by its middle. */
export type Box = Point & Size;

/** The room beside a box that its call to itself takes, without the label. */
export const LOOP_ROOM = 26;

/** An edge meets a box no nearer to its corners than this. */
const CORNER = 8;

type Axis = "x" | "y";

/** An edge as two SVG paths. The line ends where the head starts, and the head's tip touches the callee. */
interface Route {
  line: string;
  head: string;
}

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const moved = (point: Point, axis: Axis, by: number): Point => ({ ...point, [axis]: point[axis] + by });
const crossing = (axis: Axis): Axis => (axis === "x" ? "y" : "x");

/** A head whose `tip` points along `axis`, forward if `sign` is 1. `base` is where its line must end. */
function arrowhead(tip: Point, axis: Axis, sign: number, thickness: number) {
  const base = moved(tip, axis, -sign * (5 + thickness * 0.8));
  const half = 2.5 + thickness * 0.8;
  const corners = [moved(base, crossing(axis), half), moved(base, crossing(axis), -half)];
  return { base, head: `M${[tip, ...corners].map(at).join("L")}z` };
}

/** The point of the side of `box` that faces `other` along `axis`, drawn toward `other` so that edges fan out. */
function port(box: Box, other: Point, axis: Axis): Point {
  const across = crossing(axis);
  const half = { x: box.width / 2, y: box.height / 2 };
  const reach = Math.max(0, half[across] - CORNER);
  const offset = reach * Math.tanh((other[across] - box[across]) / (reach || 1));
  const side = moved({ x: box.x, y: box.y }, axis, Math.sign(other[axis] - box[axis]) * half[axis]);
  return moved(side, across, offset);
}

/** A smooth line through `points`, which leaves the first and meets the last along `axis`. */
function curve(points: Point[], axis: Axis): string {
  const across = crossing(axis);
  /** How far the line runs across for each step along, at the point with that index. It never overshoots. */
  const slope = (index: number) => {
    const [before, here, after] = [points[index - 1], points[index], points[index + 1]];
    if (!before || !here || !after) return 0;
    const into = (here[across] - before[across]) / (here[axis] - before[axis] || 1);
    const out = (after[across] - here[across]) / (after[axis] - here[axis] || 1);
    return into * out > 0 ? (2 * into * out) / (into + out) : 0;
  };
  const steps = points.map((point, index) => {
    const last = points[index - 1];
    if (!last) return `M${at(point)}`;
    const pull = (point[axis] - last[axis]) / 2;
    const first = moved(moved(last, axis, pull), across, pull * slope(index - 1) * 0.9);
    const second = moved(moved(point, axis, -pull), across, -pull * slope(index) * 0.9);
    return `C${at(first)} ${at(second)} ${at(point)}`;
  });
  return steps.join("");
}

/** The route from one box to another through the points `via`, where the ranks follow each other along `axis`. */
export function routeBetween(from: Box, to: Box, via: Point[], axis: Axis, thickness: number): Route {
  const start = port(from, via[0] ?? to, axis);
  const tip = port(to, via.at(-1) ?? from, axis);
  const { base, head } = arrowhead(tip, axis, Math.sign(to[axis] - from[axis]), thickness);
  return { line: curve([start, ...via, base], axis), head };
}

/** The route of a function's call to itself: out of the right side of its box, and back in. */
export function loopRoute(box: Box, thickness: number): Route {
  const side = { x: box.x + box.width / 2, y: box.y };
  const start = moved(side, "y", -box.height / 4);
  const { base, head } = arrowhead(moved(side, "y", box.height / 4), "x", -1, thickness);
  const far = [start, base].map(({ y }) => ({ x: side.x + LOOP_ROOM + 2, y }));
  return { line: `M${at(start)}C${far.map(at).join(" ")} ${at(base)}`, head };
}
