import { useSignal } from "@preact/signals";
import { engine, type RunRow, type Side } from "../engine/index.ts";
import { counted } from "../parts/controls.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { MessageText } from "../parts/message.tsx";
import { below, popup } from "../parts/popup.tsx";
import { otherSide } from "../state/sides.ts";

/** Beyond these, only the runs that need a look are listed until the rest are asked for. */
const FIRST_RUNS = 8;

/** The list of binaries says the others once, for all runs. */
export const ownNotices = (run: RunRow) => run.notices.filter((notice) => notice.kind !== "binary");

export function Runs({ side, runs }: { side: Side; runs: RunRow[] }) {
  const all = useSignal(false);
  const listed = runs.filter((run, index) => all.value || index < FIRST_RUNS || !run.included || run.outlier);
  const formats = new Set(runs.map((run) => run.formatTitle));
  const [sharedFormat] = formats.size === 1 ? formats : [];
  return (
    <>
      {listed.map((run) => (
        <Run key={run.item} side={side} run={run} showsFormat={!sharedFormat} spellsOut={runs.length === 1} />
      ))}
      {listed.length < runs.length && (
        <p class="shelf-note indented">
          <button type="button" class="link" onClick={() => (all.value = true)}>
            {counted(runs.length - listed.length, "more run")}
          </button>
        </p>
      )}
      {sharedFormat && runs.length > 1 && <p class="shelf-note indented dim">{sharedFormat}</p>}
    </>
  );
}

interface RunProps {
  side: Side;
  run: RunRow;
  showsFormat: boolean;
  /** There is room for its notices' text. */
  spellsOut: boolean;
}

function Run({ side, run, showsFormat, spellsOut }: RunProps) {
  const { item, name } = run;
  const notices = ownNotices(run);
  const openDetails = () => (popup.value = { title: name, content: <Details run={run} /> });
  const openItems = (event: MouseEvent) =>
    openMenu("Run", below(event.currentTarget), [
      [
        { label: "Details", run: openDetails },
        {
          label: `Move to the ${otherSide(side)}`,
          run: () => engine.edit({ move: { item, to: otherSide(side) } }),
        },
        { label: "Remove", run: () => engine.edit({ remove: { item } }) },
      ],
    ]);
  return (
    <div class="run">
      <div class="shelf-row">
        <label class="check file-name" title={`${run.path}\n${run.formatTitle}`}>
          <input
            type="checkbox"
            checked={run.included}
            disabled={run.conflict !== undefined}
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
            onClick={openDetails}
          >
            <Icon name="warning" />
            {notices.length}
          </button>
        )}
        <span class="total" title={`${run.total.exact} ${run.metric}`} aria-busy={run.resolving}>
          {run.total.text || 0}
        </span>
        <IconButton icon="more" label={`Menu of ${name}`} onClick={openItems} />
      </div>
      {(showsFormat || spellsOut) && <p class="shelf-note indented dim">{run.formatTitle}</p>}
      {[run.conflict, run.outlier, spellsOut && notices[0]?.what].map(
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
