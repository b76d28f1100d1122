// The picker of threads and labels.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import {
  type CostText,
  engine,
  type LabelRow,
  type ThreadGroup,
  type ThreadRow,
} from "../../engine/index.ts";
import { changeOptions } from "../../state/actions.ts";
import { useAsk } from "../../state/ask.ts";
import { contexts, optionsAtAnyTime } from "../../state/overview.ts";
import { ALL_THREADS, options } from "../../state/steps.ts";
import { Check, counted, grouped, Opener, withOrWithout } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { below, popup } from "../../ui/popup.tsx";

const OPENER_ID = "threads";

/** The picker lists at most this many groups, and threads of a group. Its field finds the rest. */
const MOST_LISTED = 200;

/** Opens the picker under its button, and does nothing where the header has no such button. */
export function openThreads(): void {
  const at = below(document.getElementById(OPENER_ID));
  if (at) popup.value = { title: "Threads and labels", at, content: <Picker /> };
}

/** Says which of `threads` count. */
function choiceText(threads: ThreadRow[]): string {
  const { threads: labels, threadPattern, hideIdleThreads } = options.value;
  const wanted = new Set(labels);
  const chosen = threads.filter(({ label }) => wanted.size === 0 || wanted.has(label));
  const idle = hideIdleThreads ? chosen.filter((thread) => thread.idle).length : 0;
  if (threadPattern) return hideIdleThreads ? "Some threads, none idle" : "Some threads";
  if (wanted.size === 0) return idle > 0 ? `All but ${counted(idle, "idle thread")}` : "All threads";
  if (idle > 0) return `${chosen.length - idle} of ${threads.length} threads, none idle`;
  return (chosen.length === 1 && chosen[0]?.text) || `${chosen.length} of ${threads.length} threads`;
}

/** The button that opens the picker. It is absent unless there are labels or several threads. */
export function ThreadsControl() {
  const threads = contexts.value?.groups.flatMap((group) => group.threads) ?? [];
  if (threads.length < 2 && !contexts.value?.labels.length) return null;
  return (
    <Opener id={OPENER_ID} onClick={openThreads}>
      {threads.length < 2 ? "Labels" : choiceText(threads)}
    </Opener>
  );
}

function Picker() {
  const narrowing = useSignal("");
  // The core adds up the threads of each group that are found.
  const found = useAsk(
    "later",
    () => (narrowing.value ? { options: optionsAtAnyTime.value, text: narrowing.value } : undefined),
    (asked) => engine.contextsNamed(asked.options, asked.text),
  ).latest.value?.value;
  const { groups = [], labels = [], idleThreads = 0 } = found ?? contexts.value ?? {};
  const showAll = () => {
    narrowing.value = "";
    changeOptions(ALL_THREADS);
  };
  return (
    <div class="picker">
      <div class="bar-line">
        <input
          type="text"
          aria-label="Find a thread or label"
          placeholder="Find"
          autocomplete="off"
          spellcheck={false}
          value={narrowing.value}
          onInput={(event) => (narrowing.value = event.currentTarget.value)}
        />
        <button type="button" onClick={showAll}>
          Show all
        </button>
      </div>
      {idleThreads > 0 && (
        <div class="picker-row">
          <Check
            checked={options.value.hideIdleThreads}
            onChange={(hideIdleThreads) => changeOptions({ hideIdleThreads })}
          >
            Leave out {counted(idleThreads, "idle thread")}
          </Check>
        </div>
      )}
      <div class="picker-list">
        {groups.slice(0, MOST_LISTED).map((group) => (
          <Group key={group.name} group={group} />
        ))}
        <Unlisted count={groups.length} />
        {found && groups.length + labels.length === 0 && (
          <p class="picker-row dim">No thread or label has that name.</p>
        )}
        {labels.length > 0 && <h3>Labels</h3>}
        {labels.map((row) => (
          <LabelChoice key={row.text} row={row} />
        ))}
      </div>
      {groups.some((group) => group.waiting > 0) && (
        <ul class="legend">
          <li>
            <span class="swatch working" />
            working
          </li>
          <li>
            <span class="swatch" />
            waiting
          </li>
        </ul>
      )}
    </div>
  );
}

function Unlisted({ count }: { count: number }) {
  return count > MOST_LISTED ? (
    <p class="picker-row dim">and {grouped(count - MOST_LISTED)} more: type to find them</p>
  ) : null;
}

function Group({ group }: { group: ThreadGroup }) {
  const open = useSignal(false);
  const [first, second] = group.threads;
  const idle = group.threads.every((thread) => thread.idle);
  if (first && !second) return <ThreadChoice {...first} labels={[first.label]} />;
  return (
    <>
      <ThreadChoice
        {...group}
        text={`${group.name} ×${group.threads.length}`}
        idle={idle}
        labels={group.threads.map(({ label }) => label)}
      >
        <IconButton
          icon={open.value ? "down" : "right"}
          label={`${open.value ? "Fold" : "List"} ${group.name}`}
          onClick={() => (open.value = !open.value)}
        />
      </ThreadChoice>
      {open.value && (
        <div class="picker-members">
          {group.threads.slice(0, MOST_LISTED).map((thread) => (
            <ThreadChoice key={thread.label} {...thread} labels={[thread.label]} />
          ))}
          <Unlisted count={group.threads.length} />
        </div>
      )}
    </>
  );
}

interface ThreadChoiceProps {
  text: string;
  labels: string[];
  cost: CostText;
  waiting: number;
  waitingText: string;
  idle: boolean;
  children?: ComponentChildren;
}

function ThreadChoice({ text, labels, cost, waiting, waitingText, idle, children }: ThreadChoiceProps) {
  const { threads } = options.value;
  const all = new Set(threads);
  const chosen = labels.filter((label) => all.has(label)).length;
  return (
    <div class="picker-row">
      <span class="picker-twisty">{children}</span>
      <Check
        checked={chosen === labels.length}
        mixed={chosen > 0 && chosen < labels.length}
        onChange={(wanted) => changeOptions({ threads: withOrWithout(threads, labels, wanted) })}
      >
        <span class={idle ? "shrinks dim" : "shrinks"} title={text}>
          {text}
        </span>
        {idle && <span class="tag">idle</span>}
      </Check>
      <Cost cost={cost} waiting={{ part: waiting, text: waitingText }} />
    </div>
  );
}

function LabelChoice({ row: { label, text, cost } }: { row: LabelRow }) {
  const { labels } = options.value;
  const others = labels.filter(({ key, value }) => key !== label.key || value !== label.value);
  return (
    <div class="picker-row">
      <span class="picker-twisty" />
      <Check
        checked={others.length < labels.length}
        onChange={(wanted) => changeOptions({ labels: wanted ? [...others, label] : others })}
      >
        <span class="shrinks" title={text}>
          {text}
        </span>
      </Check>
      <Cost cost={cost} />
    </div>
  );
}

function Cost({ cost, waiting }: { cost: CostText; waiting?: { part: number; text: string } }) {
  return (
    <>
      <span class="picker-cost" title={cost.exact}>
        {cost.text}
      </span>
      <span class="picker-cost dim">{cost.percent}</span>
      {contexts.value?.groups.some((group) => group.waiting > 0) && waiting !== undefined && (
        <span
          class="meter"
          role="img"
          aria-label={`${waiting.text} waiting`}
          title={`${waiting.text} waiting`}
        >
          <span class="working" style={{ width: `${(1 - waiting.part) * 100}%` }} />
        </span>
      )}
    </>
  );
}
