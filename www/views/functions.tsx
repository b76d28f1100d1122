import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { engine, type FunctionsQuery, type Grouping, type Window as Rows } from "../engine/index.ts";
import { openSubjectMenu } from "../panels/subject-menu.ts";
import { showCode } from "../state/actions.ts";
import { fingerprint, useAsk } from "../state/ask.ts";
import { isSelectionSettled, search, selection, showsChange, summary } from "../state/overview.ts";
import { amend, FIRST_STEP, go, options, view } from "../state/steps.ts";
import { Check, counted, grouped, Opener, Select, withOrWithout } from "../ui/controls.tsx";
import { Cell, Grid, useList } from "../ui/grid.tsx";
import { Icon } from "../ui/icon.tsx";
import { openMenu } from "../ui/menu.tsx";
import { Placeholder } from "../ui/message.tsx";
import { below } from "../ui/popup.tsx";
import { NothingLeft } from "./empty.tsx";
import { ViewFrame } from "./frame.tsx";
import { FunctionCells, FunctionsHead, GROUPINGS } from "./function-columns.tsx";
import { useRoomFor } from "./room.ts";
import { useSelectedRow } from "./selected-row.ts";

interface Marks {
  anchor: number;
  end: number;
}

function holds({ start, length }: Rows, index: number): boolean {
  return index >= start && index < start + length;
}

/** The rows between the marks, for as long as the cursor is among them. The fold of noise is not a row. */
function markedRange({ anchor, end }: Marks, cursor: number | undefined, rowCount: number): Rows | undefined {
  const start = Math.min(anchor, end);
  const last = Math.min(Math.max(anchor, end), rowCount - 1);
  const range = { start, length: last - start + 1 };
  return cursor !== undefined && holds(range, Math.min(cursor, rowCount - 1)) ? range : undefined;
}

