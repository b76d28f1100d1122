// The timeline above the views: a row for each thread, and the range of time that filters them all.

import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { engine, type MomentQuery, type TimelineQuery } from "../../engine/index.ts";
import { useAsk } from "../../state/ask.ts";
import { pixelRatio } from "../../state/layout.ts";
import { isSelectionSettled, optionsAtAnyTime, search, selection } from "../../state/overview.ts";
import { appliedTheme, prefer, preferences } from "../../state/preferences.ts";
import { draggingRange, time, timelineSpan } from "../../state/range.ts";
import { AxisMarks } from "../../ui/axis.tsx";
import { withOrWithout } from "../../ui/controls.tsx";
import { MessageText } from "../../ui/message.tsx";
import { useMeasured, useScroll } from "../../ui/scroll.ts";
import { Splitter } from "../../ui/splitter.tsx";
import { TimelineBar } from "./bar.tsx";
import { useGestures } from "./gestures.ts";
import { Heaps } from "./heaps.tsx";
import { RowLabel } from "./label.tsx";
import { Legend } from "./legend.tsx";
import { MomentTooltip, type Spot, selectMoment } from "./moment.tsx";
import { paint, ROW_HEIGHT, readPalette } from "./paint.ts";
import { RangeMarks } from "./ranges.tsx";
import { partOfSpan } from "./scale.ts";

/** The width of the labels, which the styles have too. */
const LABELS_WIDTH = 200;
/** The room to the right of the rows, for grabbing the end of a range. */
const MARGIN = 8;
/** The width of a step. At one pixel, the rows of threads that often rest look like noise. */
const STEP_PIXELS = 2;
/** Rows are asked for in pages. They are shorter than a table's, since each has a number for every step. */
const PAGE = 8;
/** A sample that lies so many pixels from the pointer still counts as under it. */
const REACH_PIXELS = 3;

/** The timeline, for runs that all have times. Folded away, it keeps its bar. */
export function Timeline() {
  if (!time.value) return null;
  return (
    <section class="timeline" aria-label="Timeline">
      {preferences.value.timelineOpen ? <Rows /> : <TimelineBar />}
    </section>
  );
}

