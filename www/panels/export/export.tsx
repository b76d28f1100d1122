// The dialog that writes a report, a picture, a table or a profile.

import { useSignal } from "@preact/signals";
import {
  type Cover,
  type Exported,
  type ExportTarget,
  engine,
  type Message,
  type Side,
} from "../../engine/index.ts";
import { fingerprint, plainMessageOf } from "../../state/ask.ts";
import { choice, runs, summary, tab } from "../../state/overview.ts";
import { isPairComing } from "../../state/series.ts";
import { options, view } from "../../state/steps.ts";
import { Check, counted, Segments } from "../../ui/controls.tsx";
import { MessageText } from "../../ui/message.tsx";
import { closePopup, popup } from "../../ui/popup.tsx";
import { useResult } from "../../ui/use-result.ts";
import { ContentChecks, CoverFields, coverOf } from "./contents.tsx";
import { download } from "./download.ts";

const REPORT: ExportTarget = {
  name: "report",
  title: "Report that reopens this view",
  extension: "html",
  binary: false,
  oneProfile: false,
  holdsTimes: true,
};

const PARTS = [
  { value: undefined, label: "Difference", hint: "Candidate minus baseline" },
  { value: "baseline", label: "Baseline" },
  { value: "candidate", label: "Candidate" },
] as const;

/** The preview's box holds this many strings; the rest are in its download. */
const MOST_PREVIEWED = 5000;

interface Written {
  blob: Blob;
  exported: Exported;
}

export function openExport(): void {
  popup.value = { title: "Export", content: <ExportForm /> };
}

/** Names what the page holds but does not show, if there is any such thing. */
function whatIsFiltered(): string | undefined {
  const parts = [
    summary.value?.isFiltered && "all that is filtered out",
    runs.value.some((run) => !run.included) && "the unticked runs",
  ];
  return parts.filter(Boolean).join(" and ") || undefined;
}

/** A browser submits on Enter in a field. This adds the side that was just chosen, which is a button. */
function saveOnEnter(event: KeyboardEvent): void {
  const { key, target } = event;
  if (key !== "Enter" || !(target instanceof HTMLButtonElement) || target.ariaPressed !== "true") return;
  event.preventDefault();
  target.form?.requestSubmit();
}

