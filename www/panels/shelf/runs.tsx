import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { engine, type Message, type RunRow, type ShelfSide, type Side } from "../../engine/index.ts";
import { showMetric } from "../../state/actions.ts";
import { otherSide } from "../../state/sides.ts";
import { counted } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { MessageText } from "../../ui/message.tsx";
import { baseName } from "../../ui/name.tsx";
import { below, popup } from "../../ui/popup.tsx";
import { chooseSeveral } from "./several.tsx";

/** Beyond this many, only the runs that need a look are listed until the rest are asked for. */
const FIRST_RUNS = 8;
const FIRST_SET_ASIDE = 3;

/** Gives a run's notices, but for those about binaries, which the list of binaries shows once. */
export const ownNotices = (run: RunRow) => run.notices.filter((notice) => notice.kind !== "binary");

/** Whether `run` is an outlier, was replaced or has notices of its own. */
export function needsALook(run: RunRow): boolean {
  return run.outlier !== undefined || run.replaced || ownNotices(run).length > 0;
}

/** Whether `run` has a notice that not all of `others` have. One that every run has is seen on the first. */
function hasNewNotice(run: RunRow, others: RunRow[]): boolean {
  const gist = ({ what }: Message) => what.replace(/[\d,.]+/g, "");
  const isIn = (other: RunRow, notice: Message) => other.notices.some((each) => gist(each) === gist(notice));
  return ownNotices(run).some((notice) => !others.every((other) => isIn(other, notice)));
}

/** The list of one side's runs, with those that were set aside. */
export function Runs({ side, files: { runs, repeats } }: { side: Side; files: ShelfSide }) {
  const admitted = runs.filter((run) => run.setAside === undefined);
  const setAside = runs.filter((run) => run.setAside !== undefined);
  const formats = new Set(admitted.map((run) => run.formatTitle));
  const [sharedFormat] = formats.size === 1 ? formats : [];
  const standsOut = (run: RunRow) =>
    !run.included ||
    run.outlier !== undefined ||
    run.replaced ||
    hasNewNotice(run, admitted.slice(0, FIRST_RUNS));
  return (
    <>
      <Folded runs={admitted} first={FIRST_RUNS} standsOut={standsOut} noun="more run">
        {(run) => (
          <Run
            key={run.item}
            side={side}
            run={run}
            siblings={runs}
            showsFormat={!sharedFormat}
            spellsOut={admitted.length === 1}
          />
        )}
      </Folded>
      {sharedFormat && admitted.length > 1 && <p class="shelf-note indented dim">{sharedFormat}</p>}
      {repeats && (
        <p class="shelf-note indented dim" role="status">
          {repeats}
        </p>
      )}
      {setAside.length > 0 && (
        <div class="shelf-heading minor">
          <h3>Found, and not added</h3>
        </div>
      )}
      <Folded runs={setAside} first={FIRST_SET_ASIDE} standsOut={() => false} noun="more profile">
        {(run) => <Run key={run.item} side={side} run={run} siblings={runs} />}
      </Folded>
    </>
  );
}

interface FoldedProps {
  runs: RunRow[];
  /** So many runs are always listed, and after them only those that stand out. */
  first: number;
  standsOut(run: RunRow): boolean;
  noun: string;
  children(run: RunRow): ComponentChildren;
}

function Folded({ runs, first, standsOut, noun, children }: FoldedProps) {
  const showsAll = useSignal(false);
  const listed = runs.filter((run, index) => showsAll.value || index < first || standsOut(run));
  return (
    <>
      {listed.map(children)}
      {listed.length < runs.length && (
        <p class="shelf-note indented">
          <button type="button" class="link" onClick={() => (showsAll.value = true)}>
            {counted(runs.length - listed.length, noun)}
          </button>
        </p>
      )}
    </>
  );
}

