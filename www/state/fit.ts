// Keeps the options and the view meaningful as files come and go.

import { effect, untracked } from "@preact/signals";
import { engine } from "../engine/index.ts";
import { selecting } from "./actions.ts";
import { fingerprint } from "./ask.ts";
import { contexts, contextsAnswer, noRuns, summary, summaryAnswer } from "./overview.ts";
import { amend, FIRST_STEP, options, startOver, view, WHOLE } from "./steps.ts";

/** From now on, drops from the options and the view whatever the open files no longer have. */
export function keepOptionsFitting(): void {
  let viewedAlone = false;
  // In a series the options are those of all builds, and the shelf is empty between one pair and the next.
  const isSeries = () => engine.series.open.peek() !== undefined;

  effect(() => {
    const restored = engine.restored.value;
    if (!restored) return;
    viewedAlone = false;
    startOver(restored);
  });

  effect(() => {
    if (noRuns.value && summaryAnswer.latest.peek() && summaryAnswer.problem.value && !isSeries())
      startOver();
  });

  effect(() => {
    // With a range of time, that is the likelier cause, and the page offers to remove it.
    const { metric, time } = options.peek();
    if (summaryAnswer.fresh.value && summaryAnswer.problem.value && metric && !time && !isSeries()) {
      amend({ options: { metric: undefined } });
    }
  });

  effect(() => {
    const shown = summary.value;
    untracked(() => {
      // A comparison opens on what changed, wherever the reader was before.
      if (shown?.comparing && viewedAlone && !isSeries())
        amend({ view: { tab: undefined, zoom: WHOLE, ...selecting(undefined) } });
      viewedAlone = shown?.comparing === false;
      if (!shown || !summaryAnswer.fresh.value) return;
      if (!shown.comparing && options.value.only) amend({ options: { only: undefined } });
      const columns = view.value.columns.filter((name) =>
        shown.metrics.some((metric) => metric.name === name),
      );
      if (columns.length < view.value.columns.length)
        amend({ view: { columns, sort: FIRST_STEP.view.sort } });
    });
  });

  effect(() => {
    if (!contexts.value || !contextsAnswer.fresh.value || isSeries()) return;
    const knownThreads = new Set(
      contexts.value.groups.flatMap((group) => group.threads.map((row) => row.label)),
    );
    const knownKeys = new Set(contexts.value.labels.map((row) => row.label.key));
    const { threads, labels } = options.peek();
    const kept = {
      threads: threads.filter((thread) => knownThreads.has(thread)),
      labels: labels.filter((label) => knownKeys.has(label.key)),
    };
    if (fingerprint(kept) !== fingerprint({ threads, labels })) amend({ options: kept });
  });
}
