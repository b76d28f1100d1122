import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import {
  type Branches,
  type BranchList,
  type BranchRow,
  type CodePlace,
  engine,
  type RowKey,
} from "../engine/index.ts";
import { openBranchMenu } from "../panels/subject-menu.ts";
import { showCode } from "../state/actions.ts";
import { fingerprint, useAsk } from "../state/ask.ts";
import { codeTab } from "../state/layout.ts";
import { choice, search, showsChange } from "../state/overview.ts";
import { go, options, view } from "../state/steps.ts";
import { Check, counted, Segments } from "../ui/controls.tsx";
import { ShareCell } from "../ui/costs.tsx";
import { Cell, Grid, Heading, useList } from "../ui/grid.tsx";
import { Icon } from "../ui/icon.tsx";
import { Placeholder } from "../ui/message.tsx";
import { Tag } from "../ui/name.tsx";
import { ViewFrame } from "./frame.tsx";
import { useSelectedRow } from "./selected-row.ts";

/** A row of any of the three lists. */
interface Row {
  key: RowKey;
  cells: ComponentChildren;
  /** The place whose function the row selects. */
  start: CodePlace;
}

/** A cell with an address and its function. `others` is the number of further places that it stands for. */
function PlaceCell({ place, others = 0 }: { place: CodePlace; others?: number }) {
  return (
    <Cell kind="subject" title={place.text}>
      <span class="name">
        <span class={place.text ? "dim" : ""}>{place.address}</span> {place.text}
      </span>
      {others > 0 && <Tag>{`and ${counted(others, "more target")}`}</Tag>}
    </Cell>
  );
}

function branchCells(row: BranchRow, span?: number) {
  return (
    <>
      <ShareCell amount={row.count} />
      <ShareCell amount={row.mispredicted} />
      <Cell kind="number">{row.meanCycles?.toFixed(1) ?? <span class="dim">–</span>}</Cell>
      {span !== undefined && <Cell kind="number">{span}</Cell>}
      <PlaceCell place={row.from} />
      <PlaceCell place={row.to} others={row.targets - 1} />
    </>
  );
}

function rowOf(trace: Branches, kind: BranchList, index: number): Row | undefined {
  if (kind === "ranges") {
    const range = trace.ranges[index];
    if (!range) return undefined;
    const cells = (
      <>
        <ShareCell amount={range.count} />
        <PlaceCell place={range.begin} />
        <PlaceCell place={range.end} />
      </>
    );
    return { key: range.key, cells, start: range.begin };
  }
  const loop = kind === "loops" ? trace.loops[index] : undefined;
  const branch = kind === "loops" ? loop?.branch : trace.branches[index];
  return branch && { key: branch.key, cells: branchCells(branch, loop?.spanBytes), start: branch.from };
}

function Head({ kind }: { kind: BranchList }) {
  const { mispredictedFirst } = view.value;
  const isRange = kind === "ranges";
  const sortable = (label: string, sorts: boolean, title?: string) => (
    <Heading kind="number pair" title={title} sorted={mispredictedFirst === sorts ? "descending" : undefined}>
      <button
        type="button"
        onClick={() => sorts !== mispredictedFirst && go({ view: { mispredictedFirst: sorts } })}
      >
        {mispredictedFirst === sorts && <Icon name="down" />}
        {label}
      </button>
    </Heading>
  );
  return (
    <>
      {isRange ? <Heading kind="number pair">Executed</Heading> : sortable("Taken", false)}
      {!isRange && sortable("Mispredicted", true, "And its share of the times taken")}
      {!isRange && (
        <Heading kind="number" title="Mean cycles since the branch before">
          Cycles
        </Heading>
      )}
      {kind === "loops" && (
        <Heading kind="number" title="The loop's span">
          Bytes
        </Heading>
      )}
      <Heading kind="subject">From</Heading>
      <Heading kind="subject">To</Heading>
    </>
  );
}

