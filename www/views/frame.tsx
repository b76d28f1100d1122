// What every view shares: its bar, dimming while a new answer is awaited, failure, and the mark
// that says it has been drawn.

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { engine } from "../engine/index.ts";
import { setInverted, type ViewControls, viewControls, ZOOM_STEP } from "../state/actions.ts";
import type { Answer } from "../state/ask.ts";
import { summary, summaryAnswer } from "../state/overview.ts";
import { afterPaint } from "../state/paint.ts";
import { view } from "../state/steps.ts";
import { Segments } from "../ui/controls.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Failure } from "../ui/message.tsx";

interface ViewFrameProps {
  answer: Answer<unknown, unknown>;
  bar: ComponentChildren;
  controls?: ViewControls;
  children: ComponentChildren;
}

/** Wraps a view in its bar and its failure, and hands its `controls` to the shared keys. */
export function ViewFrame({ answer, bar, controls, children }: ViewFrameProps) {
  const problem = answer.problem.value;
  const isComplete = () =>
    answer.fresh.value && summaryAnswer.fresh.value && !engine.busy.value && !answer.problem.value;
  const complete = isComplete();

  useLayoutEffect(() => {
    if (complete) afterPaint(() => isComplete() && performance.mark("drawn"));
  }, [complete, answer.latest.value]);

  useLayoutEffect(() => {
    viewControls.value = controls ?? {};
  });

  return (
    <>
      <div class="bar-line view-bar">{bar}</div>
      <div class="view-body" aria-busy={!answer.fresh.value}>
        {children}
        {problem && <Failure message={problem} />}
      </div>
    </>
  );
}

const DIRECTIONS = [
  { value: false, label: "Top-down", hint: "Callers first (i)" },
  { value: true, label: "Bottom-up", hint: "The functions with self cost first, then their callers (i)" },
];

/** The switch between top-down and bottom-up, for the views that draw a tree. */
export function DirectionControl() {
  return (
    <>
      <Segments label="Direction" choices={DIRECTIONS} value={view.value.inverted} onChoose={setInverted} />
      {summary.value?.estimated && (
        <span
          class="caution"
          title="This profile records calls, not stacks. Self costs are exact; their split over call paths is not."
        >
          estimated from call edges
        </span>
      )}
    </>
  );
}

/** The buttons that zoom out, in and to fit. */
export function ZoomButtons({ zoom, fits }: { zoom(factor: number): void; fits: boolean }) {
  return (
    <span class="zoom">
      <IconButton icon="minus" label="Zoom out (-)" onClick={() => zoom(1 / ZOOM_STEP)} />
      <IconButton icon="plus" label="Zoom in (+)" onClick={() => zoom(ZOOM_STEP)} />
      <button type="button" class="quiet" title="Zoom to fit (0)" disabled={fits} onClick={() => zoom(0)}>
        Fit
      </button>
    </span>
  );
}
