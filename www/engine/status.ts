// What components watch: the files at work, and when to ask again.

import { batch, computed, signal } from "@preact/signals";
import type { Message, Origin, Restored, Side } from "../generated/profscope.js";
import { CANCELLED, Refusal } from "./messages.ts";

/** A file that is on its way to the shelf, or that failed to get there. */
export interface Drop {
  id: number;
  path: string;
  side: Side;
  phase: "listing" | "waiting" | "reading" | "resolving" | "failed";
  bytesRead: number;
  size: number;
  /** Why the file failed. */
  problem?: Message;
  /** Whether the file failed in a way that `openAs` may help with. */
  canReopen: boolean;
}

/** Files up to this size are read many at a time, and do not get a row just for waiting. */
export const SMALL_FILE_BYTES = 1 << 20;
const PATIENCE_MS = 200;
const PROGRESS_MS = 100;
/** Each revision makes every view ask again, which would slow the rest of a large drop. */
const REVISION_MS = 700;
/** After a query, files are read undisturbed for this many times as long, up to `LONGEST_QUIET_MS`. */
const QUIET_FACTOR = 5;
const LONGEST_QUIET_MS = 10_000;

const tasks = new Map<number, Task>();
const state = signal({ drops: [] as readonly Drop[], backlog: 0 });
const changes = signal(0);
const working = signal(0);
const lastRestored = signal<Restored>();
let nextId = 0;
let progressTimer: number | undefined;
let revisionTimer: number | undefined;
let quietUntil = 0;
let pendingRestored: Restored | undefined;

/** The files that failed, and those that have been at work for 200 ms. */
export const drops = computed(() => state.value.drops);
/** How many files still wait behind those in `drops`. */
export const backlog = computed(() => state.value.backlog);
/** A number that changes whenever the answers to queries may have. */
export const revision = computed(() => changes.value);
/** Whether anything is being read or resolved. It turns false with the last change of `revision`. */
export const busy = computed(() => working.value > 0);
/** The options and the view to show, set anew when a saved file is opened or the shelf is cleared. */
export const restored = computed(() => lastRestored.value);

/** The engine's side of a `Drop`. */
export class Task {
  readonly id = nextId++;
  phase: Drop["phase"] = "waiting";
  bytesRead = 0;
  since = performance.now();
  problem?: Message;
  /** What `openAs` would read again. */
  reopen?: Origin;
  /** Stops the work that this task is part of. */
  controller = new AbortController();

  constructor(
    readonly path: string,
    public side: Side,
    readonly size = 0,
  ) {
    tasks.set(this.id, this);
    publishSoon();
  }

  /** Makes a task that never gets a row. */
  static unseen(side: Side): Task {
    const task = new Task("", side);
    task.since = Number.POSITIVE_INFINITY;
    return task;
  }

  /** Whether the task has neither failed nor been cancelled or cleared away. */
  get live(): boolean {
    return tasks.has(this.id) && this.phase !== "failed";
  }

  enter(phase: Exclude<Drop["phase"], "failed">): void {
    if (!this.live || phase === this.phase) return;
    this.phase = phase;
    if (this.size <= SMALL_FILE_BYTES) this.since = performance.now();
  }

  advance(bytes: number): void {
    this.enter("reading");
    this.bytesRead = Math.min(this.bytesRead + bytes, this.size);
  }

  fail(problem: Message, reopen?: Origin): void {
    if (!this.live) return;
    this.phase = "failed";
    this.problem = problem;
    this.reopen = reopen;
  }

  finish(): void {
    if (this.live) tasks.delete(this.id);
  }
}

function publishSoon(): void {
  progressTimer ??= window.setTimeout(publish, PROGRESS_MS);
}

