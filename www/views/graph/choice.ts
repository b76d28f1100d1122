// How many functions to draw, where the user has not said.

import { type AnalysisOptions, engine, type GraphQuery } from "../../engine/index.ts";
import type { Size } from "../../ui/size.ts";
import { layOut, scaleToFill } from "./layout.ts";

/** Fewer functions than this tell too little, however small the window is. */
const FEWEST = 10;
const MOST = 48;

/** About how much of the screen a function takes with its edges, in square pixels. */
const FUNCTION_AREA = 15_000;

/** Below this scale the smallest type cannot be read. */
const LEGIBLE = 0.8;

/** The core is asked at most so often for one graph. */
const TRIES = 3;

/** What the view wants to draw. Without a size, that is as many functions as can be read in `room`. */
export interface GraphQuestion extends Omit<GraphQuery, "size"> {
  options: AnalysisOptions;
  size: number | undefined;
  room: Size;
}

/** Asks the core for the graph, and lays it out. */
export async function fetchGraph({ options, room, ...query }: GraphQuestion) {
  const guess = Math.round((room.width * room.height) / FUNCTION_AREA);
  let size = query.size ?? Math.max(FEWEST, Math.min(MOST, guess));
  for (let tries = 1; ; tries++) {
    const graph = await engine.graph(options, { ...query, size });
    const layout = layOut(graph, room);
    const legibility = scaleToFill(layout, room) / LEGIBLE;
    size = Math.min(size, graph.nodes.length);
    if (query.size || legibility >= 1 || size <= FEWEST || tries === TRIES) return { graph, layout, size };
    size = Math.max(FEWEST, Math.floor(size * Math.min(0.9, legibility)));
  }
}
