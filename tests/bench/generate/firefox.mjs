// A profile as samply writes it, with names: one thread after another, each with its own tables.

import { functions, sample } from "./program.mjs";

const SAMPLES_PER_THREAD = 50_000;

/** Fills `out`, and returns the number of samples. */
export function firefox(out, random) {
  const meta = { interval: 1, startTime: 0, preprocessedProfileVersion: 49 };
  const indexes = functions.map(({ index }) => index);
  out.write(`{"meta":${JSON.stringify(meta)},"libs":[],"threads":[`);
  let total = 0;
  for (let tid = 1; out.room > 0; tid++, total += SAMPLES_PER_THREAD) {
    const stackTable = { prefix: [], frame: [] };
    const rows = new Map();
    const below = (prefix, { index }) => {
      const key = `${prefix} ${index}`;
      if (!rows.has(key)) {
        rows.set(key, rows.size);
        stackTable.prefix.push(prefix);
        stackTable.frame.push(index);
      }
      return rows.get(key);
    };
    const stack = Array.from({ length: SAMPLES_PER_THREAD }, () => sample(random).reduce(below, null));
    const thread = {
      name: "worker",
      tid,
      stringArray: functions.map(({ name }) => name),
      funcTable: { name: indexes },
      frameTable: { func: indexes },
      stackTable,
      samples: { stack, time: stack.map((_, serial) => serial + 0.125) },
    };
    out.write(`${tid > 1 ? "," : ""}${JSON.stringify(thread)}`);
  }
  out.write("]}");
  return total;
}
