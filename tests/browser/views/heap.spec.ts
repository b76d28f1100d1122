// Heap profiles over time, and gmon.out. In batch.c the heap grows to 400,000 bytes, has 600,000 more for a while,
// and shrinks again.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, fixture, test } from "../support/test.ts";
import { rowsOf } from "./screen.ts";

const heaps = (page: Page) => page.getByRole("list", { name: "Heap over time" }).getByRole("listitem");
const field = (page: Page) => page.getByRole("textbox", { name: "Range", exact: true });

/** The point at that part of the first curve's width. */
async function pointAcross(page: Page, across: number): Promise<[number, number]> {
  const box = await heaps(page).first().locator("svg").boundingBox();
  if (!box) throw new Error("there is no curve");
  return [box.x + box.width * across, box.y + box.height / 2];
}

test("the curve has its peak marked, and a range shows its fullest moment", async ({ app, page }) => {
  await app.drop([fixture("heaptrack/sample.txt")]);
  await expect(heaps(page)).toContainText("peak: 1.02 MiB at about 0.1 s");
  expect((await pointAcross(page, 0))[0]).toBe((await page.locator(".timeline .axis").boundingBox())?.x);
  await page.mouse.move(...(await pointAcross(page, 0.4)));
  await expect(page.locator(".tooltip")).toContainText(/1\.02 MiB.*586 KiB of it in.*sort/);

  // A range of some twenty snapshots that all have less than the peak.
  await page.mouse.move(...(await pointAcross(page, 0.535)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAcross(page, 0.99)), { steps: 4 });
  await page.mouse.up();
  await expect(app.headline).toContainText("452 KiB");
  await expect(page.getByText(/a range shows its fullest moment: 452 KiB/)).toBeVisible();
  await app.showTab("Functions");
  await expect(rowsOf(page, "Functions").filter({ hasText: "load" })).toHaveCount(1);
  await expect(rowsOf(page, "Functions").filter({ hasText: "sort" })).toHaveCount(0);
});

test("Massif's axis counts instructions, and a click shows a snapshot", async ({ app, page }) => {
  await app.drop([fixture("massif/sample.out")]);
  await expect(page.getByRole("button", { name: "Timeline 1.14 M instructions" })).toBeVisible();
  await expect(heaps(page)).toContainText("peak: 977 KiB at 1.122 M instructions");
  await page.mouse.click(...(await pointAcross(page, 0.2)));
  await expect(field(page)).toHaveValue(/^[\d.]+k\.\.[\d.]+k$/);
  await expect(
    page.getByText(/its largest snapshot with stacks: \d+ KiB at \d+ k instructions/),
  ).toBeVisible();
});

test("two runs have a curve each, and their sum has a warning", async ({ app, page }) => {
  const recording = readFileSync(fixture("heaptrack/sample.txt"), "utf8");
  await app.drop([app.write("one", recording), app.write("two", recording.replace("a 927c0", "a 30d40"))]);
  await expect(heaps(page)).toContainText([/one.*peak: 1\.02 MiB/, /two.*peak: 657 KiB/]);
  await expect(page.getByText(/their sum was never in use at once/)).toBeVisible();
});

test("gmon.out asks for its program, which may come later", async ({ app, page }) => {
  await app.drop([fixture("gprof/sample.out")]);
  await page.getByRole("button", { name: "What to do" }).click();
  await expect(page.getByText(/has only addresses.*Drop the program\./)).toBeVisible();
  await app.drop([fixture("gprof/sieve")]);
  await expect(rowsOf(page, "Functions").first()).toContainText(/240 ms.*spin/);
});
