// Writers of the formats that count calls. Each fills `out`, and returns the total of the metric that it counts.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../../scripts/shell.mjs";
import { functions, zipf } from "./program.mjs";

/** The program that the generated gmon.out is of. */
export const GPROF_PROGRAM = join(root, "tests", "fixtures", "gprof", "sieve");

const tagged = (tag, numbers) => Buffer.concat([Buffer.from(tag), Buffer.from(numbers.buffer)]);
const integer = (number) => tagged("i", Int32Array.of(number));
const float = (number) => tagged("g", Float64Array.of(number));
const text = (ascii) => Buffer.concat([tagged("a", Uint32Array.of(ascii.length)), Buffer.from(ascii)]);
const tuple = (...items) => Buffer.concat([tagged(")", Uint8Array.of(items.length)), ...items]);

/** A binary heap of functions, each with a few more callers among the earlier ones. It counts `calls`. */
function cprofile(out, random) {
  function key(index) {
    const { file, line, name } = functions[index % functions.length];
    return tuple(text(`${Math.floor(index / functions.length)}/${file}`), integer(line), text(name));
  }
  const numbers = (calls) => [integer(calls), integer(calls), float(calls / 1e3), float(calls / 1e2)];
  let total = 0;
  out.write("{");
  for (let index = 0; out.room > 0; index++) {
    const callers = new Set(index === 0 ? [] : [(index - 1) >> 1, zipf(random, index), zipf(random, index)]);
    const entries = [...callers].flatMap((caller) => [key(caller), tuple(...numbers(1))]);
    const dictionary = Buffer.concat([Buffer.from("{"), ...entries, Buffer.from("0")]);
    out.write(Buffer.concat([key(index), tuple(...numbers(callers.size), dictionary)]));
    total += callers.size;
  }
  out.write("0");
  return total;
}

/** The records of a real run over and over, with other bins each time. It counts `samples`. */
function gprof(out, random) {
  const HEADER_BYTES = 20;
  const BINS_START = 41;
  const recorded = readFileSync(join(GPROF_PROGRAM, "..", "sample.out"));
  out.write(recorded.subarray(0, HEADER_BYTES));
  let total = 0;
  while (out.room > 0) {
    const records = Buffer.from(recorded.subarray(HEADER_BYTES));
    const bins = records.readUInt32LE(17);
    for (let bin = 0; bin < bins; bin++) {
      const samples = random() < 0.05 ? zipf(random, 100) : 0;
      records.writeUInt16LE(samples, BINS_START + 2 * bin);
      total += samples;
    }
    out.write(records);
  }
  return total;
}

export const CALL_WRITERS = { cprofile, gprof };
