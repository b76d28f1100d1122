// A series of builds: from the drop to the edited line.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import type { App } from "../support/app.ts";
import { commandFile, exampleFolder, expect, test } from "../support/test.ts";
import { cursorOf, expectAccessible, rowsOf, selectedName } from "./screen.ts";

const changes = (page: Page) => rowsOf(page, "Changes along the series");
const story = (page: Page) => page.locator(".trend .story");
const offer = (page: Page) => page.getByRole("button", { name: "Open as a series" });

/** The builds `b8` to `b11` of the regression example, each with its runs, binaries and sources. `b10` is slow. */
function exampleSeries(app: App): string {
  const folder = app.writeFolder("builds", { "README.md": "Nightly builds.\n" });
  for (const name of ["b8", "b9"]) cpSync(exampleFolder("before"), join(folder, name), { recursive: true });
  for (const name of ["b10", "b11"]) cpSync(exampleFolder("after"), join(folder, name), { recursive: true });
  return folder;
}

/** Folded stacks in which `parse` triples from the build `first` on. */
function foldedSeries(app: App, builds: number, runs: number, first: number): string {
  const files: Record<string, string> = {};
  for (let build = 0; build < builds; build++) {
    for (let run = 0; run < runs; run++) {
      const parse = (build >= first ? 3000 : 1000) + run;
      files[`b${build}/run${run}.folded`] = `main;parse;copy ${parse}\nmain;emit ${5000 + build}\n`;
    }
  }
  return app.writeFolder("builds", files);
}

async function expectEditedLine(page: Page): Promise<void> {
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Functions");
  await expect(page.getByLabel("Baseline build")).toHaveValue("b9");
  await expect(page.getByLabel("Candidate build")).toHaveValue("b10");
  await expect(selectedName(page)).toContainText("same_key");
  await expect(cursorOf(page, "Source").locator(".added")).toContainText([
    "if (fold_case(a[i]) != fold_case(b[i]))",
  ]);
}

test.use({ viewport: { width: 2200, height: 900 } });

test("a dropped folder of builds leads to the step, and that to the edited line", async ({ app, page }) => {
  await app.drop([exampleSeries(app)]);
  await offer(page).click();
  await expect(story(page)).toContainText(/^In b10, \S*same_key rose from /);
  await expect(app.shelf.locator(".series-build")).toHaveText(["b8", "b9", "b10", "b11"]);
  await expect(page.locator(".trend-plot circle")).toHaveCount(20);
  await expect(changes(page).first()).toContainText(/^b10 .*▲.*same_key/);
  await expectAccessible(page, "the trend");

  await changes(page).first().click();
  await expectEditedLine(page);
  await expectAccessible(page, "a pair of the series");
  await page.getByRole("button", { name: "One build later" }).click();
  await expect(page.locator(".story")).toContainText("No function has really changed");
  await page.goBack();
  await expectEditedLine(page);
  await page.goBack();
  await expect(story(page)).toContainText("In b10");
});

test("the order can be changed, and builds left out", async ({ app, page }) => {
  await page.getByLabel("Open a folder of builds").setInputFiles(foldedSeries(app, 4, 3, 3));
  await expect(story(page)).toContainText("In b3, copy rose");
  await page.getByRole("button", { name: "Move b3 earlier" }).click();
  await expect(changes(page).filter({ hasText: "copy" })).toContainText([/^b3 .*▲/, /^b2 .*▼/]);
  await page.getByRole("checkbox", { name: "b3" }).uncheck();
  await expect(story(page)).toContainText("No function has really changed");

  await page.getByRole("button", { name: "Order" }).click();
  await page.getByRole("menu").getByText("From a list").click();
  await page.getByRole("textbox", { name: "Builds" }).fill("b3 Speed up\nunknown\nb0 Tidy up");
  await page.getByRole("button", { name: "Use this order" }).click();
  await expect(story(page)).toContainText("In b0, copy fell");
});

