import type { Packed } from "../generated/profscope.js";

/** The buffers to move, and not copy, when the packed of some files go to another thread. */
export function buffersOf(packed: Packed[][]): ArrayBuffer[] {
  return packed.flat().map(({ buffer }) => buffer);
}
