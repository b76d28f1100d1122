// How soon the page starts, and how it answers with a large profile open.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { pageFile } from "../../../scripts/settings.mjs";
import { choose, longestTask, untilDrawn, withProfscope, withTab } from "../browser.mjs";
import { workload } from "../generate/workload.mjs";
import { median, medians, row, table } from "../report.mjs";

const milliseconds = (time) => `${time.toFixed(time < 20 ? 1 : 0)} ms`;

export async function start() {
  const [{ ready }] = await medians(() =>
    withTab(async (page) => {
      await page.addInitScript(() => {
        window.ready = new Promise((resolve) => {
          const look = () => document.querySelector("input[type=file]") && resolve(performance.now());
          new MutationObserver(look).observe(document, { childList: true, subtree: true });
        });
      });
      // The browser's own start is not the page's.
      await page.waitForTimeout(1000);
      await page.goto(pathToFileURL(pageFile).href);
      return { ready: await page.evaluate(() => window.ready) };
    }),
  );
  table("the page", "");
  row("size", `${(statSync(pageFile).size / 1e6).toFixed(2)} MB`);
  row("takes a drop after", milliseconds(ready));
}

const press = (key) => (page) => page.keyboard.press(key);

/** In this order, so each is asked for the first time and nothing is answered from a cache. */
const ACTIONS = {
  "invert the flame graph": press("i"),
  "invert it back": press("i"),
  "change to Tree": press("1"),
  "change to Graph": press("4"),
  "change to Functions": press("3"),
  "sort by total": (page) =>
    page.getByRole("tabpanel").getByRole("button", { name: "Total" }).first().click(),
  "sort by name": (page) =>
    page.getByRole("tabpanel").getByRole("button", { name: "Function" }).last().click(),
  "hide a function": press("m"),
  "focus on a function": press("f"),
  "go back": press("Alt+ArrowLeft"),
  search: async (page) => page.getByRole("searchbox").fill("journalstore"),
};

const click = (name) => (page) => page.getByRole("button", { name, exact: true }).click();

/** The same filters where the flame graph has to be drawn again. */
const IN_THE_FLAME_GRAPH = {
  "hide a function": press("m"),
  "focus on a function": press("f"),
  "go back": press("Alt+ArrowLeft"),
};

const IN_A_COMPARISON = {
  "change the scale to Share": click("Share"),
  "change it to Sum": click("Sum"),
  "go back": press("Alt+ArrowLeft"),
};

/** This has over a million tree nodes. */
const large = () => workload("pprof", 75).path;

/** Two of these have as many between them. */
const half = (run) => workload("pprof", 36, run).path;

/** Lets `open` fill the page, and prints the time from each of `actions` until its answer is drawn. */
async function timeActions(heading, open, actions) {
  const [answers] = await medians(() =>
    withProfscope(async (page) => {
      await page.evaluate(() => {
        for (const type of ["keydown", "click", "input"])
          addEventListener(type, () => performance.mark("asked"), true);
      });
      await open(page);
      const answers = {};
      for (const [title, action] of Object.entries(actions)) {
        // The inspector's queries follow each view's, and the next action must not queue behind them.
        await page.waitForTimeout(2000);
        answers[title] = await untilDrawn(page, "asked", () => action(page));
      }
      return answers;
    }),
  );
  table(heading, "until it is on screen");
  for (const [title, time] of Object.entries(answers)) row(title, milliseconds(time));
}

export async function interaction([path = large()]) {
  const halves = [half(0), half(1)];
  const compare = async (page) => {
    await choose(page, halves[0]);
    await choose(page, halves[1], "Add baseline files");
  };
  await timeActions("action", (page) => choose(page, path), ACTIONS);
  await timeActions("in the flame graph", (page) => choose(page, path), IN_THE_FLAME_GRAPH);
  await timeActions("in a comparison", compare, IN_A_COMPARISON);

  table("script a frame", "median", "worst");
  await withProfscope(async (page) => {
    await choose(page, path);
    await page.keyboard.down("Control");
    row("zooming the flame graph", ...(await scriptTimes(page, -20)));
    await page.keyboard.up("Control");
    await untilDrawn(page, "chosen", () => page.keyboard.press("3"));
    row("scrolling Functions", ...(await scriptTimes(page, 200)));
    row("longest task of all this", "", await longestTask(page));
  });
}

/** Turns the wheel over the view, and takes the page's script time for each turn. */
async function scriptTimes(page, turn) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const spent = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ScriptDuration").value * 1000;
  };
  await page.mouse.move(700, 250);
  await page.waitForTimeout(1000);
  const turns = [];
  for (let count = 0; count < 40; count++) {
    const before = await spent();
    await page.mouse.wheel(0, turn);
    await page.waitForTimeout(50);
    turns.push((await spent()) - before);
  }
  return [median(turns), Math.max(...turns)].map(milliseconds);
}
