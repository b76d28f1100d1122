// The timeline, its range and the flame chart. The figures are those of `perf script`.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import type { App } from "../support/app.ts";
import { expect, fixture, test } from "../support/test.ts";
import { countSamples, framePoint, openStacks, press, rowsOf, selectedName } from "./screen.ts";

/** The example's length in seconds, and its rows from the top. */
const LENGTH = 4.003;
const ROWS = { render1: 0, render2: 1, main: 2, janitor: 3, exporter: 4 };
const ROW_HEIGHT = 24;

const timeline = (page: Page) => page.getByRole("region", { name: "Timeline" });
const field = (page: Page, name = "Range") => page.getByRole("textbox", { name, exact: true });
const threads = (page: Page) => timeline(page).getByRole("list", { name: "Threads" }).getByRole("listitem");

async function openServer(app: App): Promise<void> {
  await app.openExample("timeline");
  await app.drawn(() => countSamples(app.page));
  await expect(threads(app.page)).toHaveCount(5);
}

/** The point of `row` at that part of the timeline's width. */
async function pointAcross(page: Page, across: number, row: number): Promise<[number, number]> {
  const box = await timeline(page).locator("canvas").boundingBox();
  if (!box) throw new Error("there is no timeline");
  return [box.x + box.width * across, box.y + (row + 0.5) * ROW_HEIGHT];
}

const pointAt = (page: Page, seconds: number, row = 0) => pointAcross(page, seconds / LENGTH, row);

/** Presses at one time and moves to another, and keeps the button down. */
async function dragFrom(page: Page, from: number, to: number): Promise<void> {
  await page.mouse.move(...(await pointAt(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, to)), { steps: 4 });
}

async function typeRange(page: Page, text: string, name?: string): Promise<void> {
  await field(page, name).fill(text);
  await field(page, name).press("Enter");
}

/** The ends of the range, in seconds. */
const ends = async (page: Page) => (await field(page).inputValue()).split("..").map(Number);

/** What is painted in the lowest quarter of `row` at each of these times: `work`, `lit`, or nothing. */
function paintAt(page: Page, row: number, times: number[]): Promise<string[]> {
  const read = (canvas: HTMLCanvasElement, { y, parts }: { y: number; parts: number[] }) => {
    const style = getComputedStyle(canvas);
    const names = {
      [style.getPropertyValue("--track-work")]: "work",
      [style.getPropertyValue("--accent")]: "lit",
    };
    return parts.map((part) => {
      // A renderer rests for a few milliseconds after each tile, so several pixels are looked at.
      const { data } = canvas.getContext("2d")?.getImageData(part * canvas.width - 2, y, 5, 1) ?? {
        data: [],
      };
      const hex = [...data].map((byte) => byte.toString(16).padStart(2, "0")).join("");
      return Object.entries(names).find(([colour]) => hex.includes(`${colour.slice(1)}ff`))?.[1] ?? "";
    });
  };
  const place = { y: (row + 1) * ROW_HEIGHT - 4, parts: times.map((seconds) => seconds / LENGTH) };
  return timeline(page).locator("canvas").evaluate(read, place);
}

test("the rows show the stall and the spike, and light up what is searched for", async ({ app, page }) => {
  await openServer(app);
  await expect(threads(page)).toHaveText([
    "render-1 (27059)1,002",
    "render-2 (27060)989",
    "tileserver (27057)781",
    "janitor (27061)372",
    "exporter (27062)220",
  ]);
  await page.getByRole("searchbox").fill("sweep_cache");
  const sweeps = [1.23, 1.73, 2.23, 2.73, 3.23, 3.73];
  const between = sweeps.slice(0, -1).map((seconds) => seconds + 0.2);
  await expect.poll(() => paintAt(page, ROWS.janitor, sweeps)).toEqual(sweeps.map(() => "lit"));
  expect(await paintAt(page, ROWS.janitor, between)).toEqual(between.map(() => ""));
  for (const row of [ROWS.render1, ROWS.render2]) {
    expect(await paintAt(page, row, sweeps)).toEqual(sweeps.map(() => ""));
    expect(await paintAt(page, row, between)).toEqual(between.map(() => "work"));
  }
  expect(await paintAt(page, ROWS.exporter, [2.28, 2.35, 2.52, 2.6])).toEqual(["", "work", "work", ""]);
});

