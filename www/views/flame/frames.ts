// Finding frames on screen: under the pointer, and next to the selected one.

import type { Flame, FlameFrame } from "../../engine/index.ts";

/** Where a frame or a block lies. */
export type Extent = Pick<FlameFrame, "depth" | "x" | "width">;

const holds = (frame: Extent, x: number) => x >= frame.x && x < frame.x + frame.width;

/** Gives the point halfway across `frame`. */
export const middle = (frame: FlameFrame) => frame.x + frame.width / 2;

/** Finds the frame or the block at `depth` that covers `x`, where the whole graph spans 0 to 1. */
export function frameAt<Found extends Extent>(frames: Found[], x: number, depth: number): Found | undefined {
  return frames.find((frame) => frame.depth === depth && holds(frame, x));
}

/** The frame of the selection. Of the many that it has in a chart, that is the one at `x`, if any lies there. */
export function selectedFrame({ frames, located, chart }: Flame, x: number): FlameFrame | undefined {
  const atX = chart && frames.find((frame) => frame.node === located?.node && holds(frame, x));
  return atX ?? located;
}

/** Finds the frame to which the arrow key `key` leads from `from`. */
export function neighbour(frames: FlameFrame[], from: FlameFrame, key: string): FlameFrame | undefined {
  const level = (depth: number) => frames.filter((frame) => frame.depth === depth);
  switch (key) {
    case "ArrowUp":
      return frameAt(frames, middle(from), from.depth - 1);
    case "ArrowDown":
      return level(from.depth + 1).find((frame) => holds(from, middle(frame)));
    case "ArrowLeft":
      return level(from.depth).findLast((frame) => middle(frame) < from.x);
    case "ArrowRight":
      return level(from.depth).find((frame) => frame.x > middle(from));
    default:
      return undefined;
  }
}