function ExportForm() {
  const targets = [REPORT, ...(useResult(() => engine.exportTargets()) ?? [])];
  const choices = useSignal({
    target: REPORT,
    side: options.peek().only as Side | undefined,
    hideNames: false,
    includeSources: false,
    wholeFiles: false,
    includeCode: false,
    typed: {} as Partial<Cover>,
    leaveOutFiltered: false,
    wholeSeries: true,
  });
  const outcome = useSignal<{ choices: string; written?: Written; problem?: Message } | undefined>(undefined);
  const working = useSignal(false);
  const { target, side, includeSources, wholeFiles, includeCode, typed, wholeSeries } = choices.value;
  const holdsRuns = target === REPORT || target.name === "profscope";
  const series = engine.series.open.value;
  const withSeries = holdsRuns && wholeSeries && series !== undefined;
  const hideNames = choices.value.hideNames && !withSeries;
  const leaveOutFiltered = choices.value.leaveOutFiltered && !withSeries;
  const cover = coverOf(typed, hideNames);
  const set = (change: Partial<typeof choices.value>) => (choices.value = { ...choices.value, ...change });
  const current = outcome.value?.choices === fingerprint(choices.value) ? outcome.value : undefined;
  const written = current?.written;
  const problem = current?.problem;
  const choosesSide = target.oneProfile && summary.value?.comparing;
  const filtered = whatIsFiltered();

  async function write(): Promise<Written | undefined> {
    if (written) return written;
    const asked = fingerprint(choices.value);
    const shown = {
      ...view.value,
      tab: tab.value,
      selection: choice.value,
      builds: withSeries ? view.value.builds : undefined,
    };
    const query = {
      view: shown,
      hideNames,
      includeSources: includeSources && holdsRuns && !hideNames,
      excerptsOnly: !wholeFiles && !withSeries,
      includeCode: includeCode && holdsRuns && !hideNames,
      cover,
      foldUnresolved: true,
      leaveOutFiltered: leaveOutFiltered && holdsRuns && filtered !== undefined,
    };
    // The dialog's choice of side overrides the header's.
    const through = choosesSide ? { ...options.value, only: undefined } : options.value;
    working.value = true;
    const writing =
      target === REPORT
        ? engine.saveReport(through, query, withSeries)
        : engine.export(
            through,
            { ...query, to: target.name, side: choosesSide ? side : undefined },
            withSeries,
          );
    outcome.value = await writing.then(
      (result) => ({ choices: asked, written: result }),
      (error) => ({ choices: asked, problem: plainMessageOf(error) }),
    );
    working.value = false;
    return outcome.value.written;
  }

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    const result = await write();
    if (!result) return;
    download(result.blob, result.exported.fileName);
    if (!hideNames && result.exported.notices.length === 0) closePopup();
  }

  return (
    <form class="export" onSubmit={save} onKeyDown={saveOnEnter}>
      <fieldset class="targets" aria-label="Format">
        {targets.map((each) => (
          <label key={each.name} class="check">
            <input
              type="radio"
              name="target"
              value={each.name}
              checked={each.name === target.name}
              // Otherwise the close button has the focus, and takes the Enter.
              autofocus={each === REPORT}
              onChange={() => set({ target: each })}
            />
            {each.title} <span class="dim">.{each.extension}</span>
          </label>
        ))}
      </fieldset>
      {choosesSide && (
        <Segments
          label="What to write"
          choices={PARTS}
          value={side}
          onChoose={(part) => set({ side: part })}
        />
      )}
      {series && holdsRuns && (
        <Check checked={wholeSeries} onChange={(checked) => set({ wholeSeries: checked })}>
          Include the series{" "}
          <span class="dim">all {counted(series.order.length, "build")}, with their names</span>
        </Check>
      )}
      {series && !withSeries && (
        <p class="caution">
          This writes only the comparison of {view.value.builds?.baseline} with {view.value.builds?.candidate}
          .
        </p>
      )}
      {holdsRuns && (
        <CoverFields
          withSeries={withSeries}
          cover={cover}
          onType={(change) => set({ typed: { ...typed, ...change } })}
        />
      )}
      {holdsRuns && (
        <ContentChecks
          contents={choices.value}
          hideNames={hideNames}
          withSeries={withSeries}
          onChange={set}
        />
      )}
      <Check checked={hideNames} disabled={withSeries} onChange={(checked) => set({ hideNames: checked })}>
        Hide names <span class="dim">numbered aliases; no source, code or build ids</span>
      </Check>
      {holdsRuns && filtered && (
        <div class="choice">
          <Check
            checked={leaveOutFiltered}
            disabled={withSeries}
            onChange={(checked) => set({ leaveOutFiltered: checked })}
          >
            Leave out what is filtered
          </Check>
          <p class={leaveOutFiltered ? "dim" : "caution"} aria-live="polite">
            {leaveOutFiltered
              ? "The file holds only what is left. Its reader cannot undo the filters."
              : `The file also holds ${filtered}.`}
          </p>
        </div>
      )}
      {problem && (
        <div role="alert" class="error">
          <MessageText message={problem} />
        </div>
      )}
      <div role="status" class="export-notices">
        {written?.exported.notices.map((notice) => (
          <MessageText key={notice.what} message={notice} />
        ))}
      </div>
      {written && hideNames && <Preview exported={written.exported} />}
      <div class="bar-line">
        <span class="dim">{working.value ? "Writing…" : !holdsRuns && filtered && "Filters apply."}</span>
        <span class="spacer" />
        {hideNames && (
          <button type="button" disabled={working.value} onClick={write}>
            Preview
          </button>
        )}
        <button type="submit" class="primary" disabled={working.value || isPairComing.value}>
          {target === REPORT ? "Save report" : "Download"}
        </button>
      </div>
    </form>
  );
}

function Preview({ exported: { strings, key } }: { exported: Exported }) {
  return (
    <div class="preview">
      <div class="bar-line">
        <span>{counted(strings.length, "string")} in the file</span>
        <span class="spacer" />
        {strings.length > MOST_PREVIEWED && (
          <button type="button" onClick={() => download(new Blob([strings.join("\n")]), "strings.txt")}>
            Download the whole list
          </button>
        )}
        {key && (
          <button
            type="button"
            title="The aliases and what they stand for. Keep it to yourself."
            onClick={() => download(new Blob([key]), "alias-key.csv")}
          >
            Download key
          </button>
        )}
      </div>
      <textarea
        readOnly
        aria-label="Strings in the file"
        rows={7}
        value={strings.slice(0, MOST_PREVIEWED).join("\n")}
      />
    </div>
  );
}
