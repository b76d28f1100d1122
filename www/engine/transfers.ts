import type { Packed } from "../generated/profscope.js";

/** The buffers to move, and not copy, when the parcels of some files go to another thread. */
export function buffersOf(parcels: Packed[][]): ArrayBuffer[] {
  return parcels.flat().map(({ buffer }) => buffer);
}
