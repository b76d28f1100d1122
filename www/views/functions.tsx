import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { engine, type FunctionsQuery, type Grouping } from "../engine/index.ts";
import { openSubjectMenu } from "../panels/subject-menu.ts";
import { functionAlone, showCode } from "../state/actions.ts";
import { fingerprint, useAsk } from "../state/ask.ts";
import { search, selection, showsChange, summary } from "../state/overview.ts";
import { FIRST_STEP, go, options, view } from "../state/steps.ts";
import { Check, counted, Opener, Select, withOrWithout } from "../ui/controls.tsx";
import { Cell, Grid, useList } from "../ui/grid.tsx";
import { Icon } from "../ui/icon.tsx";
import { openMenu } from "../ui/menu.tsx";
import { Placeholder } from "../ui/message.tsx";
import { below } from "../ui/popup.tsx";
import { ViewFrame } from "./frame.tsx";
import { FunctionCells, FunctionsHead, GROUPINGS } from "./function-columns.tsx";
import { useSelectedRow } from "./selected-row.ts";

/** The Functions view: a sortable table of costs by function, or by another grouping. */
export function FunctionsView() {
  const list = useList();
  const noiseOpen = useSignal(false);
  const unfolded = useSignal<string[]>([]);
  /** The other end of a range of rows, marked with Shift. */
  const anchor = useSignal<number | undefined>(undefined);
  const answer = useAsk(
    "view",
    () => {
      const { grouping, sort, columns } = view.value;
      const query: FunctionsQuery = {
        grouping,
        sort,
        columns,
        search: search.value,
        foldUnresolved: true,
        unfolded: unfolded.value,
        // What is searched for is shown, changed or not.
        foldNoise: showsChange.value && !noiseOpen.value && !search.value.text,
        window: list.scroll.window.value,
        locate: selection.value?.function,
        recordedNames: false,
      };
      return { options: options.value, query };
    },
    (asked) => engine.functions(asked.options, asked.query),
  );
  const latest = answer.latest.value;
  const table = latest?.value;
  const rowAt = (index: number) => latest?.value.rows[index - latest.question.query.window.start];
  const { choose } = useSelectedRow(list, {
    fresh: answer.fresh.value,
    rowAt,
    located: table?.located,
    selectionOf: (row) => functionAlone(row.subject.key),
    standsFor: (row, selected) => row.subject.key === selected.function,
  });

  useLayoutEffect(() => {
    anchor.value = undefined;
    list.scroll.moveTo(0);
  }, [fingerprint([view.value.grouping, view.value.sort, search.value])]);

  const ends = [anchor.value ?? -1, anchor.value === undefined ? -1 : (list.cursor.value ?? -1)];
  const firstMarked = Math.min(...ends);
  const lastMarked = Math.max(...ends);
  const markedRows = async () => {
    if (!latest || firstMarked < 0) return [];
    const window = { start: firstMarked, length: lastMarked - firstMarked + 1 };
    const { rows } = await engine.functions(latest.question.options, { ...latest.question.query, window });
    return [...new Set(rows.map((row) => row.subject.key))];
  };

  const rowCount = table?.rowCount ?? 0;
  const hasNoiseFold = showsChange.value && !search.value.text && !!table?.noiseCount;
  const isNoiseFold = (index: number) => index === rowCount && !noiseOpen.value;
  const unfold = (index: number) => {
    const row = rowAt(index);
    if (isNoiseFold(index)) noiseOpen.value = true;
    else if (row?.folded) unfolded.value = [...unfolded.value, row.subject.module];
    else return false;
    return true;
  };
  const foldAgain = (index: number) => {
    const subject = rowAt(index)?.subject;
    if (subject?.unresolved) unfolded.value = withOrWithout(unfolded.value, [subject.module], false);
    return true;
  };

  const shape = {
    grouping: latest?.question.query.grouping ?? view.value.grouping,
    columns: latest?.question.query.columns ?? [],
    hasCalls: table?.rows.some((row) => row.calls) ?? false,
    hasDots: table?.rows.some((row) => row.runs) ?? false,
    hasIntervals: table?.rows.some((row) => row.own.comparison?.low) ?? false,
  };
  const noiseText = `${table?.noiseCount.toLocaleString("en-US")} within noise or unchanged`;
  const noiseFold = (
    <Cell kind="subject fold">
      <Icon name="right" />
      {noiseText}
    </Cell>
  );

  const bar = (
    <>
      <GroupingControl />
      <ColumnsControl />
      {hasNoiseFold && (
        <Check checked={noiseOpen.value} onChange={(checked) => (noiseOpen.value = checked)}>
          Show noise
        </Check>
      )}
      {unfolded.value.length > 0 && (
        <button type="button" class="quiet" onClick={() => (unfolded.value = [])}>
          Fold unresolved
        </button>
      )}
      {table?.estimated && <span class="caution">totals estimated from call edges</span>}
      <span class="spacer" />
      {table && <span class="dim">{counted(rowCount, "row")}</span>}
    </>
  );

  return (
    <ViewFrame answer={answer} bar={bar} controls={{ markedRows }}>
      <Grid
        label="Functions"
        focusName="view"
        list={list}
        count={rowCount + (hasNoiseFold && !noiseOpen.value ? 1 : 0)}
        head={<FunctionsHead shape={shape} />}
        row={(index) => {
          if (isNoiseFold(index)) return { cells: noiseFold };
          const row = rowAt(index);
          const marked = index >= firstMarked && index <= lastMarked;
          return (
            row && { cells: <FunctionCells row={row} shape={shape} onUnfold={() => unfold(index)} />, marked }
          );
        }}
        onMove={(index, event) => {
          anchor.value = event.shiftKey ? (anchor.value ?? list.cursor.value) : undefined;
          if (!isNoiseFold(index)) void choose(index);
        }}
        onClick={(index) => isNoiseFold(index) && unfold(index)}
        onDoubleClick={(index) => unfold(index) || showCode("source")}
        onEnter={(index) => unfold(index) || showCode("source")}
        onKey={(key, index) =>
          (key === "ArrowRight" && unfold(index)) || (key === "ArrowLeft" && foldAgain(index))
        }
        onMenu={(index, at) => {
          const row = rowAt(index);
          if (row) openSubjectMenu(row.subject, at);
        }}
      />
      {table && rowCount === 0 && !hasNoiseFold && (
        <Placeholder>
          {search.value.text ? "Nothing matches the search." : "Nothing has cost here."}
        </Placeholder>
      )}
    </ViewFrame>
  );
}

