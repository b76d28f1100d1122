import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Branches, type BranchRow, type CodePlace, engine } from "../engine/index.ts";
import { functionAlone, select, showCode } from "../state/actions.ts";
import { useAsk } from "../state/ask.ts";
import { codeAddress, codeTab } from "../state/layout.ts";
import { showsChange } from "../state/overview.ts";
import { options } from "../state/steps.ts";
import { Segments } from "../ui/controls.tsx";
import { ShareCell } from "../ui/costs.tsx";
import { Cell, Grid, Heading, useList } from "../ui/grid.tsx";
import { Icon } from "../ui/icon.tsx";
import { ViewFrame } from "./frame.tsx";

type Kind = "branches" | "loops" | "ranges";

function PlaceCell({ place }: { place: CodePlace }) {
  return (
    <Cell kind="subject" title={place.text}>
      <span class="name">
        <span class={place.text ? "dim" : ""}>{place.address}</span> {place.text}
      </span>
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
      <PlaceCell place={row.to} />
    </>
  );
}

/** A row's cells, and the place whose function it selects. */
function rowOf(trace: Branches, kind: Kind, index: number): [ComponentChildren, CodePlace] | undefined {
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
    return [cells, range.begin];
  }
  const loop = kind === "loops" ? trace.loops[index] : undefined;
  const branch = kind === "loops" ? loop?.branch : trace.branches[index];
  return branch && [branchCells(branch, loop?.spanBytes), branch.from];
}

function Head({ kind, mispredictedFirst }: { kind: Kind; mispredictedFirst: Signal<boolean> }) {
  const isRange = kind === "ranges";
  const sortable = (label: string, sorts: boolean, title?: string) => (
    <Heading
      kind="number pair"
      title={title}
      sorted={mispredictedFirst.value === sorts ? "descending" : undefined}
    >
      <button type="button" onClick={() => (mispredictedFirst.value = sorts)}>
        {mispredictedFirst.value === sorts && <Icon name="down" />}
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
  const kind = useSignal<Kind>("branches");
  const mispredictedFirst = useSignal(false);
  useLayoutEffect(() => () => (codeAddress.value = undefined), []);
  const answer = useAsk(
    "view",
    () => ({
      options: options.value,
      query: {
        side: options.value.only,
        mispredictedFirst: mispredictedFirst.value,
        window: list.scroll.window.value,
      },
    }),
    (asked) => engine.branches(asked.options, asked.query),
  );
  const latest = answer.latest.value;
  const { branchCount = 0, loopCount = 0, rangeCount = 0 } = latest?.value ?? {};
  const counts = { branches: branchCount, loops: loopCount, ranges: rangeCount };
  const rowAt = (index: number) =>
    latest && rowOf(latest.value, kind.value, index - latest.question.query.window.start);
  const choices = [
    { value: "branches", label: `Taken ${branchCount}`, hint: "Branches that were taken" },
    { value: "loops", label: `Loops ${loopCount}`, hint: "Backward branches" },
    {
      value: "ranges",
      label: `Ranges ${rangeCount}`,
      hint: "Code that ran straight through, from one branch to the next",
    },
  ] as const;
  const show = (next: Kind) => {
    kind.value = next;
    list.cursor.value = undefined;
    list.scroll.moveTo(0);
  };

  const bar = (
    <>
      <Segments label="List" choices={choices} value={kind.value} onChoose={show} />
      {showsChange.value && (
        <span class="dim shrinks">The candidate's counts: addresses do not pair across builds.</span>
      )}
    </>
  );

  return (
    <ViewFrame answer={answer} bar={bar}>
      <Grid
        label="Branches"
        focusName="view"
        list={list}
        count={counts[kind.value]}
        head={<Head kind={kind.value} mispredictedFirst={mispredictedFirst} />}
        row={(index) => {
          const row = rowAt(index);
          return row && { cells: row[0] };
        }}
        onMove={(index) => {
          const place = rowAt(index)?.[1];
          if (place?.function === undefined) return;
          codeTab.value = "assembly";
          codeAddress.value = place.address;
          select(functionAlone(place.function));
        }}
        onEnter={() => showCode("assembly")}
      />
    </ViewFrame>
  );
}
