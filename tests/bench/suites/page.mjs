// From choosing a file to its view drawn, beside speedscope.

import { choose, longestTask, readOnly, totalOnPage, withProfscope } from "../browser.mjs";
import { workload } from "../generate/workload.mjs";
import { checkTotal, medians, row, seconds, table, times } from "../report.mjs";
import { timeSpeedscope } from "../speedscope.mjs";

const CASES = [
  { title: "folded, 100 MB", format: "folded", megabytes: 100 },
  { title: "Callgrind, 100 MB", format: "callgrind", megabytes: 100 },
  { title: "perf script, 100 MB", format: "perf-script", megabytes: 100 },
  { title: "cpuprofile, 100 MB", format: "cpuprofile", megabytes: 100 },
  { title: "pprof, 10 MB before gzip", format: "pprof", megabytes: 10 },
  { title: "Chrome trace, 100 MB", format: "chrome", megabytes: 100 },
  // speedscope's tab runs out of memory on a third of this.
  { title: "pprof, 100 MB before gzip", format: "pprof", megabytes: 100, alone: true },
];

/** `paths` are files of the user's own, to time in place of the generated ones. */
export async function page(paths) {
  const beside = ["speedscope", "ratios", "its import alone"];
  table("file", "at once", "after a wait", ...beside, "only reading", "longest task");
  for (const { title, format, megabytes, alone, path } of paths.length > 0 ? paths.map(own) : CASES) {
    const file = path ? { path } : workload(format, megabytes);
    let longest;
    const open = async (page) => {
      const time = await choose(page, file.path);
      longest = await longestTask(page);
      if (!path) checkTotal(await totalOnPage(page, "samples"), file);
      return { time };
    };
    const [cold, warm, peer, floor] = await medians(
      // A file that comes at once meets a page that has not warmed up, as the file inside a report does.
      () => withProfscope(open, { wait: 0 }),
      () => withProfscope(open),
      async () => (alone ? {} : timeSpeedscope(file.path)),
      async () => ({ time: await readOnly(file.path) }),
    );
    const ratios = [cold, warm].map(({ time }) => times(peer.drawn / time)).join(", ");
    const ofPeer = alone ? beside.map(() => "") : [seconds(peer.drawn), ratios, seconds(peer.imported)];
    row(title, seconds(cold.time), seconds(warm.time), ...ofPeer, seconds(floor.time), longest);
  }
}

const own = (path) => ({ title: path, path });
