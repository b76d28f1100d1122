// Generated profiles whose times matter: many samples, on several threads.

import { appendFileSync, existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { functions, sample, seeded } from "./program.mjs";
import { scratch } from "./workload.mjs";

const THREADS = 8;

/** Makes the file called `name` of the pieces that `write` gives, unless it is there. */
function generated(name, write) {
  const path = join(scratch, name);
  if (!existsSync(path)) {
    writeFileSync(`${path}.part`, "");
    write((text) => appendFileSync(`${path}.part`, text));
    renameSync(`${path}.part`, path);
  }
  return path;
}

/** A speedscope file of a million samples, which are drawn from so many `stacks` or else are all fresh. */
export function millionSamples(stacks) {
  const random = seeded(1);
  const fresh = () => `[${sample(random).map(({ index }) => index)}]`;
  const pool = Array.from({ length: stacks ?? 0 }, fresh);
  const next = stacks ? () => pool[Math.floor(random() * stacks)] : fresh;
  const path = generated(`million-${stacks ?? "fresh"}.speedscope.json`, (put) => {
    put(`{"shared":{"frames":${JSON.stringify(functions.map(({ name }) => ({ name })))}},"profiles":[`);
    for (let thread = 0; thread < THREADS; thread++) {
      const samples = Array.from({ length: 1e6 / THREADS }, next);
      put(`${thread > 0 ? "," : ""}{"type":"sampled","name":"worker-${thread}","unit":"milliseconds",`);
      put(`"samples":[${samples}],"weights":[${samples.map(() => 1)}]}`);
    }
    put("]}");
  });
  return { path, total: 1e6 };
}

/** The output of `perf script` with one stack of three frames, so that times are all that there is to keep. */
export function shortStacks(megabytes) {
  const perSecond = 4000 * THREADS;
  const frames = [3, 6, 0].map((index) => `\t50${index}000 f${index}+0x4c (/opt/server)\n`).join("");
  const record = (_, serial) => {
    const fraction = `${Math.floor((serial * 1e6) / perSecond)}`.padStart(6, "0");
    return `worker ${900 + (serial % THREADS)} SECOND.${fraction}: 250000 cpu-clock:u:\n${frames}\n`;
  };
  const second = Array.from({ length: perSecond }, record).join("");
  const seconds = Math.ceil((megabytes * 1e6) / second.length);
  const path = generated(`short-${megabytes}.perf-script`, (put) => {
    for (let count = 0; count < seconds; count++) put(second.replaceAll("SECOND", `${100_000 + count}`));
  });
  return { path, total: seconds * perSecond };
}
