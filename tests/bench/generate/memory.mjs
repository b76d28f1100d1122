// Writers of the heap profilers' formats. Each fills `out`, and returns the total of its default metric.

import { functions, sample } from "./program.mjs";
import { callTree, fill } from "./text.mjs";

const hex = (number) => number.toString(16);
const printed = ({ address, name, file, line }) => `0x${hex(address)}: ${name} (${file}:${line})`;

/** As in real recordings, few lines have a new stack, and many blocks are freed at once. */
function heaptrack(out, random) {
  /** Gives a function that writes the line of each new key, and says which row of its table that is. */
  function table() {
    const rows = new Map();
    return (key, line) => {
      if (!rows.has(key)) {
        out.write(`${line()}\n`);
        rows.set(key, hex(rows.size + 1));
      }
      return rows.get(key);
    };
  }
  const [strings, addresses, traces] = [table(), table(), table()];
  const string = (text) => strings(text, () => `s ${hex(text.length)} ${text}`);
  const place = ({ library, name, file }) => [library, name, file].map(string).join(" ");
  const address = (fn) => addresses(fn, () => `i ${hex(fn.address)} ${place(fn)} ${hex(fn.line)}`);
  const trace = (parent, fn) => traces(`${parent} ${fn.index}`, () => `t ${address(fn)} ${parent}`);

  out.write("v 10400 3\nX ./server\nI 1000 100000\n");
  const sizes = [];
  const live = [];
  let held = 0;
  let peak = 0;
  for (let event = 0; out.room > 0; event++) {
    if (event % 1000 === 0) {
      sizes.push(16 << Math.floor(random() * 10));
      out.write(`a ${hex(sizes.at(-1))} ${sample(random).reduce(trace, "0")}\n`);
    }
    if (event % 20_000 === 0) out.write(`c ${hex(event / 2000)}\n`);
    const allocates = live.length === 0 || random() < 0.501;
    if (allocates) live.push(Math.floor(sizes.length * random() ** 4));
    const kind = allocates ? live.at(-1) : live.pop();
    held += allocates ? sizes[kind] : -sizes[kind];
    peak = Math.max(peak, held);
    out.write(`${allocates ? "+" : "-"} ${hex(kind)}\n`);
  }
  out.write("# strings: 0\n");
  return peak;
}

/** Every snapshot has a tree of 200 stacks that share nothing, and the first is the peak. */
function massif(out, random) {
  const STACKS = 200;
  const BYTES = 4096;
  out.write("desc: (none)\ncmd: ./server\ntime_unit: ms\n");
  for (let number = 0; out.room > 0; number++) {
    out.write(`snapshot=${number}\ntime=${number}\nmem_heap_B=${STACKS * BYTES}\nmem_heap_extra_B=0\n`);
    out.write(`mem_stacks_B=0\nheap_tree=${number === 0 ? "peak" : "detailed"}\n`);
    out.write(`n${STACKS}: ${STACKS * BYTES} (heap allocation functions)\n`);
    for (let serial = 0; serial < STACKS; serial++) {
      const stack = sample(random).reverse();
      for (const [depth, fn] of stack.entries()) {
        out.write(`${" ".repeat(depth + 1)}n${depth + 1 < stack.length ? 1 : 0}: ${BYTES} ${printed(fn)}\n`);
      }
    }
  }
  return STACKS * BYTES;
}

function dhat(out, random) {
  const rows = new Map();
  function row(fn) {
    if (!rows.has(fn)) {
      rows.set(fn, rows.size + 1);
      out.room -= printed(fn).length;
    }
    return rows.get(fn);
  }
  out.write('{"dhatFileVersion":2,"mode":"heap","cmd":"./server","pps":[');
  const total = fill(out, random, (stack, serial) => {
    const point = { tb: 640, tbk: 10, gb: 64, gbk: 1, eb: 0, ebk: 0, fs: stack.reverse().map(row) };
    out.write(`${serial === 0 ? "" : ","}${JSON.stringify(point)}\n`);
    return point.tb;
  });
  out.write(`],"ftbl":${JSON.stringify(["[root]", ...[...rows.keys()].map(printed)])}}`);
  return total;
}

function jemalloc(out, random) {
  out.write("heap_v2/1\n  t*: 0: 0 [0: 0]\n");
  const total = fill(out, random, (stack) => {
    const addresses = stack.reverse().map(({ address }) => ` 0x${hex(address + 0x4c)}`);
    out.write(`@ 0x1010${addresses.join("")}\n  t*: 1: 64 [0: 0]\n  t0: 1: 64 [0: 0]\n`);
    return 64;
  });
  out.write("\nMAPPED_LIBRARIES:\n00001000-00002000 r-xp 00000000 08:01 2 /lib/libjemalloc.so.2\n");
  out.write(`00400000-${hex(functions.at(-1).address + 0x200)} r-xp 00000000 08:01 1 /opt/server\n`);
  return total;
}

function heapprofile(out, random) {
  const { all, leaves } = callTree(random, out.room / 270);
  function write({ fn, id, own, children }) {
    const callFrame = JSON.stringify({ functionName: fn.name, url: fn.file, lineNumber: fn.line });
    out.write(`{"callFrame":${callFrame},"selfSize":${own * 64},"id":${id},"children":[`);
    for (const [index, child] of [...children.values()].entries()) {
      out.write(index === 0 ? "" : ",");
      write(child);
    }
    out.write("]}");
  }
  out.write('{"head":');
  write(all[0]);
  out.write(`,"samples":${JSON.stringify(leaves.map((nodeId) => ({ size: 64, nodeId })))}}`);
  return leaves.length * 64;
}

export const MEMORY_WRITERS = { heaptrack, massif, dhat, jemalloc, heapprofile };
