import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { engine, type FunctionKey, type InstructionRow, type Routine } from "../../engine/index.ts";
import { useAsk } from "../../state/ask.ts";
import { codeAddress } from "../../state/layout.ts";
import { selection, showsChange } from "../../state/overview.ts";
import { options } from "../../state/steps.ts";
import { Select } from "../../ui/controls.tsx";
import { BriefCell } from "../../ui/costs.tsx";
import { Cell, Grid, Heading, useList } from "../../ui/grid.tsx";
import { MessageText, Placeholder } from "../../ui/message.tsx";
import { inLanes, JumpArrows } from "./jumps.tsx";
import { CodePane, HeatMarks, useOpenAt } from "./pane.tsx";

/** The selected function's instructions, with the cost of each. */
export function AssemblyPane() {
  const chosen = useSignal<{ function: FunctionKey; routine: number } | undefined>(undefined);
  const answer = useAsk(
    "later",
    () =>
      selection.value && {
        options: options.value,
        query: { function: selection.value.function, side: options.value.only },
      },
    (asked) => engine.assembly(asked.options, asked.query),
  );
  const latest = answer.latest.value;
  if (!latest) return <CodePane answer={answer} />;
  const { routines, problem } = latest.value;
  const key = latest.question.query.function;
  const index =
    chosen.value?.function === key && chosen.value.routine < routines.length ? chosen.value.routine : 0;
  const routine = routines[index];

  const bar = routine && (
    <>
      {problem && (
        <span class="caution shrinks" title={problem.what}>
          {problem.what}
        </span>
      )}
      {showsChange.value && <span class="dim shrinks">The candidate's code and costs</span>}
      <span class="spacer" />
      {routines.length > 1 ? (
        <Select
          label="Compiled function"
          choices={routines.map(({ name }, each) => ({ value: `${each}`, label: `in ${name}` }))}
          value={`${index}`}
          onChoose={(each) => (chosen.value = { function: key, routine: Number(each) })}
        />
      ) : (
        <span class="dim shrinks" title={routine.name}>
          in {routine.name}
        </span>
      )}
    </>
  );

  return (
    <CodePane answer={answer} bar={bar}>
      {routine ? (
        <Instructions key={`${key} ${index}`} routine={routine} />
      ) : (
        <Placeholder>
          {problem ? <MessageText message={problem} /> : "The profile has no addresses for this function."}
        </Placeholder>
      )}
    </CodePane>
  );
}

/** The instructions with their source lines between them, and the jumps by the rows of that list. */
function interleave({ rows, hottest }: Routine) {
  const entries: { row: InstructionRow; isSource: boolean }[] = [];
  const positions = rows.map((row) => {
    if (row.source) entries.push({ row, isSource: true });
    return entries.push({ row, isSource: false }) - 1;
  });
  const jumps = rows.flatMap(({ jumpsTo }, index) => {
    const from = positions[index];
    const to = positions[jumpsTo ?? -1];
    return from === undefined || to === undefined ? [] : [{ from, to }];
  });
  const heats = entries.map(({ row, isSource }) => (isSource ? 0 : row.heat));
  return { entries, heats, jumps: inLanes(jumps, entries.length), hottest: positions[hottest] ?? 0 };
}

function Instructions({ routine }: { routine: Routine }) {
  const list = useList();
  const { entries, heats, jumps, hottest } = useMemo(() => interleave(routine), [routine]);
  const asked = entries.findIndex(({ row, isSource }) => !isSource && row.address === codeAddress.value);
  useOpenAt(list, asked < 0 ? hottest : asked, `${hottest} ${asked}`);

  const followJump = (at: number) => {
    const jump = jumps.find(({ from }) => from === at);
    if (!jump) return;
    list.cursor.value = jump.to;
    list.scroll.reveal(jump.to, "middle");
  };

  const cellsOf = (row: InstructionRow, isSource: boolean, at: number) => (
    <>
      <BriefCell cost={isSource ? undefined : row.own} />
      <BriefCell cost={isSource ? undefined : row.total} heat={heats[at]} kind="roomy" />
      <Cell kind="address dim">{!isSource && row.address}</Cell>
      <Cell kind="jumps">
        <JumpArrows jumps={jumps} row={at} cursor={list.cursor.value} />
      </Cell>
      {isSource ? (
        <Cell kind="code comment">{row.source?.trim()}</Cell>
      ) : (
        <Cell kind="code" title={[row.text, row.target, row.branch].filter(Boolean).join("\n")}>
          {row.text}
          {row.target && <span class="keyword"> {row.target}</span>}
          {row.branch && <span class={row.mispredicted ? "remark more" : "remark dim"}> {row.branch}</span>}
        </Cell>
      )}
      <Cell kind="place roomy" title={row.place}>
        {row.place !== entries[at - 1]?.row.place && row.place}
      </Cell>
    </>
  );

  const head = (
    <>
      <Heading kind="number">Self</Heading>
      <Heading kind="number roomy">Total</Heading>
      <Heading kind="address">Address</Heading>
      <Heading kind="jumps">
        <span class="unseen">Jumps</span>
      </Heading>
      <Heading kind="code">Instruction</Heading>
      <Heading kind="place roomy">Line</Heading>
    </>
  );

  const addressLength = routine.rows.at(-1)?.address.length ?? 0;
  return (
    <div class="listing" style={{ "--address-letters": `${Math.max(7, addressLength)}` }}>
      <Grid
        label="Assembly"
        focusName="code"
        list={list}
        count={entries.length}
        head={head}
        row={(at) => {
          const entry = entries[at];
          return entry && { cells: cellsOf(entry.row, entry.isSource, at) };
        }}
        onEnter={followJump}
        onDoubleClick={followJump}
      />
      <HeatMarks heats={heats} list={list} />
    </div>
  );
}