function publish(): void {
  clearTimeout(progressTimer);
  progressTimer = undefined;
  const all = [...tasks.values()];
  const late = performance.now() - PATIENCE_MS;
  const slow = all.filter((task) => task.live && task.since <= late);
  const hidden = new Set(slow.filter((task) => task.phase === "waiting" && task.size <= SMALL_FILE_BYTES));
  const shown = all.filter((task) => !task.live || (task.since <= late && !hidden.has(task)));
  state.value = {
    drops: shown.map(({ id, path, side, phase, bytesRead, size, problem, reopen }) => {
      return { id, path, side, phase, bytesRead, size, problem, canReopen: reopen !== undefined };
    }),
    backlog: hidden.size,
  };
  if (all.some((task) => task.live)) publishSoon();
}

function stop(task: Task): void {
  task.controller.abort(new Refusal(CANCELLED));
}

/** Stops the work on the file whose row is `id`. */
export function cancel(id: number): void {
  const task = tasks.get(id);
  if (!task?.live) return;
  // A run that is being resolved is on the shelf already, and gets a notice there.
  if (task.phase !== "resolving") task.fail(CANCELLED);
  stop(task);
  publish();
}

/** Stops the work on every file. Files that have no row yet go without a message. */
export function cancelAll(): void {
  const shown = new Set(drops.peek().map(({ id }) => id));
  for (const task of tasks.values()) {
    if (!task.live) continue;
    if (shown.has(task.id) && task.phase !== "resolving") task.fail(CANCELLED);
    else task.finish();
    stop(task);
  }
  publish();
}

/** Removes a failed file's row, and returns it. */
export function dismiss(id: number): Task | undefined {
  const task = tasks.get(id);
  if (task?.phase !== "failed") return undefined;
  tasks.delete(id);
  publish();
  return task;
}

/** Removes the errors of `paths` on `side`: they are stale once the same files are dropped again. */
export function forgetFailures(paths: Set<string>, side: Side): void {
  for (const task of tasks.values()) {
    if (!task.live && task.side === side && paths.has(task.path)) tasks.delete(task.id);
  }
}

/** Stops every task and removes its row, failed ones included. */
export function clearTasks(): void {
  for (const task of tasks.values()) stop(task);
  tasks.clear();
}

/** Moves every task to the other side, for when the baseline and the candidate are swapped. */
export function swapTasks(): void {
  for (const task of tasks.values()) task.side = task.side === "baseline" ? "candidate" : "baseline";
}

/** Has the page reset its options and its view, which spoke of files that are gone. */
export function startOver(next: Partial<Restored>): void {
  changed({ options: {}, view: {}, ...next });
}

/** Notes that answers have changed. Views hear of it when the work ends, or in a while. */
export function changed(restored?: Restored): void {
  pendingRestored = restored ?? pendingRestored;
  revisionTimer ??= window.setTimeout(announceUnlessQuiet, REVISION_MS);
}

/** Notes how long a query took. Slow views must not be redone after each file of a large drop. */
export function spentOnQuery(milliseconds: number): void {
  const now = performance.now();
  quietUntil = Math.min(Math.max(quietUntil, now) + QUIET_FACTOR * milliseconds, now + LONGEST_QUIET_MS);
}

function announceUnlessQuiet(): void {
  if (busy.peek() && performance.now() < quietUntil) {
    revisionTimer = window.setTimeout(announceUnlessQuiet, PROGRESS_MS);
  } else {
    announce();
  }
}

/** Tells views now of what has changed. */
export function announce(): void {
  batch(() => {
    publish();
    if (revisionTimer === undefined) return;
    clearTimeout(revisionTimer);
    revisionTimer = undefined;
    lastRestored.value = pendingRestored ?? lastRestored.peek();
    pendingRestored = undefined;
    changes.value = changes.peek() + 1;
  });
}

/** Starts `work` at once, and keeps `busy` true until it ends. */
export function whileBusy(work: () => Promise<void>): void {
  if (!busy.peek()) quietUntil = 0;
  working.value = working.peek() + 1;
  void work().finally(() =>
    batch(() => {
      working.value = working.peek() - 1;
      if (working.peek() === 0) announce();
    }),
  );
}