/** The Functions view: a sortable table of costs by function, or by another grouping. */
export function FunctionsView() {
  const list = useList();
  const { showNoise, unfolded } = view.value;
  /** The two ends of a range of rows, marked with Shift. */
  const marks = useSignal<Marks | undefined>(undefined);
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
        unfolded: view.value.unfolded,
        // What is searched for is shown, changed or not.
        foldNoise: showsChange.value && !view.value.showNoise && !search.value.text,
        window: list.scroll.window.value,
        locate: selection.value,
        recordedNames: false,
      };
      return { options: options.value, query };
    },
    (asked) => engine.functions(asked.options, asked.query),
    isSelectionSettled,
  );
  const latest = answer.latest.value;
  const table = latest?.value;
  const rowAt = (index: number) => latest?.value.rows[index - latest.question.query.window.start];
  const choose = useSelectedRow(list, {
    fresh: answer.fresh.value,
    rowAt,
    located: table?.located,
    opensAtTop: true,
    selectionOf: (row) => ({ row: row.key, function: row.subject.key }),
  });

  useLayoutEffect(() => {
    list.scroll.moveTo(0);
  }, [fingerprint([view.value.grouping, view.value.sort, search.value])]);

  useLayoutEffect(() => {
    marks.value = undefined;
  }, [fingerprint([options.value, view.value.grouping, view.value.sort, search.value, showNoise, unfolded])]);

  const rowCount = table?.rowCount ?? 0;
  const marked = marks.value && markedRange(marks.value, list.cursor.value, rowCount);

  const rowsToCopy = async () => {
    const present = await answer.present();
    const start = present?.value.located;
    const window = marked ?? (start === undefined ? undefined : { start, length: 1 });
    return present && window && { functions: { ...present.question.query, window } };
  };
  const highlightedRow = async () => {
    const present = await answer.present();
    const start = present?.value.located;
    if (!present || start === undefined) return undefined;
    const { options, query } = present.question;
    const row =
      present.value.rows[start - query.window.start] ??
      (await engine.functions(options, { ...query, window: { start, length: 1 } })).rows[0];
    return row?.key;
  };

  const hasNoiseFold = showsChange.value && !search.value.text && !!table?.noiseCount;
  const isEmpty = table && rowCount === 0 && !hasNoiseFold;
  const count = rowCount + (hasNoiseFold && !showNoise ? 1 : 0);
  useRoomFor(table && count);
  const isNoiseFold = (index: number) => index === rowCount && !showNoise;
  const setUnfolded = (names: string[]) => amend({ view: { unfolded: names } });
  const unfold = (index: number) => {
    const row = rowAt(index);
    if (isNoiseFold(index)) go({ view: { showNoise: true } });
    else if (row && "unnamed" in row.key) setUnfolded(withOrWithout(unfolded, [row.key.unnamed], true));
    else return false;
    return true;
  };
  const foldAgain = (index: number) => {
    const subject = rowAt(index)?.subject;
    if (subject?.unresolved) setUnfolded(withOrWithout(unfolded, [subject.module], false));
    return true;
  };
  const open = async (index: number) => {
    if (unfold(index)) return;
    // The cursor may stand here for a selection made elsewhere, which knows nothing of this line or file.
    if (view.value.grouping !== "function") await choose(index);
    showCode("source");
  };

  const shape = {
    grouping: latest?.question.query.grouping ?? view.value.grouping,
    columns: latest?.question.query.columns ?? [],
    hasCalls: table?.rows.some((row) => row.calls) ?? false,
    hasDots: table?.rows.some((row) => row.runs) ?? false,
    hasIntervals: table?.rows.some((row) => row.own.comparison?.low) ?? false,
  };
  const noiseText = `${grouped(table?.noiseCount ?? 0)} unchanged or within noise`;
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
        <Check checked={showNoise} onChange={(checked) => go({ view: { showNoise: checked } })}>
          Show noise
        </Check>
      )}
      {unfolded.length > 0 && (
        <button type="button" class="quiet" onClick={() => setUnfolded([])}>
          Fold unresolved
        </button>
      )}
      {table?.estimated && (
        <span class="caution shrinks">totals estimated from call edges; calls are of the whole run</span>
      )}
      <span class="spacer" />
      {table && <span class="dim">{counted(rowCount, "row")}</span>}
    </>
  );

  return (
    <ViewFrame answer={answer} bar={bar} controls={{ highlightedRow, rowsToCopy }}>
      <Grid
        label="Functions"
        focusName="view"
        list={list}
        count={count}
        head={<FunctionsHead shape={shape} />}
        row={(index) => {
          if (isNoiseFold(index)) return { cells: noiseFold };
          const row = rowAt(index);
          return (
            row && {
              cells: (
                <FunctionCells
                  row={row}
                  shape={shape}
                  isEstimated={!!table?.estimated}
                  onUnfold={() => unfold(index)}
                />
              ),
              marked: marked && holds(marked, index),
            }
          );
        }}
        onMove={(index, event) => {
          const anchor = (marked && marks.value?.anchor) ?? list.cursor.value ?? index;
          marks.value = event.shiftKey ? { anchor, end: index } : undefined;
          if (!isNoiseFold(index)) void choose(index);
        }}
        onClick={(index) => isNoiseFold(index) && unfold(index)}
        onDoubleClick={open}
        onEnter={open}
        onKey={(key, index) =>
          (key === "ArrowRight" && unfold(index)) || (key === "ArrowLeft" && foldAgain(index))
        }
        onMenu={(index, at) => {
          const row = rowAt(index);
          if (!row) return;
          // A click among marked rows keeps the marks, and has not moved the cursor.
          list.cursor.value = index;
          void choose(index);
          openSubjectMenu(row.subject, at, row.key);
        }}
      />
      {isEmpty &&
        (search.value.text ? <Placeholder>Nothing matches the search.</Placeholder> : <NothingLeft />)}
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
