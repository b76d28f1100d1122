// How the window is shared out.

import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { expect, test } from "../support/test.ts";
import { openEditedBuilds, program } from "./made-up.ts";
import { expectAccessible, inspector, press, rowsOf, selectedName } from "./screen.ts";

const heightOfInspector = async (page: Page) => (await inspector(page).boundingBox())?.height ?? 0;

test("the inspector takes the room that a short table leaves, until it is dragged", async ({ app, page }) => {
  await openEditedBuilds(app);
  await expect.poll(() => heightOfInspector(page)).toBeGreaterThan(380);
  const height = await heightOfInspector(page);
  await expect(rowsOf(page, "Functions").last()).toBeInViewport({ ratio: 1 });
  await rowsOf(page, "Functions").filter({ hasText: "parse" }).click();
  await expect(selectedName(page)).toHaveText("parse");
  expect(await heightOfInspector(page)).toBe(height);

  const splitter = page.getByRole("separator", { name: "Inspector height" });
  await splitter.press("ArrowDown");
  await expect.poll(() => heightOfInspector(page)).toBeCloseTo(height - 24, -0.5);
  await splitter.dblclick();
  await expect.poll(() => heightOfInspector(page)).toBe(height);
});

test("two versions of a source share one column where two do not fit", async ({ app, page }) => {
  await openEditedBuilds(app);
  const edited = rowsOf(page, "Source").filter({ hasText: "int b =" });
  await expect(edited).toHaveText([/−6\s+int b = a \+ a;\s*$/, /\+6\s+int b = a \* a;\s*$/]);
  await expectAccessible(page, "one column");
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page, "one column in the dark");
  await page.setViewportSize({ width: 2200, height: 900 });
  await expect(edited).toHaveText([/a \+ a;.*a \* a;/]);
});

test("the table marks the function that was edited, and small counts keep their digits", async ({
  app,
  page,
}) => {
  await openEditedBuilds(app);
  await expect(rowsOf(page, "Functions")).toContainText([
    /^100 900 \+800 .*add edited/,
    /^2\.00 M 2\.00 M \+3 .*parse\s*$/,
  ]);
});

test("a report keeps the marks of edited functions, without the sources", async ({ app, page }) => {
  await openEditedBuilds(app);
  await app.visit(pathToFileURL(await app.export("report")).href);
  await expect(rowsOf(page, "Functions").filter({ hasText: "edited" })).toHaveText([/add edited/]);
  await expect(inspector(page)).not.toContainText("int b");
});

test("a sideways scroll of the source stays with its function", async ({ app, page }) => {
  await openEditedBuilds(app);
  const indent = () =>
    inspector(page)
      .locator(".grid-body .code")
      .first()
      .evaluate((it) => getComputedStyle(it).textIndent);
  await rowsOf(page, "Source").first().hover();
  await page.mouse.wheel(120, 0);
  await expect.poll(indent).toBe("-120px");
  await rowsOf(page, "Functions").filter({ hasText: "parse" }).click();
  await expect(selectedName(page)).toHaveText("parse");
  await expect.poll(indent).toBe("0px");
});

test("a child stands right of its parent at any depth", async ({ app, page }) => {
  const chain = (length: number) => Array.from({ length }, (_, depth) => `f${depth}`).join(";");
  await app.open(app.write("deep.folded", `${chain(200)} 9\n${chain(195)};aside 2\nf0;shallow 1\n`));
  await app.drawn(() => press(page, "1"));
  await press(page, "End");
  await expect(rowsOf(page, "Call tree").last()).toContainText("shallow");
  const left = async (name: string) =>
    (await page.getByRole("treegrid").getByText(name, { exact: true }).boundingBox())?.x ?? 0;
  const lefts = await Promise.all(["shallow", "f193", "f194", "f195", "f198", "f199"].map(left));
  expect(lefts).toEqual([...new Set(lefts)].sort((a, b) => a - b));
  expect(await left("aside")).toBe(await left("f195"));
  await expect(page.getByRole("treegrid").getByText("f199", { exact: true })).toBeInViewport({ ratio: 1 });
});

test("the page is as large as the window, and no view moves it", async ({ app, page }) => {
  await app.open(app.write("program.folded", program()));
  const places = () =>
    Promise.all([page.getByRole("tablist"), inspector(page)].map((it) => it.boundingBox()));
  const before = await places();
  for (const key of ["4", "1", "3"]) {
    await app.drawn(() => press(page, key));
    const sizes = await page
      .locator("html, body, main")
      .evaluateAll((all) =>
        all.flatMap((it) => [
          it.scrollWidth - it.clientWidth,
          it.scrollHeight - it.clientHeight,
          it.scrollLeft,
          it.scrollTop,
        ]),
      );
    expect(new Set(sizes), key).toEqual(new Set([0]));
    expect(await places(), key).toEqual(before);
  }
});

test("in a low window the inspector gives way to the view", async ({ app, page }) => {
  await page.setViewportSize({ width: 1366, height: 620 });
  await app.openExample("timeline");
  const heightOf = async (selector: string) => (await page.locator(selector).boundingBox())?.height ?? 0;
  await expect
    .poll(async () => (await heightOf(".view")) - (await heightOf(".inspector")))
    .toBeGreaterThan(0);
});
