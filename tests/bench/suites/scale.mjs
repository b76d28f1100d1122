// How time grows with the input, a file larger than memory, many runs at once, and a long series.

import { linkSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { choose, longestTask, totalOnPage, withProfscope } from "../browser.mjs";
import { GPROF_PROGRAM } from "../generate/calls.mjs";
import { seeded } from "../generate/program.mjs";
import { shortStacks } from "../generate/timed.mjs";
import { FORMATS, repeated, scratch, workload } from "../generate/workload.mjs";
import { printed, profscope, timed } from "../process.mjs";
import { checkTotal, mebibytes, medians, row, seconds, table, times } from "../report.mjs";

/** The metric that the generator counts, where that is not the default one. */
const COUNTED = {
  "perf-script": "samples",
  "perf-data": "samples",
  gperftools: "samples",
  "branch-trace": "branches",
  cprofile: "calls",
  gprof: "samples",
};

export async function growth() {
  table("top of", "10 MB", "100 MB", "ratio");
  for (const format of FORMATS) {
    const top = (file) => () => {
      const metric = format in COUNTED ? ["--metric", COUNTED[format]] : [];
      const program = format === "gprof" ? [GPROF_PROGRAM] : [];
      const measured = timed([profscope, "top", "--json", "--no-search", ...metric, file.path, ...program]);
      checkTotal(JSON.parse(printed()).total, file);
      return measured;
    };
    const [small, large] = await medians(top(workload(format, 10)), top(workload(format, 100)));
    row(format, seconds(small.time), seconds(large.time), times(large.time / small.time));
  }
}

export async function scale() {
  table("on the page", "time", "peak memory of the whole browser", "longest task");
  for (const [title, make] of [
    ["5 GB of perf script", () => repeated(workload("perf-script", 100), 50)],
    ["the same size with one short stack", () => shortStacks(5000)],
  ]) {
    const huge = make();
    await measure(title, async (page) => {
      const time = await choose(page, huge.path);
      await page.getByRole("list", { name: "Threads" }).getByRole("listitem").first().waitFor();
      checkTotal(await totalOnPage(page, "samples"), huge);
      return time;
    }).finally(() => rmSync(huge.path));
  }

  const runs = Array.from({ length: 200 }, (_, run) => workload("folded", 2, run));
  const base = runs.slice(0, 100);
  const candidate = runs.slice(100);
  const paths = (side) => side.map(({ path }) => path);
  await measure("100 runs against 100, 2 MB each", async (page) => {
    const time =
      (await choose(page, paths(base), "Add baseline files")) + (await choose(page, paths(candidate)));
    const sum = candidate.reduce((sum, { total }) => sum + total, 0);
    checkTotal(await totalOnPage(page), { path: "the candidate's mean", total: sum / 100 });
    return time;
  });
}

/** 200 builds of five runs, 2 MB each. They are links to 20 profiles, so that the disk need not hold 2 GB. */
export async function series() {
  const runs = Array.from({ length: 20 }, (_, run) => workload("folded", 2, run));
  const folder = join(scratch, "series");
  rmSync(folder, { recursive: true, force: true });
  const random = seeded(1);
  for (let build = 1; build <= 200; build++) {
    mkdirSync(join(folder, `build${build}`), { recursive: true });
    const left = [...runs];
    for (let run = 1; run <= 5; run++) {
      const [{ path }] = left.splice(Math.floor(random() * left.length), 1);
      linkSync(path, join(folder, `build${build}`, `run${run}.folded`));
    }
  }
  table("200 builds of five runs", "time", "peak memory", "longest task");
  await measure("on the page, the whole browser", async (page) => {
    await page.getByLabel("Open folder").setInputFiles(folder);
    await page.getByRole("button", { name: "Open as a series" }).click();
    const start = performance.now();
    await page.getByRole("heading", { name: "200 builds" }).waitFor();
    const time = performance.now() - start;
    await page.locator(".trend-plot .build").nth(100).click();
    await page.getByRole("grid", { name: "Functions" }).waitFor();
    return time;
  });
  const { time, memory } = timed([profscope, "trend", "--json", "--no-search", folder]);
  row("the command", seconds(time), mebibytes(memory), "");
}

const measure = (title, work) =>
  withProfscope(async (page, browser) => {
    const session = await browser.newBrowserCDPSession();
    let peak = 0;
    const watch = setInterval(async () => {
      const { processInfo = [] } = await session.send("SystemInfo.getProcessInfo").catch(() => ({}));
      const inUse = processInfo.reduce((sum, { id }) => sum + memoryOf(id), 0);
      peak = Math.max(peak, inUse);
    }, 500);
    const time = await work(page).finally(() => clearInterval(watch));
    row(title, seconds(time), mebibytes(peak), await longestTask(page));
  });

/** In KiB, with shared pages divided among their users. Linux only. */
function memoryOf(pid) {
  try {
    return Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/^Pss: +(\d+)/m)[1]);
  } catch {
    return 0;
  }
}
