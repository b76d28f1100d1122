// The Trend view: the answer in a sentence, the total along the series, and what changed in which build.

import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { engine, type Trend } from "../../engine/index.ts";
import { Chips } from "../../panels/header/headline.tsx";
import { Warnings } from "../../panels/header/warnings.tsx";
import { viewControls } from "../../state/actions.ts";
import { fingerprint } from "../../state/ask.ts";
import { copy } from "../../state/clipboard.ts";
import { summary } from "../../state/overview.ts";
import { follow, trendAnswer, trendOptions, trendQuery } from "../../state/series.ts";
import { FIRST_STEP, go, options, view } from "../../state/steps.ts";
import { adviceText } from "../../ui/advice.ts";
import { Check, counted } from "../../ui/controls.tsx";
import { useList } from "../../ui/grid.tsx";
import { Failure, Placeholder } from "../../ui/message.tsx";
import { TotalPlot } from "./plot.tsx";
import { ChangesTable, linesOf } from "./table.tsx";

export function TrendView() {
  const trend = trendAnswer.latest.value?.value;
  const problem = trendAnswer.fresh.value && trendAnswer.problem.value;
  const read = engine.series.progress.value;
  const all = engine.series.open.value?.builds.length ?? 0;
  return (
    <div class="view trend" role="tabpanel" aria-label="Trend">
      {read !== undefined && (
        <div class="bar-line trend-progress">
          <progress aria-label="Builds read" max={all} value={read} />
          Reading {counted(all, "build")}…
        </div>
      )}
      {trend && !problem ? (
        <Answer trend={trend} />
      ) : (
        <div class="view-body">
          <h1 class="unseen">Trend</h1>
          {problem && (
            <Failure message={problem}>
              {fingerprint(options.value) !== fingerprint(FIRST_STEP.options) && (
                <button type="button" onClick={() => go({ options: FIRST_STEP.options })}>
                  Reset filters and rules
                </button>
              )}
            </Failure>
          )}
        </div>
      )}
    </div>
  );
}

function Answer({ trend }: { trend: Trend }) {
  const list = useList();
  const lines = useComputed(() => {
    const latest = trendAnswer.latest.value;
    return latest ? linesOf(latest.value) : [];
  }).value;
  const current = lines[list.cursor.value ?? 0];
  const isFresh = trendAnswer.fresh.value;
  const failed = [...engine.series.leftOut.value.keys()];
  const warnings = trend.warnings.map(adviceText);
  if (failed.length > 0) warnings.unshift(`Left out, since they could not be read: ${failed.join(", ")}.`);

  useLayoutEffect(() => {
    viewControls.value = {
      highlightedRow: async () => current?.row && { function: current.row.subject.key },
    };
  });
  useLayoutEffect(() => {
    list.cursor.value = lines.length > 0 ? 0 : undefined;
  }, [trend.headline, lines.length]);

  const copyMarkdown = () =>
    copy(
      "the trend",
      engine.series.trendAsMarkdown(trendOptions.value, { ...trendQuery.value, withSteady: false }),
    );
  return (
    <div class="view-body" aria-busy={!isFresh}>
      <div class="overview">
        <div class="bar-line headline">
          <h1>{trend.headline}</h1>
          {summary.value && <Chips summary={summary.value} />}
        </div>
        <p class="story">
          {trend.story.map(({ text, link }) =>
            link ? (
              <button type="button" class="link" onClick={() => follow(link)}>
                {text}
              </button>
            ) : (
              text
            ),
          )}{" "}
          <span class="dim">{trend.noise}</span>
        </p>
        <Warnings warnings={warnings} />
      </div>
      <TotalPlot trend={trend} marked={current?.change} />
      <div class="bar-line view-bar">
        <Check
          checked={trendQuery.value.withSteady === true}
          disabled={view.value.search.text !== ""}
          onChange={(showNoise) => go({ view: { showNoise } })}
        >
          Show {counted(trend.steadyCount, "steady function")}
        </Check>
        {trend.rows.length < trend.rowCount && (
          <span class="caution">
            The first {trend.rows.length} of {counted(trend.rowCount, "function")}. Search finds the others.
          </span>
        )}
        <span class="spacer" />
        <button type="button" class="quiet" onClick={copyMarkdown}>
          Copy as Markdown
        </button>
      </div>
      <div class="view-body">
        <ChangesTable trend={trend} lines={lines} list={list} />
        {lines.length === 0 && (
          <Placeholder>
            {view.value.search.text ? "No function matches." : "Nothing has really changed."}
          </Placeholder>
        )}
      </div>
    </div>
  );
}
