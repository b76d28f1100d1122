// Writers of the text formats. Each fills `out`, and returns the total of its first metric.

import { FUNCTIONS, functions, sample, zipf } from "./program.mjs";

const hex = (number) => number.toString(16);

/** Calls `write` with stacks until `out` is full, and adds up what it returns. */
export function fill(out, random, write) {
  let total = 0;
  for (let serial = 0; out.room > 0; serial++) total += write(sample(random), serial);
  return total;
}

const folded = (out, random) =>
  fill(out, random, (stack) => {
    const count = 1 + zipf(random, 40);
    out.write(`${stack.map(({ name }) => name).join(";")} ${count}\n`);
    return count;
  });

const perfScript = (out, random) =>
  fill(out, random, (stack, serial) => {
    const frames = stack.reverse().map(({ name, address, library }, depth) => {
      const offset = depth === 0 ? Math.floor(random() * 0x200) : 0x4c;
      return `\t${hex(address + offset).padStart(16)} ${name}+0x${hex(offset)} (${library})\n`;
    });
    const time = (100 + serial / 1000).toFixed(6);
    out.write(`server ${900 + (serial % 4)} [000] ${time}:    1000000 cpu-clock:u: \n${frames.join("")}\n`);
    return 1;
  });

function cachegrind(out, random) {
  out.write("desc: I1 cache: 32768 B, 64 B, 8-way associative\ncmd: ./server\n");
  out.write("events: Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw\n");
  const sums = Array(9).fill(0);
  const used = functions.slice(0, Math.ceil(out.room / 2000));
  for (const [index, { name, file, line }] of used.entries()) {
    const end = out.room - out.room / (used.length - index);
    out.write(`fl=${file}\nfn=${name}\n`);
    for (let row = line; out.room > end; row++) {
      const work = Math.ceil((random() * 4e8) / (index + 1));
      const counts = [1, 0.4, 0.1].flatMap((share) => {
        const misses = work * share * random() ** 6 * 0.1;
        return [work * share, misses, misses * random() ** 2].map(Math.floor);
      });
      for (const [event, count] of counts.entries()) sums[event] += count;
      out.write(`${row} ${counts.join(" ")}\n`);
    }
  }
  out.write(`summary: ${sums.join(" ")}\n`);
  return sums[0];
}

function callgrind(out, random) {
  const SAMPLE_COST = 1_000_000;
  const costs = new Map();
  const costsOf = (fn) => costs.get(fn) ?? costs.set(fn, { own: 0, calls: new Map() }).get(fn);
  const samples = Math.ceil(out.room / 1000);
  for (let serial = 0; serial < samples; serial++) {
    const stack = sample(random);
    costsOf(stack.at(-1)).own += SAMPLE_COST;
    for (let depth = 1; depth < stack.length; depth++) {
      const { calls } = costsOf(stack[depth - 1]);
      calls.set(stack[depth], (calls.get(stack[depth]) ?? 0) + 1);
    }
  }
  const ids = new Map();
  const short = (text) =>
    ids.has(text) ? `(${ids.get(text)})` : `(${ids.set(text, ids.size + 1).size}) ${text}`;
  const total = samples * SAMPLE_COST;
  out.write(
    `# callgrind format\nversion: 1\ncreator: bench\npositions: line\nevents: Ir\nsummary: ${total}\n`,
  );
  let left = costs.size;
  for (const [fn, { own, calls }] of costs) {
    const end = out.room - out.room / left--;
    out.write(`\nob=${short(fn.library)}\nfl=${short(fn.file)}\nfn=${short(fn.name)}\n${fn.line} 0\n`);
    for (const [callee, count] of calls) {
      out.write(`cob=${short(callee.library)}\ncfi=${short(callee.file)}\ncfn=${short(callee.name)}\n`);
      out.write(`calls=${count} ${callee.line}\n+1 ${count * SAMPLE_COST}\n`);
    }
    let rest = own;
    while (out.room > end) {
      const cost = Math.floor((random() * rest * 7) / (out.room - end + 7));
      out.write(`${["*", "+1", "+1", "+3", "-1"][Math.floor(random() * 5)]} ${cost}\n`);
      rest -= cost;
    }
    out.write(`+1 ${rest}\n`);
  }
  out.write(`\ntotals: ${total}\n`);
  return total;
}

/** The tree of as many samples as it takes to reach `nodes` nodes. */
export function callTree(random, nodes) {
  const node = (fn, id) => ({ fn, id, own: 0, total: 0, children: new Map() });
  const all = [node({ name: "(root)", file: "", line: 0 }, 1)];
  const leaves = [];
  while (all.length < nodes) {
    let at = all[0];
    for (const fn of sample(random)) {
      if (!at.children.has(fn)) at.children.set(fn, all[all.push(node(fn, all.length + 1)) - 1]);
      at = at.children.get(fn);
      at.total += 1;
    }
    at.own += 1;
    leaves.push(at.id);
  }
  return { all, leaves };
}

