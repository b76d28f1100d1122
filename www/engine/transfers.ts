import type { Packed } from "../generated/profscope.js";

/** Lists the buffers to move, and not copy, when packed files go to another thread. */
export function buffersOf(packed: Packed[][]): ArrayBuffer[] {
  return packed.flat().map(({ buffer }) => buffer);
}
