// What times cost while a file is read, and how soon the page follows a dragged range.

import { choose, totalOnPage, untilDrawn, withProfscope } from "../browser.mjs";
import { millionSamples, shortStacks } from "../generate/timed.mjs";
import { workload } from "../generate/workload.mjs";
import { checkTotal, median, medians, row, seconds, table } from "../report.mjs";

const DRAG_STEPS = 40;

/** `untimedPage` is a page that was built with `TIMELINE_NUMBERS` at 0, and so keeps no times. */
export async function time([untimedPage]) {
  if (untimedPage) await reading(untimedPage);
  await dragging();
}

async function reading(untimedPage) {
  table("on the page", "samples", "with times", "without", "more");
  for (const [title, file] of [
    ["perf script", workload("perf-script", 100)],
    ["perf script, one short stack", shortStacks(100)],
    ["cpuprofile", workload("cpuprofile", 100)],
    ["perf.data", workload("perf-data", 100)],
    ["speedscope", millionSamples(2000)],
  ]) {
    const open = (built) => () =>
      withProfscope(
        async (page) => {
          const time = await choose(page, file.path);
          checkTotal(await totalOnPage(page, "samples"), file);
          return { time };
        },
        { file: built },
      );
    const [timed, untimed] = await medians(open(), open(untimedPage));
    const more = `${Math.round((timed.time / untimed.time - 1) * 100)}%`;
    row(title, file.total.toLocaleString("en-US"), seconds(timed.time), seconds(untimed.time), more);
  }
}

async function dragging() {
  table("a million samples", "view", "a step of a drag: median", "worst");
  for (const [title, file] of [
    ["2,000 distinct stacks", millionSamples(2000)],
    ["20,000 distinct stacks", millionSamples(20_000)],
    ["nearly all stacks distinct", millionSamples()],
  ]) {
    await withProfscope(async (page) => {
      await choose(page, file.path);
      checkTotal(await totalOnPage(page, "samples"), file);
      await page.evaluate(() => addEventListener("pointermove", () => performance.mark("moved"), true));
      row(title, "Flame", ...(await dragTimes(page)));
      await untilDrawn(page, "moved", () => page.getByRole("button", { name: /^Remove time/ }).click());
      await untilDrawn(page, "moved", () => page.keyboard.press("3"));
      row(title, "Functions", ...(await dragTimes(page)));
    });
  }
}

/** Drags a range across all of the timeline, and takes the time from each move until the view is drawn. */
async function dragTimes(page) {
  await page.waitForTimeout(2000);
  const { x, y, width } = await page.locator(".timeline canvas").boundingBox();
  await page.mouse.move(x + 1, y + 5);
  await page.mouse.down();
  const times = [];
  for (let step = 1; step <= DRAG_STEPS; step++) {
    // While the pointer moves, the inspector's queries wait. Here they run, and must not delay the next step.
    await page.waitForTimeout(300);
    times.push(
      await untilDrawn(page, "moved", () => page.mouse.move(x + (width * step) / DRAG_STEPS, y + 5)),
    );
  }
  await page.mouse.up();
  return [median(times), Math.max(...times)].map((time) => `${Math.round(time)} ms`);
}
