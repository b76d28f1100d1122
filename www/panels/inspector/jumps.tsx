// The arrows beside a routine's instructions.

import { ROW_HEIGHT } from "../../ui/grid.tsx";

const LANE_WIDTH = 6;
const MOST_LANES = 8;
const WIDTH = MOST_LANES * LANE_WIDTH + 10;

/** A jump between two rows of the listing, and the lane in which its arrow runs. */
export interface Jump {
  from: number;
  to: number;
  lane: number;
}

const top = (jump: Omit<Jump, "lane">) => Math.min(jump.from, jump.to);
const bottom = (jump: Omit<Jump, "lane">) => Math.max(jump.from, jump.to);

/** Gives each jump a lane, short ones nearest to the code. Those that find none share the outermost. */
export function inLanes(jumps: Omit<Jump, "lane">[], rowCount: number): Jump[] {
  const taken = Array.from({ length: MOST_LANES - 1 }, () => new Uint8Array(rowCount));
  return jumps
    .toSorted((a, b) => bottom(a) - top(a) - (bottom(b) - top(b)))
    .map((jump) => {
      const lane = taken.findIndex((rows) => !rows.subarray(top(jump), bottom(jump) + 1).includes(1));
      taken[lane]?.fill(1, top(jump), bottom(jump) + 1);
      return { ...jump, lane: lane < 0 ? MOST_LANES - 1 : lane };
    });
}

function pieceOf(jump: Jump, row: number): string {
  const x = WIDTH - 10.5 - jump.lane * LANE_WIDTH;
  const middle = ROW_HEIGHT / 2 + 0.5;
  const upright = `M${x} ${row === top(jump) ? middle : 0}V${row === bottom(jump) ? middle : ROW_HEIGHT}`;
  const level = row === jump.from || row === jump.to ? `M${x} ${middle}H${WIDTH - 1}` : "";
  return upright + level + (row === jump.to ? "m-4 -3l4 3l-4 3" : "");
}

/** The pieces of the arrows that cross one row. The jumps from and to the cursor's row stand out. */
export function JumpArrows({
  jumps,
  row,
  cursor,
}: {
  jumps: Jump[];
  row: number;
  cursor: number | undefined;
}) {
  const crossing = jumps.filter((jump) => top(jump) <= row && row <= bottom(jump));
  const pathOf = (some: Jump[]) => [...new Set(some.map((jump) => pieceOf(jump, row)))].join("");
  return (
    <svg width={WIDTH} height={ROW_HEIGHT} aria-hidden="true">
      <path d={pathOf(crossing)} />
      <path class="current" d={pathOf(crossing.filter(({ from, to }) => from === cursor || to === cursor))} />
    </svg>
  );
}