test("hover tells the stack, a click selects it, and a label picks its thread", async ({ app, page }) => {
  await openServer(app);
  await page.mouse.move(...(await pointAt(page, 1.23, ROWS.janitor)));
  await expect(page.locator(".tooltip")).toContainText(
    /1\.2\d+ s.*janitor \(27061\)hash_keyrehash_entriessweep_cache/,
  );
  await page.mouse.click(...(await pointAt(page, 1.23, ROWS.janitor)));
  await expect(selectedName(page)).toHaveText("hash_key");
  await expect.poll(() => paintAt(page, ROWS.main, [0.3, 0.65])).toEqual(["work", "lit"]);
  await expect(app.headline).toHaveText("3,364 samples");

  await timeline(page).getByRole("button", { name: "janitor" }).click();
  await expect(app.headline).toHaveText("372 samples");
  await timeline(page)
    .getByRole("button", { name: "exporter" })
    .click({ modifiers: ["Shift"] });
  await expect(app.headline).toHaveText("592 samples");
});

test("the views follow a range while it is dragged, and Back undoes the whole drag", async ({
  app,
  page,
}) => {
  await openServer(app);
  await app.showTab("Functions");
  await dragFrom(page, 0.1, 0.5);
  await expect(rowsOf(page, "Functions").first()).toContainText("inflate_block");
  await expect(selectedName(page)).toHaveText("inflate_block");
  await page.mouse.up();

  await dragFrom(page, 0.3, 2.45);
  await page.mouse.up();
  await expect(selectedName(page)).toHaveText("deflate_rows");
  const [start = 0, end = 0] = await ends(page);
  expect(start).toBeCloseTo(2.25, 1);
  expect(end - start).toBeCloseTo(0.4, 1);

  await dragFrom(page, end, 5);
  await page.mouse.up();
  await expect(field(page)).toHaveValue(`${start}..4.003`);

  await page.goBack();
  await expect(field(page)).toHaveValue(`${start}..${end}`);
  await page.goBack();
  await page.goBack();
  await expect(app.headline).toHaveText("3,364 samples");
});

test("a range is typed, stepped, zoomed to and removed", async ({ app, page }) => {
  await openServer(app);
  await typeRange(page, "1180ms..1.22");
  await expect(field(page)).toHaveValue("1.18..1.22");
  await field(page).blur();
  await press(page, "]");
  await expect(page.locator(".chip")).toHaveText("time: 1.22 to 1.26 s (40.0 ms)");
  await expect(app.headline).toHaveText("40 samples");

  await page.getByRole("button", { name: "Zoom to range" }).click();
  await expect(timeline(page).locator(".axis-mark").first()).toHaveText("1.22 s");
  await expect(app.headline).toHaveText("40 samples");

  await typeRange(page, "9..");
  await expect(page.locator(".toast")).toContainText("the recording lasts only 4.00 s");
  await expect(field(page)).toHaveAttribute("aria-invalid", "true");
  await expect(app.headline).toHaveText("40 samples");

  await page.getByRole("button", { name: /^Remove time/ }).click();
  await expect(app.headline).toHaveText("3,364 samples");
  await expect(field(page)).toHaveValue("");
});

test("comparing the spike with the rest, or with a second range, names export_poster", async ({
  app,
  page,
}) => {
  await openServer(app);
  await dragFrom(page, 2.3, 2.57);
  await page.mouse.up();
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await page.getByRole("menuitem", { name: "with the rest" }).click();
  const story = page.locator(".story");
  await expect(story).toContainText("export_poster: 220 samples, against none in the baseline");
  await expect(story).toContainText("A range picked by eye makes the verdicts optimistic.");
  await story.getByRole("button").click();
  await expect(selectedName(page)).toHaveText("export_poster");

  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await page.getByRole("menuitem", { name: "second range" }).click();
  await typeRange(page, "0.749..1.15", "Baseline range");
  await expect(story).toContainText("The baseline is scaled from 401 ms");
  await page.getByRole("button", { name: /^Remove baseline/ }).click();
  await expect(story).toBeHidden();
});

