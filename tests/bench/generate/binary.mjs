// Writers of the binary formats. Each fills `out`, and returns the total of its first metric.

import { zipf } from "./program.mjs";
import { fill } from "./text.mjs";

export function varint(number) {
  const bytes = [];
  for (; number >= 0x80; number = Math.floor(number / 0x80)) bytes.push((number % 0x80) | 0x80);
  return [...bytes, number];
}

/** A protobuf message from its fields' numbers and values, which are numbers or bytes. */
const message = (fields) =>
  Object.entries(fields).flatMap(([field, value]) =>
    typeof value === "number"
      ? [field * 8, ...varint(value)]
      : [field * 8 + 2, ...varint(value.length), ...value],
  );

function pprof(out, random) {
  const put = (fields) => out.write(Uint8Array.from(message(fields)));
  const strings = new Map();
  function string(text) {
    if (!strings.has(text)) put({ 6: Buffer.from(text) });
    return strings.get(text) ?? strings.set(text, strings.size).get(text);
  }
  const ids = new Map();
  function location(fn) {
    if (ids.has(fn)) return ids.get(fn);
    const id = ids.size + 1;
    put({ 5: message({ 1: id, 2: string(fn.name), 4: string(fn.file) }) });
    put({ 4: message({ 1: id, 3: fn.address, 4: message({ 1: id, 2: fn.line }) }) });
    return ids.set(fn, varint(id)).get(fn);
  }
  string("");
  put({ 1: message({ 1: string("samples"), 2: string("count") }) });
  return fill(out, random, (stack) => {
    const count = 1 + zipf(random, 40);
    put({ 2: message({ 1: stack.reverse().flatMap(location), 2: varint(count) }) });
    return count;
  });
}

const words = (numbers) => new Uint8Array(BigInt64Array.from(numbers, BigInt).buffer);
const addresses = (stack) => stack.reverse().map(({ address }) => address + 0x4c);

function gperftools(out, random) {
  out.write(words([0, 3, 0, 1000, 0]));
  const total = fill(out, random, (stack) => {
    out.write(words([1, stack.length, ...addresses(stack)]));
    return 1;
  });
  out.write(words([0, 1, 0]));
  out.write("00400000-02400000 r-xp 00000000 08:01 1 /opt/server\n");
  return total;
}

/** As `perf record -g -o -` writes it. */
function perfData(out, random) {
  const SAMPLE = 9n;
  const ATTR = 64n;
  const END_OF_ROUND = 68n;
  const IP_TID_TIME_CALLCHAIN = 0x27;
  const USER_MODE = 2n;
  const USER_FRAMES = -512;
  const record = (kind, body) =>
    out.write(words([(BigInt(8 + body.length * 8) << 48n) | (USER_MODE << 32n) | kind, ...body]));
  out.write("PERFILE2");
  out.write(words([16]));
  record(ATTR, [64 * 2 ** 32 + 1, 0, 1, IP_TID_TIME_CALLCHAIN, 0, 0, 0, 0, 1]);
  return fill(out, random, (stack, serial) => {
    const chain = addresses(stack);
    record(SAMPLE, [chain[0], 900 * 2 ** 32 + 900, serial + 1, chain.length + 1, USER_FRAMES, ...chain]);
    if (serial % 1000 === 999) record(END_OF_ROUND, []);
    return 1;
  });
}

export const BINARY_WRITERS = { pprof, gperftools, "perf-data": perfData };
