// A Chrome trace of calls on several threads, each written when it returns, among events that count nothing.

import { sample } from "./program.mjs";

const THREADS = 4;
const START = 1e9;
/** The microseconds for which each stack runs. */
const STEP = 50;

/** Fills `out`, and returns the nanoseconds in slices. */
export function chrome(out, random) {
  const threads = Array.from({ length: THREADS }, (_, index) => ({ tid: 900 + index, now: START, open: [] }));
  const put = (event) => out.write(`,\n${JSON.stringify({ pid: 900, cat: "server", ...event })}`);
  const returnTo = ({ tid, now, open }, depth) => {
    for (const { fn, ts } of open.splice(depth).reverse()) {
      put({ tid, ph: "X", ts, dur: now - ts, name: fn.name, args: { file: fn.file } });
    }
  };
  out.write('{"traceEvents":[{"pid":900,"tid":900,"ph":"M","name":"process_name","args":{"name":"server"}}');
  for (let serial = 0; out.room > 0; serial++) {
    const stack = sample(random);
    const thread = threads[serial % THREADS];
    const changed = thread.open.findIndex(({ fn }, depth) => fn !== stack[depth]);
    if (changed >= 0) returnTo(thread, changed);
    // Of two slices with one start and one length, nothing would tell which called the other.
    for (const fn of stack.slice(thread.open.length)) thread.open.push({ fn, ts: thread.now++ });
    put({ tid: thread.tid, ph: "C", ts: thread.now, name: "queue", args: { length: serial % 7 } });
    thread.now += STEP;
  }
  for (const thread of threads) returnTo(thread, 0);
  out.write("]}");
  return threads.reduce((sum, { now }) => sum + (now - START) * 1000, 0);
}