function Rows() {
  const scroll = useScroll(ROW_HEIGHT);
  const canvas = useRef<HTMLCanvasElement>(null);
  const unfolded = useSignal<string[]>([]);
  const width = useComputed(() => Math.max(1, scroll.width.value - LABELS_WIDTH - MARGIN));
  const answer = useAsk(
    "later",
    () => {
      const start = Math.max(0, Math.floor(scroll.first.value / PAGE) - 1) * PAGE;
      const query: TimelineQuery = {
        span: timelineSpan.value,
        buckets: Math.ceil(width.value / STEP_PIXELS),
        rows: { start, length: Math.ceil(preferences.value.timelineHeight / ROW_HEIGHT) + 3 * PAGE },
        unfolded: unfolded.value,
        selected: selection.value?.function,
        search: search.value,
        exact: false,
      };
      return { options: optionsAtAnyTime.value, query };
    },
    (asked) => engine.timeline(asked.options, asked.query),
    () => !draggingRange.value && isSelectionSettled(),
  );
  const problem = answer.problem.value;
  const timeline = problem ? undefined : answer.latest.value?.value;
  const firstRow = answer.latest.value?.question.query.rows.start ?? 0;
  useMeasured(scroll, timeline?.rowCount ?? 0);

  const span = timelineSpan.value;
  const palette = useMemo(readPalette, [appliedTheme.value]);
  const ratio = pixelRatio.value;
  const height = scroll.height.value;
  const top = firstRow * ROW_HEIGHT - scroll.offset.value;
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (context) paint(context, { timeline, span, top }, palette, ratio);
  }, [timeline, span.start, span.end, top, width.value, height, palette, ratio]);

  const hovered = useSignal<Spot | undefined>(undefined);
  const gestures = useGestures(canvas);
  const spotAt = (event: MouseEvent, subject: Pick<MomentQuery, "tracks" | "heap">): Spot => {
    const reach = Math.ceil((REACH_PIXELS * (span.end - span.start)) / width.value);
    const query = { ...subject, time: Math.round(gestures.timeAt(event)), reach };
    return { query, x: event.clientX, y: event.clientY };
  };
  const spotUnder = (event: MouseEvent): Spot | undefined => {
    const row = timeline?.rows[Math.floor((event.offsetY - top) / ROW_HEIGHT)];
    return row && spotAt(event, { tracks: row.tracks });
  };
  /** The handlers of a row or a heap, in which `find` says what lies under the pointer. */
  const pointing = (find: (event: MouseEvent) => Spot | undefined) => ({
    ...gestures.handlers("rows"),
    onMouseMove(event: MouseEvent) {
      hovered.value = event.buttons ? undefined : find(event);
    },
    onMouseLeave() {
      hovered.value = undefined;
    },
    onClick(event: MouseEvent) {
      const spot = find(event);
      if (spot && !gestures.dragged()) void selectMoment(spot.query);
    },
  });

  // The marks of the last answer move at once with a zoom, as its rows do.
  const marks = (timeline?.marks ?? []).map(({ x, text }) => ({
    x: timeline ? partOfSpan(span, timeline.start + x * (timeline.end - timeline.start)) : x,
    text,
  }));
  const { timelineHeight } = preferences.value;
  const allRows = scroll.contentHeight.value;
  const isOnlyHeap = !!timeline?.heaps.length && timeline.rowCount === 0;
  const rowsHeight = isOnlyHeap ? 0 : Math.min(timelineHeight, Math.max(ROW_HEIGHT, allRows));
  return (
    <>
      <TimelineBar>{timeline && <Legend timeline={timeline} />}</TimelineBar>
      <div class="timeline-body" aria-busy={!answer.fresh.value && !draggingRange.value}>
        <div class="axis" style={{ width: `${width.value}px` }} {...gestures.handlers("axis")}>
          <AxisMarks marks={marks} width={width.value} />
        </div>
        {timeline && timeline.heaps.length > 0 && (
          <Heaps
            timeline={timeline}
            span={span}
            width={width.value}
            handlers={(heap) => pointing((event) => spotAt(event, { tracks: [], heap }))}
          />
        )}
        <div
          ref={scroll.element}
          class="timeline-rows"
          style={{ height: `${rowsHeight}px` }}
          onScroll={() => {
            scroll.measure();
            hovered.value = undefined;
          }}
        >
          <div style={{ height: `${allRows}px` }}>
            <canvas
              ref={canvas}
              width={Math.round(width.value * ratio)}
              height={Math.round(height * ratio)}
              style={{ width: `${width.value}px`, height: `${height}px` }}
              {...pointing(spotUnder)}
            />
            <ul aria-label="Threads" style={{ top: `${firstRow * ROW_HEIGHT}px` }}>
              {timeline?.rows.map((row, index) => (
                <RowLabel
                  key={firstRow + index}
                  row={row}
                  isUnfolded={unfolded.value.includes(row.group ?? "")}
                  onUnfold={(group, wanted) =>
                    (unfolded.value = withOrWithout(unfolded.value, [group], wanted))
                  }
                />
              ))}
            </ul>
          </div>
        </div>
        <RangeMarks width={width.value} />
        {problem && (
          <div class="timeline-problem" role="status">
            <MessageText message={{ ...problem, remedy: undefined }} />
          </div>
        )}
      </div>
      {!isOnlyHeap && (
        <Splitter
          label="Timeline height"
          pane="above"
          size={rowsHeight}
          min={ROW_HEIGHT}
          max={Math.max(ROW_HEIGHT, Math.min(allRows, innerHeight - 300))}
          onResize={(size) => prefer({ timelineHeight: size })}
        />
      )}
      <MomentTooltip spot={hovered} />
    </>
  );
}
