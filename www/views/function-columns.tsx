// The columns of the table of functions.

import type { Dots, FunctionRow, Grouping, SortBy } from "../engine/index.ts";
import { fingerprint } from "../state/ask.ts";
import { showsChange } from "../state/overview.ts";
import { go, view } from "../state/steps.ts";
import { counted } from "../ui/controls.tsx";
import { BriefCell, CostGridCell, SideCells, toneOf } from "../ui/costs.tsx";
import { CycleTag, doubtOf } from "../ui/cycles.tsx";
import { Cell, Heading } from "../ui/grid.tsx";
import { Icon } from "../ui/icon.tsx";
import { baseName, Name, Tag } from "../ui/name.tsx";

/** What the page calls each way of grouping the rows. */
export const GROUPINGS: Record<Grouping, string> = {
  function: "Function",
  line: "Line",
  file: "File",
  module: "Binary",
};

/** Which columns the table has. */
interface Shape {
  grouping: Grouping;
  columns: string[];
  hasCalls: boolean;
  hasDots: boolean;
  hasIntervals: boolean;
}

function Sorter({
  by,
  kind,
  title,
  children,
}: {
  by: SortBy;
  kind: string;
  title?: string;
  children: string;
}) {
  const { sort } = view.value;
  const active = fingerprint(sort.by) === fingerprint(by);
  const ascending = sort.reversed !== (by === "name");
  return (
    <Heading kind={kind} title={title} sorted={active ? (ascending ? "ascending" : "descending") : undefined}>
      <button
        type="button"
        onClick={() => go({ view: { sort: { by, reversed: active && !sort.reversed } } })}
      >
        {active && <Icon name={ascending ? "up" : "down"} />}
        {children}
      </button>
    </Heading>
  );
}

/** The headings of the table, which sort it. */
export function FunctionsHead({ shape }: { shape: Shape }) {
  const change = showsChange.value;
  const pair = change ? "number pair change" : "number pair";
  return (
    <>
      {change && (
        <Sorter by="base" kind="number" title="Self cost in the baseline">
          Baseline
        </Sorter>
      )}
      {change && (
        <Sorter by="candidate" kind="number" title="Self cost in the candidate">
          Candidate
        </Sorter>
      )}
      <Sorter by="own" kind={pair} title="Cost in the function itself">
        {change ? "Self change" : "Self"}
      </Sorter>
      {shape.hasIntervals && <Heading kind="interval wide">95% interval</Heading>}
      {shape.hasDots && (
        <Heading
          kind="dots roomy"
          title="Self cost of each run: hollow for the baseline, filled for the candidate"
        >
          Runs
        </Heading>
      )}
      <Sorter by="total" kind={change ? `${pair} roomy` : pair} title="Cost with all that it calls">
        {change ? "Total change" : "Total"}
      </Sorter>
      {shape.hasCalls && (
        <Sorter by="calls" kind="number count">
          Calls
        </Sorter>
      )}
      {shape.columns.map((metric) => (
        <Sorter key={metric} by={{ metric }} kind="number count" title={`Self cost in ${metric}`}>
          {metric}
        </Sorter>
      ))}
      <Sorter by="name" kind="subject">
        {GROUPINGS[shape.grouping]}
      </Sorter>
      {shape.grouping === "function" && !change && <Heading kind="place wide">File</Heading>}
      {shape.grouping !== "module" && <Heading kind="place roomy">Binary</Heading>}
    </>
  );
}

/** Writes an interval, with its unit only once if both ends have the same. */
function intervalText(low: string, high: string): string {
  const [digits, unit] = low.split(" ");
  return `${(unit === high.split(" ")[1] ? digits : low) || 0} to ${high || 0}`;
}

/** The cells of one row of the table. */
export function FunctionCells({
  row,
  shape,
  isEstimated,
  onUnfold,
}: {
  row: FunctionRow;
  shape: Shape;
  isEstimated: boolean;
  onUnfold(): void;
}) {
  const { subject, own } = row;
  const { low, high } = own.comparison ?? {};
  const isNoise = own.comparison && toneOf(own.comparison.verdict) === "noise";
  return (
    <>
      <SideCells cost={own} kind={isNoise ? "noise" : ""} />
      {shape.hasIntervals && (
        <Cell kind="interval wide dim">{low && high && intervalText(low.text, high.text)}</Cell>
      )}
      {shape.hasDots && <Cell kind="dots roomy">{row.runs && <RunDots runs={row.runs} />}</Cell>}
      <CostGridCell
        cost={row.total}
        kind={own.comparison ? "roomy" : ""}
        doubt={doubtOf(row.inCycle, isEstimated)}
      />
      {shape.hasCalls && <BriefCell cost={row.calls} kind="count" />}
      {row.columns.map((cost, index) => (
        <BriefCell key={shape.columns[index]} cost={cost} kind="count" />
      ))}
      <Cell kind={isNoise ? "subject noise" : "subject"}>
        {row.folded > 0 && (
          <span class="twisty" aria-hidden="true" onClick={onUnfold}>
            <Icon name="right" />
          </span>
        )}
        <Name subject={subject} />
        {row.folded > 0 && <Tag>{counted(row.folded, "unresolved frame")}</Tag>}
        {subject.inlined && shape.grouping === "function" && <Tag>inlined</Tag>}
        {row.inCycle && <CycleTag />}
        {row.edited && (
          <span class="edited-tag" title="The text of this function differs between the builds">
            {" "}
            edited
          </span>
        )}
        {row.note && <Tag title={row.note}>{row.note}</Tag>}
      </Cell>
      {shape.grouping === "function" && !own.comparison && (
        <Cell kind="place wide" title={subject.file}>
          {baseName(subject.file)}
        </Cell>
      )}
      {shape.grouping !== "module" && (
        <Cell kind="place roomy" title={subject.module}>
          {subject.module}
        </Cell>
      )}
    </>
  );
}

const DOTS_WIDTH = 72;
const DOT_MARGIN = 4;

function RunDots({ runs }: { runs: Dots }) {
  // Each side's dots are one path, since there may be hundreds of runs.
  const circles = (values: number[], y: number) =>
    values
      .map((value) => `M${DOT_MARGIN + value * (DOTS_WIDTH - 2 * DOT_MARGIN)} ${y}a2.2 2.2 0 1 0 .01 0z`)
      .join("");
  return (
    <svg width={DOTS_WIDTH} height={22} aria-hidden="true">
      <path class="axis" d={`M${DOT_MARGIN} 11H${DOTS_WIDTH - DOT_MARGIN}`} />
      <path class="baseline" d={circles(runs.base, 5.8)} />
      <path class="candidate" d={circles(runs.candidate, 11.8)} />
    </svg>
  );
}
