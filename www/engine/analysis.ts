// The analysis worker, which holds the workspace, and the journal from which it can be rebuilt.

import { type Remote, transfer } from "comlink";
import type { Job, ReadResult, Receipt, SecondLook, Side } from "../generated/profscope.js";
import { noteWhetherWorkersReadBlobs } from "./browsers/blobs.ts";
import { Crash } from "./messages.ts";
import { busy, changed, spentOnQuery, Task } from "./status.ts";
import { Thread } from "./thread.ts";
import { buffersOf } from "./transfers.ts";
import type { QueryName, Service } from "./worker.ts";

type Work<T> = (service: Remote<Service>) => Promise<T>;
type Entry = { deliveries: ReadResult[] } | { change: Work<unknown> };

/** Replayed in order, the journal gives every item the id that it had, and reads nothing from disk. */
let journal: Entry[] = [];
/** How many of the journal's entries have been shown without a crash. */
let proven = 0;
let thread: Thread | undefined;
/** The number of the present worker. Tickets and ids of binaries hold only in the one that gave them. */
let generation = 0;
let queue: Promise<unknown> = Promise.resolve();
let afterRestart = () => {};
/** Queries that ended a worker. Views ask again after a restart, and must not end the next one. */
const fatal = new Map<string, Crash>();

/** Starts the worker, and has it warm up until the first files come. */
export async function warmUp(): Promise<void> {
  const first = new Thread("analysis");
  thread = first;
  const readsBlobs = first.call((service) => service.readsBlobs()).catch(() => true);
  noteWhetherWorkersReadBlobs(readsBlobs);
  await readsBlobs;
  for (let step = 0; !busy.peek() && journal.length === 0; step++) {
    if (!(await first.call((service) => service.warmUpStep(step)).catch(() => false))) return;
  }
}

/** Sets what to call after the worker is rebuilt, which leaves its runs unresolved. */
export function onRestart(listener: () => void): void {
  afterRestart = listener;
}

/** The page holds the queue, not the worker, so that what is no longer wanted can be skipped. */
function inTurn<T>(work: (thread: Thread) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const done = queue.then(async () => {
    signal?.throwIfAborted();
    return work(thread && !thread.ended ? thread : await restart());
  });
  queue = done.catch(() => {});
  return done;
}

async function restart(): Promise<Thread> {
  generation += 1;
  const fresh = new Thread("analysis");
  thread = fresh;
  if (journal.length === 0) return fresh;
  changed();
  try {
    for (const entry of journal) {
      await fresh.call<unknown>((service) =>
        "change" in entry ? entry.change(service) : service.add(entry.deliveries),
      );
    }
  } catch (error) {
    if (!(error instanceof Crash)) throw error;
    giveUpLatest(error);
    return restart();
  }
  afterRestart();
  return fresh;
}

/** What was there before the latest files is known to fit. */
function giveUpLatest(crash: Crash): void {
  const index = journal.findLastIndex((entry) => "deliveries" in entry);
  const [latest] = index < 0 ? journal.splice(0) : journal.splice(index, 1);
  for (const { origin, side } of latest && "deliveries" in latest ? latest.deliveries : []) {
    new Task(origin.file.path, side).fail(crash.problem);
  }
  proven = Math.min(proven, journal.length);
  changed();
}

/** Runs work that no one file can be blamed for. If it ends the worker, the latest files go. */
function maintain<T>(work: Work<T>): Promise<T | undefined> {
  return inTurn((thread) =>
    thread.call(work).catch(async (error) => {
      if (!(error instanceof Crash)) throw error;
      giveUpLatest(error);
      await restart();
      return undefined;
    }),
  );
}

/**
 * Adds read files to the workspace. If they end the worker, this rejects with a `Crash`, and the next
 * worker is built without them.
 */
export function add(deliveries: ReadResult[]): Promise<Receipt[]> {
  return inTurn(async (thread) => {
    const buffers = buffersOf(deliveries.map(({ packed }) => packed));
    const { receipts, packed } = await thread.call((service) => service.add(transfer(deliveries, buffers)));
    journal.push({
      deliveries: deliveries.map((sent, index) => ({ ...sent, packed: packed[index] ?? [] })),
    });
    fatal.clear();
    return receipts;
  });
}

/** Changes the workspace in a way that the journal can repeat, so `work` must move no buffer. */
export function change<T>(work: Work<T>): Promise<T | undefined> {
  return maintain((service) => {
    journal.push({ change: work });
    fatal.clear();
    return work(service);
  });
}

/** Whether a drop earlier than `drop` has put runs on the shelf. */
export function hasRunsBefore(drop: number): Promise<boolean | undefined> {
  return maintain((service) => service.hasRunsBefore(drop));
}

/** Asks which files of `drop` should be read again, and why. */
export function secondLook(side: Side, drop: number): Promise<SecondLook | undefined> {
  return change((service) => service.secondLook(side, drop));
}

/** Asks for the handles of the unopened files that the runs need. */
export function wantedFiles(): Promise<Uint32Array | undefined> {
  return maintain((service) => service.wantedFiles());
}

/** Empties the workspace by replacing its worker, which gives back the memory that it grew to. */
export function clear(): Promise<void> {
  return inTurn(async (thread) => {
    thread.end();
    journal = [];
    proven = 0;
    fatal.clear();
    await restart();
  });
}

/** Takes the jobs of resolving that are due, with the number of the worker that gave them out. */
export async function takeJobs(): Promise<{ jobs: Job[]; generation: number }> {
  const taken = await maintain(async (service) => ({ jobs: await service.jobs(), generation }));
  return taken ?? { jobs: [], generation };
}

/** Ends a job, unless the worker that gave it out has been replaced. */
export function settle(givenBy: number, work: Work<void>): Promise<void> {
  return maintain(async (service) => (givenBy === generation ? work(service) : undefined));
}

/** Runs the query `name` in its turn. A query that ended a worker is refused until the workspace changes. */
export function ask(name: QueryName, parameters: unknown[], signal?: AbortSignal): Promise<unknown> {
  const key = () => JSON.stringify([name, parameters]);
  async function attempt(thread: Thread): Promise<unknown> {
    const earlier = fatal.size > 0 && fatal.get(key());
    if (earlier) throw earlier;
    try {
      const start = performance.now();
      const answer = await thread.call((service) => service.ask(name, parameters));
      spentOnQuery(performance.now() - start);
      if (name === "summary") proven = journal.length;
      return answer;
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      // Nothing can be shown without these two, so new files that they cannot bear have to go.
      const isVital = name === "shelf" || name === "summary";
      if (isVital && journal.slice(proven).some((entry) => "deliveries" in entry)) {
        giveUpLatest(error);
        return attempt(await restart());
      }
      fatal.set(key(), error);
      throw error;
    }
  }
  return inTurn(attempt, signal);
}
