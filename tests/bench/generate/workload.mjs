// Generated profiles, kept in target/bench beside their true totals.

import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../../scripts/shell.mjs";
import { BINARY_WRITERS } from "./binary.mjs";
import { CALL_WRITERS } from "./calls.mjs";
import { chrome } from "./chrome.mjs";
import { firefox } from "./firefox.mjs";
import { jfr } from "./jfr.mjs";
import { MEMORY_WRITERS } from "./memory.mjs";
import { seeded } from "./program.mjs";
import { TEXT_WRITERS } from "./text.mjs";

const WRITERS = {
  ...TEXT_WRITERS,
  ...BINARY_WRITERS,
  ...MEMORY_WRITERS,
  ...CALL_WRITERS,
  chrome,
  firefox,
  jfr,
};
export const FORMATS = Object.keys(WRITERS);
export const scratch = join(root, "target", "bench");

/** speedscope tells some formats by their names. */
const NAMES = { callgrind: "callgrind.out", cpuprofile: "run.cpuprofile", pprof: "run.pb.gz" };

class Output {
  #pieces = [];
  #waiting = 0;

  constructor(path, room) {
    this.file = openSync(path, "w");
    this.room = room;
  }

  write(data) {
    this.#pieces.push(data);
    this.room -= data.length;
    this.#waiting += data.length;
    if (this.#waiting > 1 << 20) this.flush();
  }

  flush() {
    const pieces = this.#pieces.splice(0);
    const isText = pieces.every((piece) => typeof piece === "string");
    writeFileSync(this.file, isText ? pieces.join("") : Buffer.concat(pieces.map((it) => Buffer.from(it))));
    this.#waiting = 0;
  }
}

/** A profile of about `megabytes` million bytes, for pprof before gzip. Each `run` has other samples. */
export function workload(format, megabytes, run = 0) {
  const folder = join(scratch, `${format}-${megabytes}-${run}`);
  const path = join(folder, NAMES[format] ?? `run.${format}`);
  const totalFile = join(folder, "total");
  if (!existsSync(totalFile)) {
    mkdirSync(folder, { recursive: true });
    const out = new Output(path, megabytes * 1e6);
    const total = WRITERS[format](out, seeded(run + 1));
    out.flush();
    closeSync(out.file);
    if (format === "pprof") writeFileSync(path, gzipSync(readFileSync(path)));
    writeFileSync(totalFile, String(total));
  }
  return { path, total: Number(readFileSync(totalFile, "utf8")) };
}

/** `times` copies of a text profile in one file: far quicker to make than so many fresh samples. */
export function repeated({ path, total }, times) {
  const bytes = readFileSync(path);
  const long = `${path}.x${times}`;
  writeFileSync(long, "");
  for (let copy = 0; copy < times; copy++) writeFileSync(long, bytes, { flag: "a" });
  return { path: long, total: total * times };
}
