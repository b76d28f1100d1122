// A Java Flight Recorder file, in chunks as the JDK writes them: events, then their constants, then the types.

import { varint } from "./binary.mjs";
import { sample } from "./program.mjs";

const HEADER_BYTES = 68;
const CHUNK_SAMPLES = 200_000;
/** A server comes back to the same stacks, so a chunk has far fewer of them than samples. */
const CHUNK_STACKS = 10_000;
const THREADS = 8;
const PERIOD = 10_000_000;

/** Each type with its fields, as `NAME:TYPE`. A `*` marks a key, and `[]` a list. */
const TYPES = {
  long: "",
  int: "",
  boolean: "",
  "java.lang.String": "",
  "jdk.types.Symbol": "string:java.lang.String",
  "jdk.types.ClassLoader": "name:*jdk.types.Symbol",
  "java.lang.Class": "classLoader:*jdk.types.ClassLoader name:*jdk.types.Symbol",
  "java.lang.Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String javaThreadId:long",
  "jdk.types.Method":
    "type:*java.lang.Class name:*jdk.types.Symbol descriptor:*jdk.types.Symbol hidden:boolean",
  "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int",
  "jdk.types.StackTrace": "truncated:boolean frames:[]jdk.types.StackFrame",
  "jdk.ExecutionSample": "startTime:long sampledThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace",
  "jdk.SocketRead": "startTime:long host:java.lang.String bytesRead:long",
};
const EVENTS = ["jdk.ExecutionSample", "jdk.SocketRead"];
const idOf = (type) => 2 + Object.keys(TYPES).indexOf(type);

/** Numbers in LEB128, and strings in UTF-8 after their encoding and length. */
const encoded = (values) =>
  values.flatMap((value) =>
    typeof value === "number"
      ? varint(value)
      : [3, ...varint(Buffer.byteLength(value)), ...Buffer.from(value)],
  );

/** An event, whose size is padded to four bytes. */
function event(values) {
  const body = encoded(values);
  const size = body.length + 4;
  return Buffer.from([size | 0x80, (size >> 7) | 0x80, (size >> 14) | 0x80, size >> 21].concat(body));
}

function metadata() {
  const strings = [];
  const index = (text) => (strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
  const element = (tag, attributes, children = []) => {
    const pairs = Object.entries(attributes).filter(([, value]) => value);
    const texts = pairs.flat().map((text) => index(String(text)));
    return [index(tag), pairs.length, ...texts, children.length, ...children.flat()];
  };
  const field = ([, name, mark, type]) =>
    element("field", { name, class: idOf(type), constantPool: mark === "*", dimension: mark === "[]" && 1 });
  const classes = Object.entries(TYPES).map(([name, fields]) => {
    const attributes = { name, id: idOf(name), superType: EVENTS.includes(name) && "jdk.jfr.Event" };
    const simpleType = name === "jdk.types.Symbol";
    return element(
      "class",
      { ...attributes, simpleType },
      [...fields.matchAll(/(\w+):(\*|\[\])?(\S+)/g)].map(field),
    );
  });
  const region = element("region", { locale: "en_US", gmtOffset: "0" });
  const tree = element("root", {}, [element("metadata", {}, classes), region]);
  return event([0, 0, 0, 1, strings.length, ...strings, ...tree]);
}

function checkpoint(stacks) {
  const used = [...new Set(stacks.flat())];
  const key = ({ index }) => index + 1;
  const pools = {
    "java.lang.Thread": Array.from({ length: THREADS }, (_, n) => [n + 1, "", 900 + n, `worker-${n}`, n + 1]),
    "jdk.types.StackTrace": stacks.map((stack, n) => {
      const frames = stack.toReversed().flatMap((fn) => [key(fn), fn.line]);
      return [n + 1, 0, stack.length, ...frames];
    }),
    "jdk.types.Method": used.map((fn) => [key(fn), key(fn), 2 * key(fn) + 1, 1, 0]),
    "java.lang.Class": used.map((fn) => [key(fn), 0, 2 * key(fn)]),
    "jdk.types.Symbol": used
      .flatMap((fn) => [
        [2 * key(fn), fn.file.replace(".cc", "")],
        [2 * key(fn) + 1, `step${fn.index % 20}`],
      ])
      .concat([[1, "()V"]]),
  };
  const entries = Object.entries(pools).flatMap(([type, pool]) => [idOf(type), pool.length, ...pool.flat()]);
  return event([1, 0, 0, 0, 0, Object.keys(pools).length].concat(entries));
}

/** Fills `out`, and returns the number of samples. */
export function jfr(out, random) {
  let total = 0;
  while (out.room > 0) {
    const stacks = Array.from({ length: CHUNK_STACKS }, () => sample(random));
    const events = [];
    for (let serial = 0; serial < CHUNK_SAMPLES; serial++) {
      const ticks = Math.floor(serial / THREADS) * PERIOD;
      const stack = 1 + Math.floor(random() * CHUNK_STACKS);
      events.push(event([idOf("jdk.ExecutionSample"), ticks, 1 + (serial % THREADS), stack]));
      if (serial % 8 === 0) events.push(event([idOf("jdk.SocketRead"), ticks, "ledger.example", serial]));
    }
    const parts = [Buffer.concat(events), checkpoint(stacks), metadata()];
    const constants = HEADER_BYTES + parts[0].length;
    const types = constants + parts[1].length;
    const duration = (CHUNK_SAMPLES / THREADS) * PERIOD;
    const start = (total / THREADS) * PERIOD;
    const header = Buffer.alloc(HEADER_BYTES);
    header.write("FLR\0\0\x02\0\x01");
    for (const [index, word] of [
      types + parts[2].length,
      constants,
      types,
      start,
      duration,
      0,
      1e9,
    ].entries()) {
      header.writeBigUInt64BE(BigInt(word), 8 + 8 * index);
    }
    header[HEADER_BYTES - 1] = 1;
    for (const part of [header, ...parts]) out.write(part);
    total += CHUNK_SAMPLES;
  }
  return total;
}