function cpuprofile(out, random) {
  const { all, leaves } = callTree(random, out.room / 255);
  for (const { fn, id, own, children } of all) {
    const callFrame = {
      functionName: fn.name,
      scriptId: "7",
      url: fn.file,
      lineNumber: fn.line,
      columnNumber: 4,
    };
    const node = { id, callFrame, hitCount: own, children: [...children.values()].map((child) => child.id) };
    out.write(`${id === 1 ? '{"nodes":[' : ","}${JSON.stringify(node)}`);
  }
  out.write(`],"startTime":0,"endTime":${leaves.length * 1000},"samples":[${leaves}]`);
  out.write(`,"timeDeltas":[${leaves.map(() => 1000)}]}`);
  return leaves.length;
}

function speedscope(out, random) {
  const frames = functions.map(({ name, file, line }) => ({ name, file, line }));
  out.write(`{"shared":{"frames":${JSON.stringify(frames)}},"profiles":[{"type":"sampled","samples":[`);
  const total = fill(out, random, (stack, serial) => {
    out.write(`${serial === 0 ? "" : ","}[${stack.map(({ index }) => index)}]`);
    return 1;
  });
  out.write(`],"weights":[${Array(total).fill(1)}],"name":"server","unit":"none","startValue":0`);
  out.write(`,"endValue":${total}}],"$schema":"https://www.speedscope.app/file-format-schema.json"}`);
  return total;
}

/** Threads of 1,000 samples, so that percentages with two decimals give the counts exactly. */
function wallclock(out, random) {
  let total = 0;
  for (let thread = 1; out.room > 0; thread++, total += 1000) {
    const stacks = Array.from({ length: 1000 }, () => sample(random));
    out.write(`\n\nThread: ${thread} (worker) - 1000 samples \n\n`);
    const write = (stacks, depth) => {
      const children = new Map();
      for (const stack of stacks.filter((stack) => stack.length > depth)) {
        (children.get(stack[depth]) ?? children.set(stack[depth], []).get(stack[depth])).push(stack);
      }
      for (const [{ name }, below] of children) {
        out.write(`${" ".repeat(depth)}+ ${(below.length / 10).toFixed(2)}% ${name}\n`);
        write(below, depth + 1);
      }
    };
    write(stacks, 0);
  }
  return total;
}

const backtraces = (heading, frame) => (out, random) =>
  fill(out, random, (stack, serial) => {
    const start = (fn, depth) => `#${`${depth}`.padEnd(2)} 0x${hex(fn.address).padStart(16, "0")}`;
    const frames = stack.reverse().map((fn, depth) => `${start(fn, depth)} ${frame(fn)}\n`);
    out.write(`${heading(900 + (serial % 4))}\n${frames.join("")}`);
    return 1;
  });

function heap(out, random) {
  const lines = [];
  const counts = (objects) => `${objects}: ${objects * 64} [${objects}: ${objects * 64}] @`;
  for (let room = out.room; room > 0; room -= lines.at(-1).length) {
    const addresses = sample(random).map(({ address }) => ` 0x${hex(address + 0x4c)}`);
    lines.push(`${counts(1)}${addresses.reverse().join("")}\n`);
  }
  out.write(`heap profile: ${counts(lines.length)} heapprofile\n`);
  for (const line of lines) out.write(line);
  return lines.length * 64;
}

const branchTrace = (out, random) =>
  fill(out, random, (stack) => {
    const calls = stack.slice(-15).reverse();
    const records = calls.slice(1).map((caller, index) => {
      const [from, to] = [caller.address + 0x47, calls[index].address].map(hex);
      return ` 0x${from}/0x${to}/${random() < 0.05 ? "M" : "P"}/-/-/${1 + zipf(random, 50)} `;
    });
    out.write(`${hex(calls[0].address + zipf(random, FUNCTIONS / 100)).padStart(16)}${records.join("")}\n`);
    return records.length;
  });

export const TEXT_WRITERS = {
  folded,
  "perf-script": perfScript,
  cachegrind,
  callgrind,
  cpuprofile,
  speedscope,
  wallclock,
  gdb: backtraces(
    (id) => `\nThread ${id - 899} (Thread 0x7f00 (LWP ${id}) "server"):`,
    ({ name, file, line }) => `in ${name} () at ${file}:${line}`,
  ),
  "eu-stack": backtraces(
    (id) => `PID 900 - process\nTID ${id}:`,
    ({ name, library }) => `${name} - ${library}`,
  ),
  "gperftools-heap": heap,
  "branch-trace": branchTrace,
};
