// Opens the built page in a fresh Chromium, and times it.

import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium, QUIET_CHROMIUM } from "../../scripts/browsers.mjs";
import { pageFile } from "../../scripts/settings.mjs";

/** Calls `use` with a tab of a browser that has done nothing else. */
export async function withTab(use) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_CHROMIUM });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(0);
    await page.addInitScript(() => {
      addEventListener("change", () => performance.mark("chosen"), true);
    });
    return await use(page, browser);
  } finally {
    await browser.close();
  }
}

/** The milliseconds that a user takes to find a file. */
const WAIT = 1000;

/** Opens a page, and leaves it alone for `wait` milliseconds. */
export async function visit(page, file, wait = WAIT) {
  await page.goto(pathToFileURL(file).href);
  await page.waitForTimeout(wait);
}

export const withProfscope = (use, { file = pageFile, wait } = {}) =>
  withTab(async (page, browser) => {
    await page.addInitScript(() => {
      window.longestTask = 0;
      new PerformanceObserver((tasks) => {
        for (const { duration } of tasks.getEntries())
          window.longestTask = Math.max(window.longestTask, duration);
      }).observe({ type: "longtask" });
    });
    await visit(page, file, wait);
    await page.evaluate(() => Object.assign(window, { longestTask: 0 }));
    return use(page, browser);
  });

/** The milliseconds from the last mark named `from` to the first "drawn" after `action`. */
export async function untilDrawn(page, from, action) {
  await page.evaluate(() => {
    window.nextDrawn = new Promise((resolve) => {
      new PerformanceObserver((marks) => marks.getEntriesByName("drawn").map(resolve)).observe({
        type: "mark",
      });
    });
  });
  await action();
  return page.evaluate(
    async (from) => (await window.nextDrawn).startTime - performance.getEntriesByName(from).at(-1).startTime,
    from,
  );
}

export const choose = (page, paths, label = "Open files") =>
  untilDrawn(page, "chosen", () => page.getByLabel(label).setInputFiles(paths));

/** Browsers report only tasks of more than 50 ms. */
export async function longestTask(page) {
  const longest = await page.evaluate(() => window.longestTask);
  return longest > 0 ? `${Math.round(longest)} ms` : "under 50 ms";
}

/** The exact total in the headline, in `metric` if the profile has several. */
export async function totalOnPage(page, metric) {
  const picker = page.getByRole("combobox", { name: "Metric" });
  if (metric && (await picker.count()) > 0 && (await picker.inputValue()) !== metric) {
    await untilDrawn(page, "chosen", () => picker.selectOption(metric));
  }
  return Number((await page.locator(".headline h1").getAttribute("title")).replace(/[^\d.-]/g, ""));
}

/** The floor: the time that one worker takes only to read the file's bytes. */
export const readOnly = (path) =>
  withTab(async (page) => {
    await page.setContent("<input type=file>");
    await page.setInputFiles("input", path);
    return page.evaluate(async () => {
      const read = ({ data: file }) => {
        const start = performance.now();
        const block = 8 << 20;
        for (let at = 0; at < file.size; at += block) {
          new FileReaderSync().readAsArrayBuffer(file.slice(at, at + block));
        }
        postMessage(performance.now() - start);
      };
      const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${read}`])));
      worker.postMessage(document.querySelector("input").files[0]);
      return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    });
  });
