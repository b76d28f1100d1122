// A source file with its costs in the gutter; in a comparison, both versions, side by side if they fit.

import { useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { LineCallee, Listing, SourceLine } from "../../engine/index.ts";
import { functionAlone, jumpTo } from "../../state/actions.ts";
import { SIDE_NAMES } from "../../state/sides.ts";
import { counted, grouped, withOrWithout } from "../../ui/controls.tsx";
import { BriefCell } from "../../ui/costs.tsx";
import { Cell, Grid, Heading, useList } from "../../ui/grid.tsx";
import { Icon } from "../../ui/icon.tsx";
import { baseName, Name, Tag } from "../../ui/name.tsx";
import { useSize } from "../../ui/size.ts";
import { type Entry, entriesOf, widthForTwoColumns } from "./entries.ts";
import { highlighter, type Token } from "./highlight.ts";
import { HeatMarks, useOpenAt } from "./pane.tsx";

export function SourceListing({ listing }: { listing: Listing }) {
  const { rows, path, aligned, hasText } = listing;
  const list = useList();
  const expanded = useSignal<number[]>([]);
  const frame = useRef<HTMLDivElement>(null);
  const width = useSize(frame).value?.width ?? 0;
  const neededWidth = useMemo(() => (aligned ? widthForTwoColumns(listing) : 0), [rows]);
  const oneColumn = aligned && width < neededWidth;
  const twoColumns = aligned && !oneColumn;
  const entries = useMemo(
    () => entriesOf(rows, expanded.value, oneColumn),
    [rows, expanded.value, oneColumn],
  );
  const heats = useMemo(
    () => entries.map(({ row, callee, isFormer }) => (callee || isFormer ? 0 : (row.cost?.heat ?? 0))),
    [entries],
  );
  const entryOf = (row: number) => entries.findIndex(({ index, isFormer }) => index === row && !isFormer);
  const tokens = useMemo(() => {
    const of = (version: "line" | "base") =>
      highlighter(
        path,
        rows.map((row) => row[version]?.text ?? ""),
      );
    return { line: of("line"), base: of("base") };
  }, [rows]);
  useOpenAt(list, entryOf(listing.hottest), `${listing.hottest} ${listing.marked} ${oneColumn}`);

  const expand = ({ index }: Entry, wanted = !expanded.value.includes(index)) => {
    expanded.value = withOrWithout(expanded.value, [index], wanted);
  };
  const activate = (at: number) => {
    const entry = entries[at];
    if (typeof entry?.callee === "object") jumpTo(functionAlone(entry.callee.subject.key));
    else if (entry && canExpand(entry)) expand(entry);
  };

  const textOf = ({ index, row: { line, base, edited }, isFormer }: Entry) => {
    if (!hasText)
      return <Cell kind="code">{line?.number ? `${baseName(path)}:${line.number}` : "no line"}</Cell>;
    const former = (
      <LineCells line={base} tokens={tokens.base(index)} mark={edited || !line ? "removed" : undefined} />
    );
    const mark = aligned && (edited || !base) ? "added" : undefined;
    const present = <LineCells line={line} tokens={tokens.line(index)} mark={mark} />;
    if (oneColumn) return isFormer || !line ? former : present;
    return (
      <>
        {twoColumns && former}
        {present}
      </>
    );
  };

  const cellsOf = (entry: Entry) => {
    if (entry.callee) return <CalleeCells callee={entry.callee} />;
    const { leftOut } = entry.row;
    if (leftOut > 0) return <Cell kind="code gap dim">{counted(leftOut, "line")} not in this report</Cell>;
    const cost = entry.isFormer ? undefined : entry.row.cost;
    return (
      <>
        <BriefCell cost={cost?.own} />
        <BriefCell cost={cost?.total} heat={cost?.heat} />
        <Cell kind="opener-cell">
          {!!cost?.callees.length && <Icon name={expanded.value.includes(entry.index) ? "down" : "right"} />}
        </Cell>
        {textOf(entry)}
      </>
    );
  };

  const isChange = rows.some(({ cost }) => cost?.own.comparison);
  const alignedTitle = oneColumn
    ? `− ${SIDE_NAMES.baseline}   + ${SIDE_NAMES.candidate}`
    : SIDE_NAMES.candidate;
  const title = listing.side ? SIDE_NAMES[listing.side] : aligned ? alignedTitle : baseName(path) || "Line";
  const head = (
    <>
      <Heading kind="number">{isChange ? "Δ self" : "Self"}</Heading>
      <Heading kind="number">{isChange ? "Δ total" : "Total"}</Heading>
      {twoColumns && <Heading kind="code first">{SIDE_NAMES.baseline}</Heading>}
      <Heading kind={twoColumns ? "code" : "code first"}>{title}</Heading>
    </>
  );

  return (
    <div
      ref={frame}
      class={`listing ${oneColumn ? "one-column" : ""} ${hasText ? "" : "textless"} ${isChange ? "of-change" : ""}`}
    >
      <Grid
        label={listing.side ? `Source of the ${listing.side}` : "Source"}
        focusName="code"
        list={list}
        count={entries.length}
        head={head}
        row={(at) => {
          const entry = entries[at];
          const followable = entry && (typeof entry.callee === "object" || canExpand(entry));
          const isMarked = entry?.index === listing.marked && !entry?.callee && !entry?.isFormer;
          const look = `${followable ? "followable" : ""} ${isMarked ? "selected-line" : ""}`;
          return entry && { cells: cellsOf(entry), class: look };
        }}
        onClick={(at) => getSelection()?.isCollapsed !== false && activate(at)}
        onEnter={activate}
        onKey={(key, at) => {
          const entry = entries[at];
          if (!entry || (key !== "ArrowRight" && key !== "ArrowLeft")) return false;
          expand(entry, key === "ArrowRight");
          if (key === "ArrowLeft") list.cursor.value = entryOf(entry.index);
          return true;
        }}
      />
      {hasText && <HeatMarks heats={heats} list={list} />}
    </div>
  );
}

const canExpand = ({ row, callee, isFormer }: Entry) => !callee && !isFormer && !!row.cost?.callees.length;

const MARK_SIGNS = { added: "+", removed: "−" };

function LineCells({
  line,
  tokens,
  mark,
}: {
  line: SourceLine | undefined;
  tokens: Token[];
  mark?: "added" | "removed";
}) {
  const look = line ? (mark ?? "") : "absent";
  return (
    <>
      <Cell kind={`line-number ${look}`}>
        {line && mark && <span class="edit-sign">{MARK_SIGNS[mark]}</span>}
        {line?.number || ""}
      </Cell>
      <Cell kind={`code ${look}`} title={line?.text.trim()}>
        {line?.number === 0 ? (
          <span class="dim">no line</span>
        ) : (
          tokens.map(({ text, kind }) =>
            kind ? <span class={kind === "number" ? "literal" : kind}>{text}</span> : text,
          )
        )}
      </Cell>
    </>
  );
}

function CalleeCells({ callee }: { callee: LineCallee | number }) {
  if (typeof callee === "number") return <Cell kind="code gap dim">and {grouped(callee)} more</Cell>;
  return (
    <>
      <BriefCell cost={undefined} />
      <BriefCell cost={callee.total} />
      <Cell kind="subject callee">
        <Name subject={callee.subject} />
        {callee.subject.inlined && <Tag>inlined</Tag>}
      </Cell>
    </>
  );
}
