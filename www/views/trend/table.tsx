// The changes along a series, one to a row, each with the sparks of its function.

import type { Subject, Trend, TrendChange, TrendRow } from "../../engine/index.ts";
import { follow } from "../../state/series.ts";
import { AmountCell, CostGridCell, toneOf } from "../../ui/costs.tsx";
import { Cell, Grid, Heading, type List } from "../../ui/grid.tsx";
import { Name, Tag, Whereabouts } from "../../ui/name.tsx";

/** One row: a change of the total or of a function, or a function that has none. */
export interface Line {
  /** It is absent for the total. */
  row?: TrendRow;
  change?: TrendChange;
}

/** The rows of the table: the functions that changed, then the total, and then the functions that did not. */
export function linesOf({ rows, totalChanges }: Trend): Line[] {
  return [
    ...rows.flatMap((row) => row.changes.map((change) => ({ row, change }))),
    ...totalChanges.map((change) => ({ change })),
    ...rows.filter((row) => row.changes.length === 0).map((row) => ({ row })),
  ];
}

export function ChangesTable({ trend, lines, list }: { trend: Trend; lines: Line[]; list: List }) {
  const open = (index: number) => {
    const link = lines[index]?.change?.link ?? lines[index]?.row?.link;
    if (link) follow(link);
  };
  const cellsOf = ({ row, change }: Line) => (
    <>
      <Cell kind="place" title={change && [change.place, change.note].filter(Boolean).join(", ")}>
        {change ? <bdi class="link">{change.place}</bdi> : <span class="dim">steady</span>}
        {change?.note && <Tag>{change.note}</Tag>}
      </Cell>
      <AmountCell amount={change?.cost.comparison?.base} />
      <AmountCell amount={change?.cost.value ?? row?.last} />
      {change ? <CostGridCell cost={change.cost} /> : <Cell kind="number pair change" />}
      <Cell kind="sparks">
        <Sparks heights={row?.sparks ?? trend.sparks} change={change} />
      </Cell>
      <Cell kind="subject">{row ? <FunctionName subject={row.subject} /> : <strong>The total</strong>}</Cell>
    </>
  );
  return (
    <Grid
      label="Changes along the series"
      list={list}
      count={lines.length}
      focusName="view"
      head={
        <>
          <Heading kind="place" title="The first build that has the change">
            Build
          </Heading>
          <Heading kind="number" title="The mean self cost of a run, since the change before this one">
            Before
          </Heading>
          <Heading
            kind="number"
            title="The same up to the next change; of a steady function, in the last build"
          >
            After
          </Heading>
          <Heading kind="number pair change">Change</Heading>
          <Heading kind="sparks">Trend</Heading>
          <Heading kind="subject">Function</Heading>
        </>
      }
      row={(index) => lines[index] && { cells: cellsOf(lines[index]), class: "followable" }}
      onClick={open}
      onEnter={open}
    />
  );
}

function FunctionName({ subject }: { subject: Subject }) {
  return (
    <>
      <Name subject={subject} />
      {subject.inlined && <Tag>inlined</Tag>}
      <Whereabouts subject={subject} />
    </>
  );
}

/** The lowest bar still has this part of the height. */
const LOWEST_BAR = 0.12;

/** A bar for each build. Those in which `change` happens have its colour. */
function Sparks({ heights, change }: { heights: number[]; change: TrendChange | undefined }) {
  const width = heights.length > 60 ? 1 : 0.8;
  const bars = (from: number, to: number) =>
    heights
      .slice(from, to)
      .map(
        (height, index) =>
          `M${from + index} 1h${width}v${-(LOWEST_BAR + (1 - LOWEST_BAR) * height).toFixed(2)}h${-width}z`,
      )
      .join("");
  return (
    <svg viewBox={`0 0 ${heights.length} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path d={bars(0, heights.length)} />
      {change && (
        <path class={toneOf(change.cost.comparison?.verdict)} d={bars(change.build, change.lastBuild + 1)} />
      )}
    </svg>
  );
}
