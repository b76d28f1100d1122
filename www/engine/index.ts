// Everything that components may know of the core and its workers.

import type * as Core from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { embeddedFiles, licences, pageWith } from "./embedded.ts";
import {
  add,
  addExample,
  addSeries,
  edit,
  openAs,
  openPassedOver,
  openSeries,
  question,
  showBuilds,
  wasGivenFiles,
} from "./intake.ts";
import { renewReaders } from "./pool.ts";
import { offer, withdrawOffer } from "./series/offer.ts";
import { onShelf, series, setOrder } from "./series/open.ts";
import { saveBuilds } from "./series/saving.ts";
import { leftOut, progress, startTotals, trend, trendAsMarkdown } from "./series/totals.ts";
import { backlog, busy, cancel, cancelAll, dismiss, drops, restored, revision } from "./status.ts";
import type { QueryName } from "./worker.ts";

export type * from "../generated/profscope.js";
export type { Licence } from "./embedded.ts";
export type { Entry, Input } from "./input.ts";
export type { Question } from "./intake.ts";
export { Refusal } from "./messages.ts";
export type { Build } from "./series/open.ts";
export type { Drop } from "./status.ts";
export { unpack } from "./unpack.ts";

/** The build sets the version. */
declare const VERSION: string;

/**
 * Queries run one at a time. One whose `signal` is aborted before its turn is never run, and rejects
 * with the signal's reason; one that has started is still answered.
 */
function query<Name extends QueryName>(name: Name) {
  type Method = Core.Workspace[Name];
  return (...given: [...Parameters<Method>, signal?: AbortSignal]) => {
    const values: unknown[] = given;
    const signal = values.find((value) => value instanceof AbortSignal);
    const parameters = values.filter((value) => value !== signal);
    return analysis.ask(name, parameters, signal) as Promise<ReturnType<Method>>;
  };
}

/** Writes a file. `withSeries` adds all builds of the open series to a saved file. */
async function exportFile(options: Core.AnalysisOptions, asked: Core.ExportQuery, withSeries = false) {
  if (!withSeries) return query("export")(options, asked);
  const { builds, notices } = await saveBuilds(asked);
  const { blob, exported } = await query("exportSeries")(options, asked, builds);
  return { blob, exported: { ...exported, notices } };
}

/** Writes this page with the runs inside. */
async function saveReport(
  options: Core.AnalysisOptions,
  asked: Omit<Core.ExportQuery, "to" | "side">,
  withSeries = false,
) {
  const { blob, exported } = await exportFile(
    options,
    { ...asked, to: "profscope", side: undefined },
    withSeries,
  );
  const fileName = exported.fileName.replace(/(\.[^.]*)?$/, ".html");
  return { blob: await pageWith(blob), exported: { ...exported, fileName } };
}

/** The page's one way to load files, to watch their progress and to query the core. */
export const engine = {
  add,
  addExample,
  question,
  wasGivenFiles,
  drops,
  backlog,
  cancel,
  cancelAll,
  dismiss,
  openAs,
  openPassedOver,
  edit,
  revision,
  busy,
  restored,

  series: {
    open: series,
    offer,
    withdrawOffer,
    start: openSeries,
    add: addSeries,
    setOrder,
    onShelf,
    showBuilds,
    startTotals,
    progress,
    leftOut,
    trend,
    trendAsMarkdown,
  },

  shelf: query("shelf"),
  summary: query("summary"),
  story: query("story"),
  contexts: query("contexts"),
  contextsNamed: query("contextsNamed"),
  matches: query("matches"),
  functions: query("functions"),
  tree: query("tree"),
  flame: (options: Core.AnalysisOptions, asked: Core.FlameQuery): Promise<Core.Flame> =>
    query("flame")(options, asked).then(JSON.parse),
  timeline: (options: Core.AnalysisOptions, asked: Core.TimelineQuery): Promise<Core.Timeline> =>
    query("timeline")(options, asked).then(JSON.parse),
  moment: query("moment"),
  timeRange: query("timeRange"),
  node: query("node"),
  stackText: query("stackText"),
  copyRows: query("copyRows"),
  graph: query("graph"),
  inspect: query("inspect"),
  source: query("source"),
  assembly: query("assembly"),
  branches: query("branches"),
  find: query("find"),
  tryRule: query("tryRule"),
  formats: query("formats"),
  exportTargets: query("exportTargets"),

  export: exportFile,
  saveReport,
  /** Writes this page with no files inside. */
  savePage: () => pageWith(),
  version: VERSION,
  licences,
};

analysis.warmUp();
renewReaders();
for (const side of ["baseline", "candidate"] as const) add(embeddedFiles(side), side, { isBuiltIn: true });
