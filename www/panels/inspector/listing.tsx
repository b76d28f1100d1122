// A source file with its costs in the gutter; in a comparison, both versions side by side.

import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { LineCallee, Listing, SourceLine, SourceRow } from "../../engine/index.ts";
import { functionAlone, jumpTo } from "../../state/actions.ts";
import { SIDE_NAMES } from "../../state/sides.ts";
import { counted, withOrWithout } from "../../ui/controls.tsx";
import { BriefCell } from "../../ui/costs.tsx";
import { Cell, Grid, Heading, useList } from "../../ui/grid.tsx";
import { Icon } from "../../ui/icon.tsx";
import { baseName, Name, Tag } from "../../ui/name.tsx";
import { highlighter, type Token } from "./highlight.ts";
import { HeatMarks, useOpenAt } from "./pane.tsx";

/** A row of the listing, or under an expanded one something that it calls. */
interface Entry {
  index: number;
  row: SourceRow;
  callee?: LineCallee;
}

export function SourceListing({ listing }: { listing: Listing }) {
  const { rows, path, aligned, hasText } = listing;
  const list = useList();
  const expanded = useSignal<number[]>([]);
  const entries = useMemo(
    () =>
      rows.flatMap((row, index): Entry[] => {
        const callees = expanded.value.includes(index) ? (row.cost?.callees ?? []) : [];
        return [{ index, row }, ...callees.map((callee) => ({ index, row, callee }))];
      }),
    [rows, expanded.value],
  );
  const heats = useMemo(
    () => entries.map(({ row, callee }) => (callee ? 0 : (row.cost?.heat ?? 0))),
    [entries],
  );
  const tokens = useMemo(() => {
    const of = (version: "line" | "base") =>
      highlighter(
        path,
        rows.map((row) => row[version]?.text ?? ""),
      );
    return { line: of("line"), base: of("base") };
  }, [rows]);
  const hottest = entries.findIndex(({ index }) => index === listing.hottest);
  useOpenAt(list, hottest, `${listing.hottest} ${listing.marked}`);

  const expand = ({ index }: Entry, wanted = !expanded.value.includes(index)) => {
    expanded.value = withOrWithout(expanded.value, [index], wanted);
  };
  const activate = (at: number) => {
    const entry = entries[at];
    if (entry?.callee) jumpTo(functionAlone(entry.callee.subject.key));
    else if (entry) expand(entry);
  };

  const cellsOf = ({ index, row, callee }: Entry) => {
    if (callee) return <CalleeCells callee={callee} />;
    const { cost, line, base, edited, leftOut } = row;
    if (leftOut > 0) return <Cell kind="code gap dim">{counted(leftOut, "line")} not in this report</Cell>;
    return (
      <>
        <BriefCell cost={cost?.own} />
        <BriefCell cost={cost?.total} heat={cost?.heat} />
        <Cell kind="opener-cell">
          {!!cost?.callees.length && <Icon name={expanded.value.includes(index) ? "down" : "right"} />}
        </Cell>
        {aligned && (
          <LineCells line={base} tokens={tokens.base(index)} mark={edited || !line ? "removed" : undefined} />
        )}
        {hasText ? (
          <LineCells
            line={line}
            tokens={tokens.line(index)}
            mark={aligned && (edited || !base) ? "added" : undefined}
          />
        ) : (
          <Cell kind="code">{line?.number ? `${baseName(path)}:${line.number}` : "no line"}</Cell>
        )}
      </>
    );
  };

  const isChange = rows.some(({ cost }) => cost?.own.comparison);
  const title = listing.side
    ? SIDE_NAMES[listing.side]
    : aligned
      ? SIDE_NAMES.candidate
      : baseName(path) || "Line";
  const head = (
    <>
      <Heading kind="number">{isChange ? "Δ self" : "Self"}</Heading>
      <Heading kind="number">{isChange ? "Δ total" : "Total"}</Heading>
      {aligned && <Heading kind="code first">{SIDE_NAMES.baseline}</Heading>}
      <Heading kind={aligned ? "code" : "code first"}>{title}</Heading>
    </>
  );

  return (
    <div class="listing">
      <Grid
        label={listing.side ? `Source of the ${listing.side}` : "Source"}
        focusName="code"
        list={list}
        count={entries.length}
        head={head}
        row={(at) => {
          const entry = entries[at];
          const followable = entry?.callee || entry?.row.cost?.callees.length;
          const isMarked = entry?.index === listing.marked && !entry?.callee;
          const look = `${followable ? "followable" : ""} ${isMarked ? "selected-line" : ""}`;
          return entry && { cells: cellsOf(entry), class: look };
        }}
        onClick={(at) => getSelection()?.isCollapsed !== false && activate(at)}
        onEnter={activate}
        onKey={(key, at) => {
          const entry = entries[at];
          if (!entry || (key !== "ArrowRight" && key !== "ArrowLeft")) return false;
          expand(entry, key === "ArrowRight");
          if (key === "ArrowLeft")
            list.cursor.value = entries.findIndex(({ index }) => index === entry.index);
          return true;
        }}
      />
      {hasText && <HeatMarks heats={heats} list={list} />}
    </div>
  );
}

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

function CalleeCells({ callee }: { callee: LineCallee }) {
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
