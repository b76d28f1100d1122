import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import {
  engine,
  type FlameFrame,
  type FlameQuery,
  type Selection,
  type ThinBlock,
} from "../../engine/index.ts";
import { openSubjectMenu } from "../../panels/subject-menu.ts";
import { select, selecting } from "../../state/actions.ts";
import { useAsk } from "../../state/ask.ts";
import { pixelRatio } from "../../state/layout.ts";
import { isSelectionSettled, search, selection, showsChange } from "../../state/overview.ts";
import { appliedTheme } from "../../state/preferences.ts";
import { draggingRange } from "../../state/range.ts";
import { go, options, view, WHOLE } from "../../state/steps.ts";
import { Check } from "../../ui/controls.tsx";
import { isMenuKey } from "../../ui/grid.tsx";
import type { Point } from "../../ui/popup.tsx";
import { useMeasured, useScroll } from "../../ui/scroll.ts";
import { NothingLeft } from "../empty.tsx";
import { DirectionControl, ViewFrame, ZoomButtons } from "../frame.tsx";
import { useCamera } from "./camera.ts";
import { ChartAxis, ChartCaption, OrderControl } from "./chart.tsx";
import { type Extent, frameAt, middle, neighbour, selectedFrame } from "./frames.ts";
import { useGestures } from "./gestures.ts";
import { ChangeLegend, ColourLegend } from "./legend.tsx";
import { useOpeningOn } from "./opening.ts";
import { paint, readPalette } from "./paint.ts";
import { Announcement, BlockTooltip, FrameTooltip } from "./tooltip.tsx";
import { across, FRAME_HEIGHT, panned, partOf, widthOf, zoomed } from "./viewport.ts";

const foldTrunks = (folded: boolean) => go({ view: { unfoldTrunks: !folded } });

