// Runs a command under GNU time, with its output in a file.

import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { scratch } from "./generate/workload.mjs";

export const profscope = join(root, "target", "release", "profscope");
export const lastOutput = join(scratch, "output");

/** Its milliseconds and its peak memory in KiB. `input` is a file for its standard input. */
export function timed(command, input) {
  const files = [openSync(input ?? "/dev/null"), openSync(lastOutput, "w")];
  const start = performance.now();
  const { status, stderr, error } = spawnSync("/usr/bin/time", ["--format=\n%M", ...command], {
    stdio: [...files, "pipe"],
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const time = performance.now() - start;
  for (const file of files) closeSync(file);
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${error ?? stderr.slice(-2000)}`);
  return { time, memory: Number(stderr.trim().split("\n").at(-1)) };
}

export const printed = () => readFileSync(lastOutput, "utf8");
