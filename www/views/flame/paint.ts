// Draws the rectangles of a flame graph. It works in device pixels, so edges are sharp at any ratio.

import type { Flame, FlameFrame, Subject, ThinBlock } from "../../engine/index.ts";
import { appliedTheme } from "../../state/preferences.ts";
import { toneOf } from "../../ui/costs.tsx";
import { themeVariables } from "../../ui/theme.ts";
import type { Extent } from "./frames.ts";
import { fitLabel, trunkLabel } from "./label.ts";
import { FRAME_HEIGHT, partOf, type Span } from "./viewport.ts";

/** All that one painting of the flame graph shows. */
export interface FlameScene {
  flame: Flame;
  span: Span;
  /** The pixels of the graph that lie above the canvas. */
  offset: number;
  selected: FlameFrame | undefined;
  hovered: FlameFrame | undefined;
  searching: boolean;
}

/** The font and the colours of the flame graph in one theme. */
export type Palette = ReturnType<typeof readPalette>;

/** Reads the palette from the styles of the theme in force. */
export function readPalette() {
  const read = themeVariables();
  return {
    font: read("mono"),
    text: read("text"),
    scope: read("frame-scope"),
    faded: read("frame-faded"),
    fadedText: read("dim"),
    thinLines: read("strong-line"),
    onFill: read("on-fill"),
    onFillScope: read("on-fill-scope"),
    more: read("more-fill"),
    less: read("less-fill"),
    selection: read("accent"),
    ground: read("ground"),
    theme: appliedTheme.value,
  };
}

type Box = [x: number, y: number, width: number, height: number];

/** The text of a frame, in two parts that differ in colour. */
type Label = [scope: string, name: string];

