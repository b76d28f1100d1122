import { engine, type Opening, type Toggle, type TreeQuery, type TreeRow } from "../engine/index.ts";
import { openSubjectMenu } from "../panels/subject-menu.ts";
import { useAsk } from "../state/ask.ts";
import { isSelectionSettled, search, selection, showsChange } from "../state/overview.ts";
import { amend, options, view } from "../state/steps.ts";
import { CostGridCell, SideCells } from "../ui/costs.tsx";
import { CycleTag, doubtOf } from "../ui/cycles.tsx";
import { Cell, Grid, Heading, useList } from "../ui/grid.tsx";
import { Icon } from "../ui/icon.tsx";
import { Name, Tag } from "../ui/name.tsx";
import { NothingLeft } from "./empty.tsx";
import { DirectionControl, ViewFrame } from "./frame.tsx";
import { indentation } from "./indentation.ts";
import { useSelectedRow } from "./selected-row.ts";

/** The share of the width that indentation may take. */
const INDENT_ROOM = 0.3;

/** The Tree view: the call tree, top-down or bottom-up, as rows that unfold. */
export function TreeView() {
  const inverted = view.value.inverted;
  return <Tree key={inverted} inverted={inverted} />;
}

function Tree({ inverted }: { inverted: boolean }) {
  const list = useList();
  const answer = useAsk(
    "view",
    () => ({
      options: options.value,
      query: {
        inverted,
        toggles: view.value.toggles,
        reveal: view.value.revealed,
        openAbove: undefined,
        maxDepth: undefined,
        search: search.value,
        window: list.scroll.window.value,
        locate: selection.value,
      } satisfies TreeQuery,
    }),
    (asked) => engine.tree(asked.options, asked.query),
    isSelectionSettled,
  );
  const latest = answer.latest.value;
  const rowAt = (index: number) => latest?.value.rows[index - latest.question.query.window.start];
  const choose = useSelectedRow(list, {
    fresh: answer.fresh.value,
    rowAt,
    located: latest?.value.located,
    selectionOf: async ({ node }) => (await engine.node(options.value, { inverted, node })).selection,
    // Only a selection from elsewhere opens the tree: one made here must not move its rows.
    select: (chosen) => amend({ view: { selection: chosen } }),
  });

  const rowsToCopy = async () => {
    const present = await answer.present();
    const start = present?.value.located;
    if (!present || start === undefined) return undefined;
    return { tree: { ...present.question.query, window: { start, length: 1 } } };
  };

  const setOpening = ({ node }: TreeRow, state: Opening) => {
    const superseded = (toggle: Toggle) => toggle.node === node && toggle.state !== "all";
    const kept = view.value.toggles.filter((toggle) => !superseded(toggle));
    amend({ view: { toggles: [...kept, { node, state }] } });
  };
  const toggle = (row: TreeRow | undefined) =>
    row?.hasChildren && setOpening(row, row.open ? "closed" : "open");

  const onKey = (key: string, index: number, move: (to: number) => void) => {
    const row = rowAt(index);
    if (!row) return false;
    if (key === "*") setOpening(row, "all");
    else if (key === "ArrowRight") row.open && row.hasChildren ? move(index + 1) : toggle(row);
    else if (key === "ArrowLeft") row.open && row.hasChildren ? toggle(row) : move(row.parentRow ?? index);
    else return false;
    return true;
  };

  const { first, fitting, width } = list.scroll;
  const onScreen = Array.from(
    { length: fitting.value },
    (_, index) => rowAt(first.value + index) ?? [],
  ).flat();
  const indents = indentation(
    onScreen.map((row) => row.depth),
    width.value * INDENT_ROOM,
  );
  const hasCycles = latest?.value.rows.some((row) => row.inCycle || row.callsItself);
  const cellsOf = (row: TreeRow) => (
    <>
      {/* Bottom-up, a total is a part of the root's self cost, which no cycle hides. */}
      <SideCells cost={row.total} kind="roomy" doubt={doubtOf(false, row.inCycle)} />
      <CostGridCell cost={row.own} />
      <Cell kind="subject">
        {indents.isShifted && (
          <span class="depth" title="Depth">
            {row.depth + 1}{" "}
          </span>
        )}
        <span class="indent" style={{ width: `${indents.of(row.depth)}px` }} />
        <span
          class="twisty"
          aria-hidden="true"
          onClick={() => toggle(row)}
          onDblClick={(event) => event.stopPropagation()}
        >
          {row.hasChildren && <Icon name={row.open ? "down" : "right"} />}
        </span>
        <Name subject={row.subject} />
        {row.subject.inlined && <Tag>inlined</Tag>}
        {row.inCycle && <CycleTag />}
        {row.callsItself && (
          <Tag title="This function calls itself. Its row holds all those calls.">recursive</Tag>
        )}
      </Cell>
      <Cell kind="place roomy" title={row.subject.file}>
        {row.subject.module}
      </Cell>
    </>
  );

  return (
    <ViewFrame answer={answer} bar={<DirectionControl />} controls={{ rowsToCopy }}>
      <Grid
        tree
        label="Call tree"
        focusName="view"
        list={list}
        count={latest?.value.rowCount ?? 0}
        head={<TreeHead />}
        row={(index) => {
          const row = rowAt(index);
          return (
            row && {
              cells: cellsOf(row),
              class: search.value.text ? (row.matches ? "match" : "faded") : "",
              level: row.depth + 1,
              expanded: row.hasChildren ? row.open : undefined,
            }
          );
        }}
        onMove={choose}
        onKey={onKey}
        onDoubleClick={(index) => toggle(rowAt(index))}
        onMenu={(index, at) => {
          const row = rowAt(index);
          if (row) openSubjectMenu(row.subject, at);
        }}
      />
      {hasCycles && (
        <p class="view-note">
          The profile does not say how deep recursion goes, so calls that lead back to a caller have no rows;
          ≈ marks a total that may be off for that reason.
        </p>
      )}
      {latest?.value.rowCount === 0 && <NothingLeft />}
    </ViewFrame>
  );
}

function TreeHead() {
  const change = showsChange.value;
  const kind = change ? "number pair change" : "number pair";
  return (
    <>
      {change && <Heading kind="number roomy">Baseline</Heading>}
      {change && <Heading kind="number roomy">Candidate</Heading>}
      <Heading kind={kind}>{change ? "Total change" : "Total"}</Heading>
      <Heading kind={kind}>{change ? "Self change" : "Self"}</Heading>
      <Heading kind="subject">Function</Heading>
      <Heading kind="place roomy">Binary</Heading>
    </>
  );
}
