// The command beside the tools that it replaces. A peer that is not on PATH is left out.

import { which } from "../../../scripts/shell.mjs";
import { workload } from "../generate/workload.mjs";
import { printed, profscope, timed } from "../process.mjs";
import { checkTotal, mebibytes, medians, row, seconds, table, times } from "../report.mjs";

const summary = (text) => Number(text.match(/^summary: (-?\d+)/m)[1]);
const top = (text) => JSON.parse(text).total;
const foldedSum = (text) =>
  [...text.matchAll(/ (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);

const twoCachegrinds = () => [0, 1].map((run) => workload("cachegrind", 100, run));

const CASES = [
  {
    title: "merge two Cachegrind files",
    files: twoCachegrinds,
    ours: ["merge"],
    peer: ["cg_merge"],
    read: summary,
    expected: (first, second) => first + second,
  },
  {
    title: "diff them",
    files: twoCachegrinds,
    ours: ["diff"],
    peer: ["cg_diff"],
    read: summary,
    expected: (first, second) => second - first,
  },
  {
    title: "top of Callgrind",
    files: () => [workload("callgrind", 100)],
    ours: ["top", "--json"],
    peer: ["callgrind_annotate"],
    read: top,
  },
  {
    title: "top of heaptrack",
    files: () => [workload("heaptrack", 100)],
    ours: ["top", "--json"],
    peer: ["heaptrack_print"],
    read: top,
  },
  {
    title: "top of JFR",
    files: () => [workload("jfr", 100)],
    ours: ["top", "--json"],
    peer: ["jfr", "print"],
    read: top,
  },
  {
    title: "top of pprof",
    files: () => [workload("pprof", 100)],
    ours: ["top", "--json"],
    peer: ["go", "tool", "pprof", "-top", "-symbolize=none"],
    read: top,
  },
  {
    title: "perf script to folded",
    files: () => [workload("perf-script", 100)],
    ours: ["convert", "--to", "folded", "--metric", "samples"],
    peer: ["inferno-collapse-perf"],
    read: foldedSum,
  },
];

export async function command() {
  table("100 MB a file", "profscope", "peer", "its time", "ratio", "only reading");
  for (const { title, files, ours, peer, read, expected = (total) => total } of CASES) {
    const paths = files().map(({ path }) => path);
    const total = expected(...files().map(({ total }) => total));
    const [own, other, floor] = await medians(
      () => {
        const measured = timed([profscope, ...ours, ...paths]);
        checkTotal(read(printed()), { path: title, total });
        return measured;
      },
      () => (which(peer[0]) ? timed([...peer, ...paths]) : {}),
      () => timed(["wc", "--lines", ...paths]),
    );
    row(title, cost(own), peer.slice(0, 3).join(" "), ...beside(own, other), seconds(floor.time));
  }
}

export const cost = ({ time, memory }) => `${seconds(time)}, ${mebibytes(memory)}`;
export const beside = (own, peer) =>
  peer.time ? [cost(peer), times(peer.time / own.time)] : ["not on PATH", ""];
