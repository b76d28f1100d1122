// From choosing a file to its view drawn, beside speedscope.

import { choose, longestTask, readOnly, totalOnPage, withProfscope } from "../browser.mjs";
import { workload } from "../generate/workload.mjs";
import { checkTotal, medians, row, seconds, table, times } from "../report.mjs";
import { timeSpeedscope } from "../speedscope.mjs";

const CASES = [
  { title: "folded, 100 MB", format: "folded", megabytes: 100 },
  { title: "Callgrind, 100 MB", format: "callgrind", megabytes: 100 },
  { title: "pprof, 10 MB before gzip", format: "pprof", megabytes: 10 },
  { title: "perf script, 100 MB", format: "perf-script", megabytes: 100 },
  { title: "cpuprofile, 100 MB", format: "cpuprofile", megabytes: 100 },
  // speedscope's tab runs out of memory on a third of this.
  { title: "pprof, 100 MB before gzip", format: "pprof", megabytes: 100, alone: true },
];

/** `paths` are files of the user's own, to time in place of the generated ones. */
export async function page(paths) {
  table("file", "profscope", "speedscope", "ratio", "its import alone", "only reading", "longest task");
  for (const { title, format, megabytes, alone, path } of paths.length > 0 ? paths.map(own) : CASES) {
    const file = path ? { path } : workload(format, megabytes);
    let longest;
    const [ours, peer, floor] = await medians(
      () =>
        withProfscope(async (page) => {
          const time = await choose(page, file.path);
          longest = await longestTask(page);
          if (!path) checkTotal(await totalOnPage(page, "samples"), file);
          return { time };
        }),
      async () => (alone ? {} : timeSpeedscope(file.path)),
      async () => ({ time: await readOnly(file.path) }),
    );
    const beside = alone
      ? ["", "", ""]
      : [seconds(peer.drawn), times(peer.drawn / ours.time), seconds(peer.imported)];
    row(title, seconds(ours.time), ...beside, seconds(floor.time), longest);
  }
}

const own = (path) => ({ title: path, path });
