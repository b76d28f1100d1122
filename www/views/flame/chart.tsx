// What the flame graph has besides its frames when it is in the order of time.

import type { Chart } from "../../engine/index.ts";
import { setByTime } from "../../state/actions.ts";
import { showsChart, whyNoChart } from "../../state/overview.ts";
import { AxisMarks } from "../../ui/axis.tsx";
import { Segments } from "../../ui/controls.tsx";
import { partOf, type Span } from "./viewport.ts";

const ORDERS = [
  { value: false, label: "By cost", hint: "Like stacks together, the heaviest first (o)" },
  { value: true, label: "By time", hint: "One thread's stacks in the order of time (o)" },
];

/** The switch between the two orders, where both are possible. */
export function OrderControl() {
  if (whyNoChart()) return null;
  return <Segments label="Order" choices={ORDERS} value={showsChart.value} onChoose={setByTime} />;
}

/** Says whose stacks the chart shows, and how fine their order is. */
export function ChartCaption({ chart: { thread, hasOthers, resolution } }: { chart: Chart }) {
  return (
    <>
      <span class="shrinks">
        <bdi>{thread}</bdi>
        {thread && hasOthers && <span class="dim">, the busiest thread. Pick another in the timeline.</span>}
      </span>
      {resolution && (
        <span class="caution" title="Within this time, like stacks lie together and their order is not known">
          resolution {resolution}
        </span>
      )}
    </>
  );
}

/** The times above the part `span` of a chart. */
export function ChartAxis({ chart, span, width }: { chart: Chart; span: Span; width: number }) {
  return (
    <div class="axis" style={{ width: `${width}px` }}>
      <AxisMarks marks={chart.marks.map(({ x, text }) => ({ x: partOf(span, x), text }))} width={width} />
    </div>
  );
}