/** Clears the canvas and draws `scene` on it, at `ratio` device pixels to a CSS pixel. */
export function paint(
  context: CanvasRenderingContext2D,
  scene: FlameScene,
  palette: Palette,
  ratio: number,
): void {
  const { width, height } = context.canvas;
  const hairline = Math.max(1, Math.round(ratio));
  const padding = 4 * ratio;
  context.clearRect(0, 0, width, height);
  context.font = `${12 * ratio}px ${palette.font}`;
  context.textBaseline = "middle";
  const letterWidth = context.measureText("m").width;

  function boxOf(frame: Extent): Box | undefined {
    const left = Math.max(0, Math.round(partOf(scene.span, frame.x) * width));
    const right = Math.min(width + hairline, Math.round(partOf(scene.span, frame.x + frame.width) * width));
    const top = Math.round((frame.depth * FRAME_HEIGHT - scene.offset) * ratio);
    const bottom = Math.round(((frame.depth + 1) * FRAME_HEIGHT - scene.offset) * ratio);
    if (right < left || left >= width || right <= 0 || bottom < 0 || top > height) return undefined;
    return [left, top, Math.max(1, right - left - hairline), bottom - top - hairline];
  }

  function outline([x, y, across, down]: Box, colour: string, thickness: number): void {
    context.strokeStyle = colour;
    context.lineWidth = thickness;
    context.strokeRect(
      x + thickness / 2,
      y + thickness / 2,
      Math.max(0, across - thickness),
      down - thickness,
    );
  }

  function clipped(box: Box, draw: () => void): void {
    context.save();
    context.beginPath();
    context.rect(...box);
    context.clip();
    draw();
    context.restore();
  }

  function hatch([x, y, across, down]: Box): void {
    context.beginPath();
    for (let at = x - down; at < x + across; at += 6 * ratio) {
      context.moveTo(at, y + down);
      context.lineTo(at + down, y);
    }
    context.strokeStyle = "rgb(255 255 255 / 60%)";
    context.lineWidth = 1.5 * ratio;
    context.stroke();
  }

  const lettersIn = ([, , across]: Box) => Math.floor((across - 1.5 * padding) / letterWidth);

  function labelOf(box: Box, frame: FlameFrame, subject: Subject): Label {
    return frame.trunk ? trunkLabel(frame.trunk, lettersIn(box)) : fitLabel(subject, lettersIn(box));
  }

  function write(
    [x, y, across, down]: Box,
    [scope, name]: Label,
    scopeColour: string,
    nameColour: string,
  ): void {
    if (!scope && !name) return;
    const middle = y + down / 2 + ratio / 2;
    const nameStart = padding + scope.length * letterWidth;
    context.fillStyle = scopeColour;
    if (scope) context.fillText(scope, x + padding, middle, nameStart - padding);
    context.fillStyle = nameColour;
    if (name) context.fillText(name, x + nameStart, middle, across - nameStart);
  }

  function paintChange(box: Box, frame: FlameFrame, subject: Subject): void {
    const tone = toneOf(frame.verdict);
    if (tone === "noise") return;
    const [x, y, across, down] = box;
    const part = Math.max(1, Math.round(Math.abs(frame.change) * across));
    const changed: Box = [x + across - part, y, part, down];
    context.fillStyle = palette[tone];
    context.fillRect(...changed);
    if (across > 3 * letterWidth || frame.verdict === "gone") {
      clipped(changed, () => {
        if (frame.verdict === "gone") hatch(changed);
        // The text is drawn again in the colour that reads on the fill.
        write(box, labelOf(box, frame, subject), palette.onFill, palette.onFill);
      });
    }
    if (frame.verdict === "new" && across > 3 * hairline) outline(box, palette.text, hairline);
  }

  /** Stripes read as many frames, and as no function's colour. */
  function paintBlock(box: Box, { text }: ThinBlock): void {
    const [x, y, across, down] = box;
    const hasText = text.length <= lettersIn(box);
    const textEnd = hasText ? Math.round(text.length * letterWidth + 2 * padding) : 0;
    context.fillStyle = palette.faded;
    context.fillRect(...box);
    context.fillStyle = palette.thinLines;
    for (let at = textEnd; at < across; at += 3 * hairline) context.fillRect(x + at, y, hairline, down);
    if (hasText) write(box, ["", text], palette.fadedText, palette.fadedText);
  }

  /** The colours of a frame's scope and name. */
  function inkOf(frame: FlameFrame, faded: boolean): [string, string] {
    if (faded) return [palette.fadedText, palette.fadedText];
    if (frame.trunk) return [palette.selection, palette.text];
    const isBright = palette.theme === "dark" && scene.flame.fills[frame.fill]?.isBright;
    return isBright ? [palette.onFillScope, palette.onFill] : [palette.scope, palette.text];
  }

  for (const block of scene.flame.thin) {
    const box = boxOf(block);
    if (box) paintBlock(box, block);
  }

  // Changing the colour costs more than filling a rectangle.
  const byFill = new Map<string, Box[]>();
  const visible = [];
  for (const frame of scene.flame.frames) {
    const box = boxOf(frame);
    const subject = scene.flame.subjects[frame.subject];
    if (!box || !subject) continue;
    const faded = scene.searching && !frame.matches;
    const fill = (!faded && scene.flame.fills[frame.fill]?.[palette.theme]) || palette.faded;
    if (!byFill.get(fill)?.push(box)) byFill.set(fill, [box]);
    visible.push({ frame, box, subject, faded });
  }
  for (const [fill, boxes] of byFill) {
    context.fillStyle = fill;
    for (const box of boxes) context.fillRect(box[0], box[1], box[2], box[3]);
  }

  const hoveredKey = scene.hovered && scene.flame.subjects[scene.hovered.subject]?.key;
  for (const { frame, box, subject, faded } of visible) {
    write(box, labelOf(box, frame, subject), ...inkOf(frame, faded));
    if (!faded) paintChange(box, frame, subject);
    const isHovered =
      scene.hovered?.trunk || frame.trunk ? frame === scene.hovered : subject.key === hoveredKey;
    if (isHovered) outline(box, palette.text, hairline);
  }

  const selected = scene.selected && boxOf(scene.selected);
  if (selected) {
    const [x, y, across, down] = selected;
    // The inner line parts the outline from a fill of like lightness.
    if (across > 6 * hairline) outline(selected, palette.ground, 2 * hairline);
    outline(
      [x - hairline, y - hairline, across + 2 * hairline, down + 2 * hairline],
      palette.selection,
      2 * hairline,
    );
  }
}
