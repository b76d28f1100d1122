// The reader workers. They do the bulky work and are then thrown away, since wasm memory never shrinks.

import { Thread } from "./thread.ts";

/**
 * How many readers may work at once. There are two at least, so that one long read never holds up the
 * next drop.
 */
export const POOL_SIZE = Math.min(Math.max(navigator.hardwareConcurrency || 2, 2), 8);
/** Idle readers are kept long enough for resolving to follow reading in the same worker. */
const IDLE_MS = 1500;

/** The reader that became idle last is used first: it may still hold the binary that the next job needs. */
const idle: Thread[] = [];
const waiting: (() => void)[] = [];
let running = 0;
let idleTimer: number | undefined;

/** Replaces the idle workers with fresh ones, so that the next drop need not wait for a start. */
export function renewReaders(): void {
  for (const thread of idle.splice(0)) thread.end();
  idle.push(new Thread("reader"), new Thread("reader"));
}

/** Lends `work` a worker when one is free. Aborting `signal` ends that worker. */
export async function withReader<T>(signal: AbortSignal, work: (thread: Thread) => Promise<T>): Promise<T> {
  await turn(signal);
  let thread = idle.pop();
  if (!thread || thread.ended) thread = new Thread("reader");
  const lent = thread;
  const end = () => lent.end(signal.reason);
  signal.addEventListener("abort", end);
  try {
    signal.throwIfAborted();
    return await work(lent);
  } finally {
    signal.removeEventListener("abort", end);
    lent.onProgress = undefined;
    if (!lent.ended) idle.push(lent);
    release();
  }
}

async function turn(signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  if (running < POOL_SIZE) {
    running += 1;
    return;
  }
  return new Promise((resolve, reject) => {
    const leave = () => {
      waiting.splice(waiting.indexOf(enter), 1);
      reject(signal.reason);
    };
    const enter = () => {
      signal.removeEventListener("abort", leave);
      resolve();
    };
    signal.addEventListener("abort", leave);
    waiting.push(enter);
  });
}

function release(): void {
  const next = waiting.shift();
  if (next) next();
  else running -= 1;
  clearTimeout(idleTimer);
  idleTimer = window.setTimeout(() => running === 0 && renewReaders(), IDLE_MS);
}