test("the flame chart has one thread in the order of time, and zooms", async ({ app, page }) => {
  await openServer(app);
  await timeline(page).getByRole("button", { name: "janitor" }).click();
  await app.drawn(() => page.getByRole("button", { name: "By time" }).click());
  await expect(page.locator(".view-bar")).toContainText("janitor (27061)");
  await page.mouse.move(...(await framePoint(page, 2.73 / LENGTH, 1)));
  await expect(page.locator(".tooltip")).toContainText(/Here 6\d\.\d ms/);
  await page.mouse.dblclick(...(await framePoint(page, 2.73 / LENGTH, 1)));
  await expect(page.locator(".view-body .axis-mark").first()).toHaveText("2.71 s");
  await press(page, "o");
  await expect(page.locator(".view-body .axis")).toBeHidden();
});

test("long waits are named in the rows, and a click shows their stacks", async ({ app, page }) => {
  await app.open([fixture("perf-data/waits.data"), fixture("perf-data/service")]);
  await expect(timeline(page)).toContainText("blocked");
  await page.mouse.move(...(await pointAcross(page, 0.2, 2)));
  await expect(page.locator(".tooltip")).toContainText("blocked for 401 mspause_msconnect_backend");
  await page.mouse.click(...(await pointAcross(page, 0.66, 0)));
  await expect(page.getByLabel("Metric")).toHaveValue("off_cpu");
  await expect(selectedName(page)).toHaveText("lock");
});

test("thousands of threads are one row, which unfolds to a list that scrolls", async ({ app, page }) => {
  const sample = (_: unknown, id: number) =>
    `pool-${id} ${id + 1} ${id + 1}.000000: 1 cycles:\n\t10 work (/app)\n\n`;
  await app.open(app.write("pool.txt", Array.from({ length: 3000 }, sample).join("")));
  await expect(threads(page)).toHaveText(["pool, 3,000 threads3,000"]);
  await page.getByRole("button", { name: "List pool" }).click();
  await expect(threads(page).nth(1)).toContainText("pool-0 (1)");
  await page.locator(".timeline-rows").evaluate((rows) => rows.scrollTo(0, rows.scrollHeight));
  await expect(threads(page).last()).toContainText("pool-999 (1000)");
  await expect(threads(page).last()).toBeInViewport();
  expect(await threads(page).count()).toBeLessThan(50);
});

test("exports follow the range, and a report keeps it with the timeline", async ({ app, page }) => {
  await openServer(app);
  await typeRange(page, "3.92..");
  await expect(app.headline).toHaveText("79 samples");
  expect(readFileSync(await app.export("folded"), "utf8")).toMatch(/^[^\n]*save_cache;deflate_rows 79\n$/);
  await app.visit(pathToFileURL(await app.export("report")).href);
  await expect(app.headline).toHaveText("79 samples");
  await expect(field(page)).toHaveValue("3.92..");
  await expect(threads(page)).toHaveCount(5);
});

test("the timeline folds away, and a run without times has none", async ({ app, page }) => {
  await openServer(app);
  await page.getByRole("button", { name: /^Timeline/ }).click();
  await expect(threads(page)).toHaveCount(0);
  await typeRange(page, "..0.7001");
  await expect(app.headline).toHaveText("699 samples");
  await app.visit();
  await openStacks(app);
  await expect(timeline(page)).toBeHidden();
  await expect(page.getByRole("button", { name: "By time" })).toBeHidden();
});

test("a range that a new run cannot be cut to is an error with a way out", async ({ app, page }) => {
  await app.open(fixture("perf-script/sample.txt"));
  await app.drawn(() => typeRange(page, "..10ms"));
  await app.choose(app.write("untimed.folded", "main;work 7\n"), "baseline");
  await expect(app.alerts).toContainText("does not say at what time");
  await page.getByRole("button", { name: "Remove the range of time" }).click();
  await expect(app.headline).toContainText("7 →");
});