interface RunProps {
  side: Side;
  run: RunRow;
  /** All the runs on the same side as this one. */
  siblings: RunRow[];
  showsFormat?: boolean;
  /** Whether there is room for the text of the run's notices. */
  spellsOut?: boolean;
}

function openDetails(run: RunRow): void {
  popup.value = { title: run.name, content: <Details run={run} /> };
}

function openRunMenu(event: MouseEvent, { side, run, siblings }: RunProps): void {
  const to = otherSide(side);
  const neighbours = siblings.filter(({ folder }) => folder === run.folder).map(({ item }) => item);
  openMenu("Run", below(event.currentTarget), [
    [
      { label: "Details", run: () => openDetails(run) },
      { label: `Move to the ${to}`, run: () => engine.edit({ move: { items: [run.item], to } }) },
      { label: "Remove", run: () => engine.edit({ remove: { items: [run.item] } }) },
    ],
    [
      run.folder !== "" &&
        neighbours.length > 1 && {
          label: `Move all ${neighbours.length} runs of ${baseName(run.folder)}/`,
          run: () => engine.edit({ move: { items: neighbours, to } }),
        },
      siblings.length > 1 && {
        label: "Choose several…",
        run: () => chooseSeveral(side, siblings, [run.item]),
      },
    ],
  ]);
}

function Run(props: RunProps) {
  const { run, showsFormat, spellsOut } = props;
  const { item, name } = run;
  const notices = run.setAside === undefined ? ownNotices(run) : [];
  const isShown = run.included && !run.lacksMetric;
  return (
    <div class="run">
      <div class="shelf-row">
        <label class="check file-name" title={`${run.path}\n${run.formatTitle}`}>
          <input
            type="checkbox"
            checked={run.included}
            onChange={(event) => engine.edit({ include: { item, included: event.currentTarget.checked } })}
          />
          <bdi class="shrinks">{name}</bdi>
        </label>
        {notices.length > 0 && (
          <button
            type="button"
            class="quiet notices caution"
            aria-label={`${counted(notices.length, "notice")} of ${name}`}
            title={notices[0]?.what}
            onClick={() => openDetails(run)}
          >
            <Icon name="warning" />
            {notices.length}
          </button>
        )}
        <span
          class={isShown ? "total" : "total dim"}
          title={`${run.total.exact} ${run.metric}`}
          aria-busy={run.resolving}
        >
          {run.total.text || 0}
        </span>
        <IconButton icon="more" label={`Menu of ${name}`} onClick={(event) => openRunMenu(event, props)} />
      </div>
      {(showsFormat || spellsOut) && run.formatTitle !== name && (
        <p class="shelf-note indented dim">{run.formatTitle}</p>
      )}
      {run.setAside && <p class="shelf-note indented dim sentence">{run.setAside}</p>}
      {run.lacksMetric && (
        <p class="shelf-note indented">
          <button type="button" class="link" onClick={() => showMetric(run.metric)}>
            Show {run.metric}
          </button>
        </p>
      )}
      {run.replaced && (
        <p class="shelf-note indented caution">
          It has changed, and replaced the earlier file.{" "}
          <button type="button" class="link" onClick={() => engine.edit({ keepBoth: { item } })}>
            Keep both
          </button>
        </p>
      )}
      {[run.outlier, spellsOut && notices[0]?.what].map(
        (caution) =>
          caution && (
            <p key={caution} class="shelf-note indented caution">
              {caution}
            </p>
          ),
      )}
    </div>
  );
}

function Details({ run }: { run: RunRow }) {
  const facts = [
    { title: "File", value: run.path },
    { title: "Format", value: run.formatTitle },
    ...run.details,
  ];
  return (
    <div class="details">
      <dl>
        {facts.map(({ title, value }) => (
          <div key={title}>
            <dt class="dim">{title}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {run.notices.map((notice) => (
        <div key={notice.what} class="notice">
          <MessageText message={notice} />
        </div>
      ))}
    </div>
  );
}
