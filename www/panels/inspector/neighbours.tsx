import { useLayoutEffect } from "preact/hooks";
import type { Neighbour, Subject } from "../../engine/index.ts";
import { functionAlone, jumpTo } from "../../state/actions.ts";
import { showsChange } from "../../state/overview.ts";
import { grouped } from "../../ui/controls.tsx";
import { BriefCell, CostGridCell } from "../../ui/costs.tsx";
import { RECURSIVE_CALL_HINT } from "../../ui/cycles.tsx";
import { Cell, Grid, Heading, ROW_HEIGHT, useList } from "../../ui/grid.tsx";
import { Name } from "../../ui/name.tsx";
import { openSubjectMenu } from "../subject-menu.ts";

interface NeighboursProps {
  label: "Callers" | "Callees";
  of: Subject;
  rows: Neighbour[];
  /** How many neighbours there are beyond `rows`. */
  more: number;
}

/** The list of a function's callers or callees. */
export function Neighbours({ label, of, rows, more }: NeighboursProps) {
  const list = useList();
  const count = rows.length + (more > 0 || rows.length === 0 ? 1 : 0);
  const hasCalls = rows.some((row) => row.calls);

  // The cursor waits on the heaviest, so that Enter, again and again, walks the hot path.
  useLayoutEffect(() => {
    list.cursor.value = 0;
    list.scroll.moveTo(0);
  }, [of.key]);

  const follow = (index: number) => {
    const row = rows[index];
    if (row) jumpTo(functionAlone(row.subject.key));
  };

  const cellsOf = (row: Neighbour) => (
    <>
      <CostOfCalls row={row} isOwn={row.subject.key === of.key} />
      {hasCalls && <BriefCell cost={row.calls} kind="count" />}
      <Cell kind="subject">
        <Name subject={row.subject} />
        {row.site && (
          <span class="site dim" title={row.site}>
            <span> {row.site}</span>
          </span>
        )}
      </Cell>
    </>
  );

  const head = (
    <>
      <Heading kind={showsChange.value ? "number" : "number pair"}>
        {showsChange.value ? "Change" : "Cost"}
      </Heading>
      {hasCalls && <Heading kind="number count">Calls</Heading>}
      <Heading kind="subject strong">{label}</Heading>
    </>
  );

  return (
    <div class="neighbour-list" style={{ maxHeight: `${(count + 1) * ROW_HEIGHT + 1}px` }}>
      <Grid
        label={label}
        list={list}
        count={count}
        head={head}
        row={(index) => {
          const row = rows[index];
          if (row) return { cells: cellsOf(row), class: "followable" };
          return {
            cells: <Cell kind="subject fold">{more > 0 ? `and ${grouped(more)} more` : "none"}</Cell>,
          };
        }}
        onClick={follow}
        onEnter={follow}
        onMenu={(index, at) => {
          const row = rows[index];
          if (!row) return;
          follow(index);
          openSubjectMenu(row.subject, at);
        }}
      />
    </div>
  );
}

/** The cost of the calls to or from a neighbour. `isOwn` says that the neighbour is the function itself. */
function CostOfCalls({ row: { cost, part }, isOwn }: { row: Neighbour; isOwn: boolean }) {
  if (cost?.comparison) return <BriefCell cost={cost} heat={cost.comparison.change.share} />;
  if (cost) return <CostGridCell cost={cost} percent={part} />;
  return (
    <Cell kind={showsChange.value ? "number caution" : "number pair caution"} title={RECURSIVE_CALL_HINT}>
      {isOwn ? "recursive" : "cycle"}
    </Cell>
  );
}
