// The total along a series: a dot for each run, the level between its changes, and where functions changed.

import { useRef } from "preact/hooks";
import type { Trend, TrendChange } from "../../engine/index.ts";
import { follow } from "../../state/series.ts";
import { toneOf } from "../../ui/costs.tsx";
import { useSize } from "../../ui/size.ts";

const LEFT = 68;
const RIGHT = 16;
const TOP = 12;
const BOTTOM = 26;
const CHARACTER_WIDTH = 7;
const LONGEST_LABEL = 16;

/** `marked` is the change that the cursor is on. A click on a build compares it with the one before. */
export function TotalPlot({ trend, marked }: { trend: Trend; marked: TrendChange | undefined }) {
  const element = useRef<HTMLDivElement>(null);
  const { width = 0, height = 0 } = useSize(element).value ?? {};
  const { builds, marks } = trend;
  const column = Math.max(0, width - LEFT - RIGHT) / builds.length;
  const plotHeight = Math.max(0, height - TOP - BOTTOM);
  const x = (build: number) => LEFT + build * column;
  const y = (part: number) => TOP + (1 - part) * plotHeight;
  const longest = Math.min(LONGEST_LABEL, Math.max(...builds.map(({ label }) => label.length)));
  const labelEvery = Math.ceil(((longest + 2) * CHARACTER_WIDTH) / Math.max(column, 1));
  const isCreeping = (build: number) =>
    trend.totalChanges.some(
      (it) => it.build < it.lastBuild && it.build - 1 <= build && build <= it.lastBuild,
    );
  const level = builds.flatMap(({ level }, index) =>
    (isCreeping(index) ? [0.5] : [0, 1]).map((part) => `${x(index + part)},${y(level)}`),
  );
  const compare = (build: number) => {
    const [baseline, candidate] = builds.slice(Math.max(0, build - 1)).map(({ name }) => name);
    if (baseline && candidate) follow({ builds: { baseline, candidate }, selection: undefined });
  };
  return (
    <div class="trend-plot" ref={element}>
      <svg role="img" aria-label={`The total of each build, with a dot for each run. ${trend.headline}`}>
        {marked && (
          <rect
            class={`marked ${toneOf(marked.cost.comparison?.verdict)}`}
            x={x(marked.earliest)}
            y={TOP}
            width={(marked.latest + 1 - marked.earliest) * column}
            height={plotHeight}
          />
        )}
        {marks.map(({ text, height: part }) => (
          <g key={part}>
            <line x1={LEFT} x2={Math.max(LEFT, width - RIGHT)} y1={y(part)} y2={y(part)} />
            <text x={LEFT - 8} y={y(part) + 4} text-anchor="end">
              {text}
            </text>
          </g>
        ))}
        <polyline points={level.join(" ")} />
        {builds.map(({ name, label, total, runs }, index) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: the keys reach any two builds through the table and the other views
          <g key={name} class="build" onClick={() => compare(index)}>
            <title>
              {[
                `${label}: ${total.text || 0}`,
                ...(runs.length > 1 ? runs.map(({ text }) => text) : []),
              ].join("\n")}
            </title>
            <rect x={x(index)} y={TOP} width={column} height={plotHeight} />
            {runs.map((run, place) => (
              <circle
                key={place}
                cx={
                  x(index + 0.5) +
                  ((place + 0.5) / runs.length - 0.5) * Math.min(column * 0.6, runs.length * 5)
                }
                cy={y(run.height)}
                r={column < 12 ? 1.5 : 3}
              />
            ))}
            {index % labelEvery === (marked?.build ?? 0) % labelEvery && (
              <text
                x={x(index + 0.5)}
                y={height - 8}
                text-anchor="middle"
                class={index === marked?.build ? "strong" : ""}
              >
                {label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label}
              </text>
            )}
          </g>
        ))}
      </svg>
    </div>
  );
}
