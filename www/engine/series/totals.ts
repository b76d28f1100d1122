// The worker that holds the totals of the open series. They are made for one set of options, and anew for another.

import { computed, signal } from "@preact/signals";
import { transfer } from "comlink";
import type { AnalysisOptions, Message, Trend, TrendQuery } from "../../generated/profscope.js";
import { CANCELLED, Crash, messageOf, Refusal } from "../messages.ts";
import { Thread } from "../thread.ts";
import { type Build, series } from "./open.ts";
import { withBuild } from "./reading.ts";

interface Totals {
  builds: Build[];
  /** The options that they are made for, as JSON. */
  made: string;
  stop: AbortController;
  ready: Promise<Thread>;
}

let latest: Totals | undefined;
const read = signal<number>();
const failures = signal(new Map<string, Message>());

/** How many builds have been read, while they are being read. */
export const progress = computed(() => read.value);
/** The builds that could not be read, by name. The series goes on without them. */
export const leftOut = computed(() => failures.value);

series.subscribe((open) => {
  if (open?.builds === latest?.builds) return;
  latest?.stop.abort(new Refusal(CANCELLED));
  latest = undefined;
  read.value = undefined;
  failures.value = new Map();
});

/** Starts to read all builds with `options`, unless that has been done. It stops a reading with other options. */
export function startTotals(options: AnalysisOptions): Promise<Thread> {
  const builds = series.peek()?.builds ?? [];
  const made = JSON.stringify(options);
  if (latest?.made !== made) {
    latest?.stop.abort(new Refusal(CANCELLED));
    const stop = new AbortController();
    latest = { builds, made, stop, ready: readAll(builds, options, stop.signal) };
    // Whoever asks for the trend hears of a failure.
    latest.ready
      .catch(() => {})
      .then(() => {
        if (!stop.signal.aborted) read.value = undefined;
      });
  }
  return latest.ready;
}

async function readAll(builds: Build[], options: AnalysisOptions, stop: AbortSignal): Promise<Thread> {
  const thread = new Thread("series");
  stop.addEventListener("abort", () => thread.end(stop.reason));
  const failed = new Map<string, Message>();
  const pack = (build: Build, metric: string | undefined) => {
    const packing = withBuild(build, stop, {
      keepsTimes: options.time !== undefined,
      work: (service) => service.packBuild({ ...options, metric }, build.name),
    });
    // Its failure is taken up in its turn.
    packing.catch(() => {});
    return packing;
  };
  read.value = 0;
  await thread.call((service) => service.startSeries(options));
  let started: ReturnType<typeof pack>[] = [];
  for (const [index, build] of builds.entries()) {
    try {
      const { packed, metric } = await (started.shift() ?? pack(build, options.metric));
      // The first build chooses the metric. Only then can the rest be read side by side.
      if (index === failed.size) started = builds.slice(index + 1).map((later) => pack(later, metric));
      await thread.call((service) => service.addToSeries(build.name, transfer(packed, [packed.buffer])));
    } catch (error) {
      if (thread.ended) throw error instanceof Crash ? error : new Refusal(CANCELLED);
      failed.set(build.name, messageOf(error));
    }
    read.value = index + 1;
  }
  failures.value = failed;
  const [first] = failed.values();
  if (first && builds.length - failed.size < 2) throw new Refusal(first);
  return thread;
}

/** What changed along the series, as `options` show it. */
export async function trend(options: AnalysisOptions, query: TrendQuery): Promise<Trend> {
  return (await startTotals(options)).call((service) => service.trend(query));
}

/** The same as Markdown. */
export async function trendAsMarkdown(options: AnalysisOptions, query: TrendQuery): Promise<string> {
  return (await startTotals(options)).call((service) => service.trendAsMarkdown(query));
}