function GroupingControl() {
  const choices = Object.entries(GROUPINGS)
    .map(([value, noun]) => ({ value: value as Grouping, label: `By ${noun.toLowerCase()}` }))
    .filter(({ value }) => value !== "line" || summary.value?.hasLines || view.value.grouping === "line");
  return (
    <Select
      label="Grouping"
      choices={choices}
      value={view.value.grouping}
      onChoose={(grouping) => go({ view: { grouping } })}
    />
  );
}

function ColumnsControl() {
  const others = summary.value?.metrics.filter(({ name }) => name !== summary.value?.metric) ?? [];
  const { columns, sort } = view.value;
  const show = (names: string[]) => {
    const sortedByGone = typeof sort.by === "object" && !names.includes(sort.by.metric);
    go({ view: { columns: names, sort: sortedByGone ? FIRST_STEP.view.sort : sort } });
  };
  const items = others.map(({ name, title }) => ({
    label: title ? `${name}: ${title}` : name,
    checked: columns.includes(name),
    run: () => show(withOrWithout(columns, [name], !columns.includes(name))),
  }));
  const allOrNone = [
    { label: "All", run: () => show(others.map(({ name }) => name)) },
    { label: "None", run: () => show([]) },
  ];
  if (others.length === 0) return null;
  return (
    <Opener onClick={(event) => openMenu("Columns", below(event.currentTarget), [items, allOrNone])}>
      Columns
    </Opener>
  );
}