/** The Flame view: a flame graph on a canvas, which zooms and pans. */
export function FlameView() {
  const scroll = useScroll(FRAME_HEIGHT);
  const canvas = useRef<HTMLCanvasElement>(null);
  const answer = useAsk(
    "view",
    () => {
      const { inverted, byTime, colourBy, unfoldTrunks, zoom } = view.value;
      // The window's width bounds the canvas's, and is known before the canvas is laid out.
      const pixels = Math.max(innerWidth, scroll.width.value);
      // Nothing scrolls while a range is dragged, so the levels on screen will do.
      const levels = draggingRange.value
        ? { start: scroll.first.value, length: scroll.fitting.value }
        : scroll.window.value;
      const query: FlameQuery = {
        inverted,
        byTime,
        colourBy,
        foldTrunks: !unfoldTrunks,
        zoom,
        pixels,
        levels,
        search: search.value,
        locate: selection.value,
      };
      return { options: options.value, query };
    },
    (asked) => engine.flame(asked.options, asked.query),
    isSelectionSettled,
  );
  const latest = answer.latest.value;
  const flame = latest?.value;
  useMeasured(scroll, flame ? flame.levels + 1 : 0);

  const hovered = useSignal<FlameFrame | undefined>(undefined);
  const hoveredBlock = useSignal<ThinBlock | undefined>(undefined);
  const unhover = () => {
    hovered.value = undefined;
    hoveredBlock.value = undefined;
  };
  const pointer = useSignal<Point>({ x: 0, y: 0 });
  /** The frame that was just chosen here, until the core has found the selection. */
  const chosen = useSignal<FlameFrame | undefined>(undefined);
  const choosing = useRef<Promise<unknown> | undefined>(undefined);
  const revealed = useRef<Selection | undefined>(undefined);
  /** Where that frame lay. In a chart a call path has many frames, and the one there stays selected. */
  const chosenAt = useRef(Number.NaN);
  const selected = chosen.value ?? (flame && selectedFrame(flame, chosenAt.current));

  const palette = useMemo(readPalette, [appliedTheme.value]);
  const ratio = pixelRatio.value;
  const width = scroll.width.value;
  const height = scroll.height.value;
  const scene = {
    offset: scroll.offset.value,
    selected,
    hovered: hovered.value,
    searching: !!latest?.question.query.search.text,
  };
  const camera = useCamera(
    latest && { flame: latest.value, zoom: latest.question.query.zoom },
    (frames, span) => {
      const context = canvas.current?.getContext("2d");
      if (context) paint(context, { ...scene, flame: frames, span }, palette, ratio);
    },
  );
  const gestures = useGestures(scroll, (change, how) => {
    unhover();
    camera.move(change, how);
  });
  useOpeningOn(view.value.selection || view.value.inverted ? undefined : flame?.located, scroll);

  // A selection from elsewhere is brought on screen.
  useLayoutEffect(() => {
    if (!answer.fresh.value || choosing.current) return;
    chosen.value = undefined;
    const found = flame && selectedFrame(flame, chosenAt.current);
    const isNews = view.value.selection && view.value.selection !== revealed.current;
    revealed.current = view.value.selection;
    if (!found || !isNews) return;
    scroll.reveal(found.depth, "middle");
    if (found.x >= camera.span.to || found.x + found.width <= camera.span.from) {
      camera.move((span) => panned(span, partOf(span, found.x + found.width / 2) - 0.5), "glide");
    }
  });

  async function choose(frame: FlameFrame, then: (selection: Selection) => void = select): Promise<void> {
    const request = engine.node(options.value, { inverted: view.value.inverted, node: frame.node });
    choosing.current = request;
    chosen.value = frame;
    chosenAt.current = middle(frame);
    // The query fails only when the files have just changed, and new frames are then on their way.
    const details = await request.catch(() => undefined);
    if (choosing.current !== request) return;
    choosing.current = undefined;
    revealed.current = details?.selection;
    if (details) then(details.selection);
  }

  const zoomInto = (frame: FlameFrame) =>
    choose(frame, (selection) => {
      const path = "path" in selection.row ? selection.row.path.functions : [];
      const inChart = { path: [], from: frame.x, to: frame.x + frame.width };
      go({ view: { ...selecting(selection), zoom: flame?.chart ? inChart : { ...WHOLE, path } } });
    });
  const isZoomed = widthOf(camera.span) < 1;
  const zoom = (factor: number) => {
    const pivot = selected ? partOf(camera.span, selected.x + selected.width / 2) : 0.5;
    if (factor > 0)
      camera.move((span) => zoomed(span, factor, pivot >= 0 && pivot <= 1 ? pivot : 0.5), "glide");
    else if (isZoomed) go({ view: { zoom: WHOLE } });
  };

  const under = <Found extends Extent>(all: Found[] | undefined, { offsetX, offsetY }: MouseEvent) =>
    frameAt(
      all ?? [],
      across(camera.span, offsetX / width),
      Math.floor((offsetY + scene.offset) / FRAME_HEIGHT),
    );
  const frameUnder = (event: MouseEvent) => under(flame?.frames, event);

  const openMenuOn = (frame: FlameFrame, at: Point) => {
    const subject = flame?.subjects[frame.subject];
    hovered.value = undefined;
    void choose(frame);
    if (subject) openSubjectMenu(subject, at);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (!flame || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key.startsWith("Arrow")) {
      const next = selected ? neighbour(flame.frames, selected, event.key) : flame.frames[0];
      if (next) void choose(next);
      if (next ?? selected) scroll.reveal((next ?? selected)?.depth ?? 0, "nearest");
    } else if (event.key === "*" && flame.hasTrunks) {
      foldTrunks(view.value.unfoldTrunks);
    } else if (event.key === "z" && selected) {
      void zoomInto(selected);
    } else if (isMenuKey(event) && selected && canvas.current) {
      const { left, top } = canvas.current.getBoundingClientRect();
      const x = left + Math.max(0, partOf(camera.span, selected.x)) * width;
      openMenuOn(selected, { x, y: top + (selected.depth + 1) * FRAME_HEIGHT - scene.offset });
    } else return;
    event.preventDefault();
  };

  const bar = (
    <>
      <OrderControl />
      {flame?.chart ? <ChartCaption chart={flame.chart} /> : <DirectionControl />}
      {flame?.hasTrunks && (
        <Check checked={!view.value.unfoldTrunks} onChange={foldTrunks}>
          Fold the trunk
        </Check>
      )}
      <span class="spacer" />
      {showsChange.value && <ChangeLegend />}
      {isZoomed && (
        <span class="extent" title="The part of the graph that is on screen">
          <span style={{ left: `${camera.span.from * 100}%`, width: `${widthOf(camera.span) * 100}%` }} />
        </span>
      )}
      <ZoomButtons zoom={zoom} fits={!isZoomed} />
    </>
  );

  const rowsToCopy = async () =>
    selection.value && { frame: { selection: selection.value, inverted: view.value.inverted } };

  return (
    <ViewFrame answer={answer} bar={bar} controls={{ zoom, rowsToCopy }}>
      {flame?.chart && <ChartAxis chart={flame.chart} span={camera.span} width={width} />}
      <div
        ref={scroll.element}
        class="flame"
        role="application"
        aria-label="Flame graph. Arrow keys move between frames; the Tree view lists the same."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles its own keys
        tabIndex={0}
        data-focus="view"
        onScroll={() => {
          scroll.measure();
          unhover();
        }}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${scroll.contentHeight.value}px` }}>
          <canvas
            ref={canvas}
            width={Math.round(width * ratio)}
            height={Math.round(height * ratio)}
            style={{ width: `${width}px`, height: `${height}px` }}
            {...gestures.handlers}
            onMouseMove={(event) => {
              hovered.value = event.buttons ? undefined : frameUnder(event);
              hoveredBlock.value = event.buttons ? undefined : under(flame?.thin, event);
              pointer.value = { x: event.clientX, y: event.clientY };
            }}
            onMouseLeave={unhover}
            onClick={(event) => {
              const frame = frameUnder(event);
              if (!frame || gestures.dragged()) return;
              if (frame.trunk) {
                unhover();
                foldTrunks(false);
              } else void choose(frame);
            }}
            onDblClick={(event) => {
              const frame = frameUnder(event);
              const block = under(flame?.thin, event);
              if (block) {
                unhover();
                camera.move(() => ({ from: block.x, to: block.x + block.width }), "glide");
              } else if (!frame) zoom(0);
              else if (!frame.trunk) void zoomInto(frame);
            }}
            onContextMenu={(event) => {
              const frame = frameUnder(event);
              if (!frame || frame.trunk) return;
              event.preventDefault();
              openMenuOn(frame, { x: event.clientX, y: event.clientY });
            }}
          />
        </div>
      </div>
      {!showsChange.value && <ColourLegend entries={flame?.legend ?? []} width={width} />}
      {flame?.levels === 0 && <NothingLeft />}
      <FrameTooltip frame={hovered} pointer={pointer} />
      <BlockTooltip block={hoveredBlock} pointer={pointer} />
      <Announcement node={useComputed(() => answer.latest.value?.value.located?.node)} />
    </ViewFrame>
  );
}