/** The Branches view: tables of the branches that a profile recorded. */
export function BranchesView() {
  const list = useList();
  const answer = useAsk(
    "view",
    () => ({
      options: options.value,
      query: {
        side: options.value.only,
        mispredictedFirst: view.value.mispredictedFirst,
        search: search.value,
        list: view.value.branchList,
        locate: choice.value?.row,
        window: list.scroll.window.value,
      },
    }),
    (asked) => engine.branches(asked.options, asked.query),
  );
  const latest = answer.latest.value;
  const { branchCount = 0, loopCount = 0, rangeCount = 0 } = latest?.value ?? {};
  const counts = { branches: branchCount, instructions: branchCount, loops: loopCount, ranges: rangeCount };
  const kind = latest?.question.query.list ?? view.value.branchList;
  const rowAt = (index: number) =>
    latest && rowOf(latest.value, kind, index - latest.question.query.window.start);
  const choose = useSelectedRow(list, {
    fresh: answer.fresh.value,
    rowAt,
    located: latest?.value.located,
    selectionOf: ({ key, start }) => ({ row: key, function: start.function ?? "" }),
  });

  // A new order is read from its top. In another list, the selected branch is brought on screen.
  useLayoutEffect(
    () => list.scroll.moveTo(0),
    [latest?.question.query.mispredictedFirst, latest?.question.query.search.text],
  );
  useLayoutEffect(() => {
    list.scroll.moveTo(0);
    if (latest?.value.located !== undefined) list.scroll.reveal(latest.value.located, "middle");
  }, [kind, latest === undefined]);

  const chosenRow = choice.value?.row;
  useLayoutEffect(() => {
    if (chosenRow && "branch" in chosenRow) codeTab.value = "assembly";
  }, [fingerprint(chosenRow)]);

  const rowsToCopy = async () => {
    const present = await answer.present();
    const start = present?.value.located;
    if (!present || start === undefined) return undefined;
    return { branches: { ...present.question.query, window: { start, length: 1 } } };
  };

  const choices = [
    { value: "branches", label: `Taken ${branchCount}`, hint: "Branches that were taken" },
    { value: "loops", label: `Loops ${loopCount}`, hint: "Backward branches" },
    {
      value: "ranges",
      label: `Ranges ${rangeCount}`,
      hint: "Code that ran straight through, from one branch to the next",
    },
  ] as const;
  const show = (branchList: BranchList) =>
    branchList !== view.value.branchList && go({ view: { branchList } });

  const addsTargets = view.value.branchList === "instructions";
  const chosenList = view.value.branchList === "instructions" ? "branches" : view.value.branchList;
  const bar = (
    <>
      <Segments label="List" choices={choices} value={chosenList} onChoose={show} />
      {chosenList === "branches" && (
        <Check checked={addsTargets} onChange={(wanted) => show(wanted ? "instructions" : "branches")}>
          Add up each instruction's targets
        </Check>
      )}
      {latest?.value.ignoresFilters && (
        <span class="caution shrinks" title="Branch records have no stacks, threads or times.">
          Filters do not apply to branches.
        </span>
      )}
      {showsChange.value && (
        <span class="dim shrinks">The candidate's counts: addresses do not pair across builds.</span>
      )}
    </>
  );

  return (
    <ViewFrame answer={answer} bar={bar} controls={{ rowsToCopy }}>
      <Grid
        label="Branches"
        focusName="view"
        list={list}
        count={counts[kind]}
        head={<Head kind={kind} />}
        row={(index) => {
          const row = rowAt(index);
          return row && { cells: row.cells };
        }}
        onMove={choose}
        onMenu={(index, at) => openBranchMenu(rowAt(index)?.start.function, at)}
        onEnter={() => showCode("assembly")}
      />
      {latest && counts[kind] === 0 && (
        <Placeholder>
          {latest.question.query.search.text ? "Nothing matches the search." : "The trace has none of these."}
        </Placeholder>
      )}
    </ViewFrame>
  );
}
