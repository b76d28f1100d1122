// Draws the rows of the timeline. It works in device pixels, so edges are sharp at any ratio.

import type { NamedWait, Timeline } from "../../engine/index.ts";
import type { Ends } from "../../state/range.ts";
import { themeVariables } from "../../ui/theme.ts";
import { FULL, partOfSpan } from "./scale.ts";

/** The height of one row, in CSS pixels. The styles have it too. */
export const ROW_HEIGHT = 24;

/** All that one painting of the timeline shows. */
interface TimelineScene {
  timeline: Timeline | undefined;
  /** The time that fills the width. During a zoom it is ahead of the timeline's own. */
  span: Ends;
  /** Where the first of the timeline's rows lies, in CSS pixels below the top of the canvas. */
  top: number;
}

type Palette = ReturnType<typeof readPalette>;

/** Reads the font and the colours from the styles of the theme in force. */
export function readPalette() {
  const read = themeVariables();
  return {
    font: read("mono"),
    text: read("text"),
    ground: read("ground"),
    line: read("line"),
    work: read("track-work"),
    lit: read("accent"),
    blocked: read("track-blocked"),
    longWait: read("track-long-wait"),
    litWait: read("track-lit-wait"),
    preempted: read("track-preempted"),
  };
}

/** What can be said of a wait, from the fullest text to the shortest. */
function textsOf({ calls, length }: NamedWait): string[] {
  const path = calls.join(" › ");
  return [`${path} ${length}`, path, calls.at(-1) ?? "", length];
}

/** Clears the canvas and draws `scene` on it, at `ratio` device pixels to a CSS pixel. */
export function paint(
  context: CanvasRenderingContext2D,
  { timeline, span, top }: TimelineScene,
  palette: Palette,
  ratio: number,
): void {
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  if (!timeline) return;
  const { start, end, step } = timeline;
  const hairline = Math.max(1, Math.round(ratio));
  const room = Math.round((ROW_HEIGHT - 4) * ratio);
  const xOfTime = (time: number) => Math.round(partOfSpan(span, time) * width);
  const xOfPart = (part: number) => xOfTime(start + part * (end - start));
  context.font = `${11 * ratio}px ${palette.font}`;
  context.textBaseline = "middle";

  function bars(levels: number[], floor: number, colour: string): void {
    context.fillStyle = colour;
    for (const [index, level] of levels.entries()) {
      if (level === 0) continue;
      const left = xOfTime(start + index * step);
      const right = xOfTime(Math.min(end, start + (index + 1) * step));
      const tall = Math.max(hairline, Math.round((level / FULL) * room));
      context.fillRect(left, floor - tall, Math.max(1, right - left), tall);
    }
  }

  function edgesOf(wait: NamedWait): [left: number, across: number] {
    const left = Math.max(0, xOfPart(wait.from));
    return [left, Math.min(width, xOfPart(wait.to)) - left];
  }

  function nameWait(wait: NamedWait, floor: number): void {
    const [left, across] = edgesOf(wait);
    const padding = 4 * ratio;
    const text = textsOf(wait).find((each) => context.measureText(each).width + 3 * padding <= across);
    if (!text) return;
    context.fillStyle = palette.text;
    context.fillText(text, left + 1.5 * padding, floor - room / 2 + ratio / 2);
  }

  context.fillStyle = palette.line;
  for (const mark of timeline.marks) context.fillRect(xOfPart(mark.x), 0, hairline, height);

  for (const [index, row] of timeline.rows.entries()) {
    const floor = Math.round((top + (index + 1) * ROW_HEIGHT) * ratio) - hairline;
    if (floor < 0 || floor - room > height) continue;
    context.fillStyle = palette.line;
    context.fillRect(0, floor, width, hairline);
    context.globalAlpha = row.isChosen ? 1 : 0.35;
    bars(row.waiting, floor, palette.blocked);
    context.fillStyle = palette.longWait;
    for (const [left, across] of row.waits.map(edgesOf)) {
      context.fillRect(left, floor - room, across - hairline, room);
    }
    bars(row.preempted, floor, palette.preempted);
    if (!timeline.showsWaits) bars(row.heights, floor, palette.work);
    bars(row.lit, floor, timeline.showsWaits ? palette.litWait : palette.lit);
    for (const wait of row.waits) nameWait(wait, floor);
    context.globalAlpha = 1;
  }
}