test("a filter applies to every build, and outlives a change of the pair", async ({ app, page }) => {
  await page.getByLabel("Open a folder of builds").setInputFiles(foldedSeries(app, 4, 3, 2));
  await expect(page.getByRole("tab", { name: "Functions" })).toBeVisible();
  await page.getByLabel("Changes along the series").press("m");
  await expect(story(page)).toContainText("In b2, parse rose");
  await page.locator(".trend-plot .build").last().click();
  await expect(page.getByLabel("Candidate build")).toHaveValue("b3");
  await expect(page.locator(".chip")).toHaveText("hide: copy");
});

test("the pair follows the builds that count, and runs dropped on it are said to be", async ({
  app,
  page,
}) => {
  await page.getByLabel("Open a folder of builds").setInputFiles(foldedSeries(app, 4, 3, 2));
  await expect(story(page)).toContainText("In b2");
  await page.getByRole("checkbox", { name: "b2" }).uncheck();
  await expect(story(page)).toContainText("In b3");
  await app.showTab("Functions");
  await expect(page.getByLabel("Candidate build")).toHaveValue("b3");
  await expect(app.runs).toHaveCount(6);

  await app.showTab("Trend");
  await app.choose(app.write("other.folded", "main;emit 9\n"));
  await expect(app.runs).toHaveCount(7);
  await page.getByRole("button", { name: "Take them out" }).click();
  await expect(app.runs).toHaveCount(6);
});

test("a build that cannot be read is left out, and says why", async ({ app, page }) => {
  const folder = foldedSeries(app, 3, 3, 2);
  app.write("builds/b1.gz", new Uint8Array([0x1f, 0x8b, 8, 0]));
  await page.getByLabel("Open a folder of builds").setInputFiles(folder);
  await expect(story(page)).toContainText("In b2, copy rose");
  await expect(page.locator(".warning-strip")).toContainText(/Left out.*b1\.gz/);
  await expect(app.shelf.locator(".error")).toContainText("b1.gz");
});

test("the runs of a declined series stay one build, and a large one is not read unasked", async ({
  app,
  page,
}) => {
  await page.getByLabel("Open folder").setInputFiles(foldedSeries(app, 60, 5, 30));
  await expect(page.getByText("Nothing has been read yet")).toBeVisible();
  await app.drawn(() => page.getByRole("button", { name: "Add them up" }).click());
  await expect(app.shelf).toContainText("300 runs");
  await expect(offer(page)).toHaveCount(0);
});

test("a report carries the series, its title and its sources", async ({ app, page }) => {
  await app.openFolder(exampleSeries(app));
  await offer(page).click();
  await page.getByRole("button", { name: "Export", exact: true }).click();
  await page.getByLabel("Title").fill("Nightly");
  await page.getByRole("checkbox", { name: "Include source text" }).check();
  const report = await app.download(() => page.getByRole("button", { name: "Save report" }).click());

  page.on("dialog", (dialog) => dialog.accept());
  await app.visit(pathToFileURL(report).href);
  await expect(story(page)).toContainText("In b10");
  await page.locator(".trend-plot .build").last().click();
  await expect(page.getByLabel("Candidate build")).toHaveValue("b11");
  await expect(page.locator(".story")).toContainText("No function has really changed");
  await expect(page.getByRole("heading", { name: "Nightly" })).toBeVisible();
  await app.showTab("Trend");
  await changes(page).first().click();
  await expectEditedLine(page);
});

test("`profscope open --series` opens at the trend", async ({ app, page }) => {
  const folder = exampleSeries(app);
  const env = { PATH: process.env.PATH, HOME: join(folder, "..", "home"), BROWSER: "true" };
  const report = execFileSync(commandFile, ["open", "--series", folder, "--quiet", "--no-search"], {
    env,
    encoding: "utf8",
  });
  await app.visit(pathToFileURL(report.trimEnd()).href);
  await story(page).getByRole("button", { name: "same_key" }).click();
  await expectEditedLine(page);
});
