import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { engine, type InstructionRow, type Routine } from "../../engine/index.ts";
import { fingerprint, useAsk } from "../../state/ask.ts";
import { selection, showsChange } from "../../state/overview.ts";
import { options } from "../../state/steps.ts";
import { adviceText } from "../../ui/advice.ts";
import { Select } from "../../ui/controls.tsx";
import { BriefCell } from "../../ui/costs.tsx";
import { Cell, Grid, Heading, useList } from "../../ui/grid.tsx";
import { MessageText, Placeholder } from "../../ui/message.tsx";
import { inLanes, JumpArrows } from "./jumps.tsx";
import { CodePane, HeatMarks, useOpenAt } from "./pane.tsx";

/** The selected function's instructions, with the cost of each. */
export function AssemblyPane() {
  const chosen = useSignal<{ subject: string; routine: number } | undefined>(undefined);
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
  const row = selection.value?.row;
  const address = row && "branch" in row ? row.branch.from : undefined;
  const subject = fingerprint([key, address]);
  const holder = routines.findIndex(({ rows }) => rows.some((each) => each.address === address));
  const index =
    chosen.value?.subject === subject && chosen.value.routine < routines.length
      ? chosen.value.routine
      : Math.max(0, holder);
  const routine = routines[index];

  const bar = routine && (
    <>
      {problem && (
        <span class="caution shrinks" title={adviceText({ text: `${problem.what}.`, need: problem.need })}>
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
          onChoose={(each) => (chosen.value = { subject, routine: Number(each) })}
        />
      ) : (
        <span class="dim shrinks" title={routine.name}>
          in {routine.name}
        </span>
      )}
    </>
  );

  return (
    <CodePane answer={answer} subject={`${key} ${index}`} bar={bar}>
      {routine ? (
        <Instructions key={`${key} ${index}`} routine={routine} address={address} />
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

/** Opens at the instruction at `address` if the routine has it, or else at its hottest. */
function Instructions({ routine, address }: { routine: Routine; address: string | undefined }) {
  const list = useList();
  const { entries, heats, jumps, hottest } = useMemo(() => interleave(routine), [routine]);
  const asked = entries.findIndex(({ row, isSource }) => !isSource && row.address === address);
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
