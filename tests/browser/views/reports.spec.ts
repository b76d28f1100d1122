// A report reopens as it was saved, and the dialog says what it holds.

import { pathToFileURL } from "node:url";
import type { Locator } from "@playwright/test";
import type { App } from "../support/app.ts";
import { exampleFiles, expect, fixture, test } from "../support/test.ts";
import { cursorOf, expectFunctions, openStacks, press, rowsOf, selectedName } from "./screen.ts";

async function reopen(app: App, ...tick: string[]): Promise<void> {
  await app.visit(pathToFileURL(await app.export("report", ...tick)).href);
  await app.drawn();
}

async function expectSameAfterReopening(app: App, parts: Locator): Promise<void> {
  await expect(app.page.locator(".view-body")).toHaveAttribute("aria-busy", "false");
  const texts = await parts.allTextContents();
  await reopen(app);
  await expect(parts).toHaveText(texts);
}

test("noise stays shown", async ({ app, page }) => {
  await app.openExample("regression");
  await page.getByRole("checkbox", { name: "Show noise" }).check();
  await expectSameAfterReopening(app, rowsOf(page, "Functions"));
  await expect(page.getByRole("checkbox", { name: "Show noise" })).toBeChecked();
});

test("a binary stays unfolded", async ({ app, page }) => {
  await app.open(exampleFiles("after", /prof$|logstat$/));
  await app.showTab("Functions");
  const rows = rowsOf(page, "Functions");
  await rows.filter({ hasText: /libtextkit\.so.*unresolved/ }).dblclick();
  await expect(rows.filter({ hasText: "libtextkit.so+0x" }).first()).toBeVisible();
  await expectSameAfterReopening(app, rows);
});

test("the tree's branches stay opened and closed, until it is inverted", async ({ app, page }) => {
  await openStacks(app);
  await app.showTab("Tree");
  const rows = rowsOf(page, "Call tree");
  await rows.filter({ hasText: "parse" }).dblclick();
  await expect(rows.locator(".name")).toHaveText(["main", "parse", "check", "emit"]);
  await rows.filter({ hasText: "check" }).dblclick();
  await expect(rows.locator(".name")).toHaveText(["main", "parse", "check", "walk", "lex", "emit"]);
  await expectSameAfterReopening(app, rows);

  await app.drawn(() => press(page, "i"));
  await press(page, "i");
  await expect(rows.locator(".name")).toHaveText(["main", "parse", "lex", "check", "emit"]);
});

test("the graph keeps a centre that is not the selection", async ({ app, page }) => {
  await openStacks(app);
  await app.showTab("Graph");
  await app.drawn(() => page.getByRole("button", { name: "Around the selection" }).click());
  await page.locator(".node").filter({ hasText: "main" }).click();
  await expectSameAfterReopening(app, page.locator(".node"));
  await expect(selectedName(page)).toHaveText("main");
  await expect(page.locator(".node").filter({ hasText: "emit" })).toHaveCount(0);
});

test("the graph keeps its number of functions", async ({ app, page }) => {
  await openStacks(app);
  await app.drawn(() => app.showTab("Graph"));
  await app.drawn(() => page.getByRole("button", { name: "Fewer" }).click());
  await expect(page.locator(".node")).toHaveCount(4);
  await expectSameAfterReopening(app, page.locator(".node"));
});

test("the branches keep their list, order and selection", async ({ app, page }) => {
  await app.open(["sample.txt", "dispatch"].map((name) => fixture(`branch-trace/${name}`)));
  await app.showTab("Branches");
  await page.getByRole("button", { name: /^Loops/ }).click();
  await app.drawn(() => page.getByRole("button", { name: "Mispredicted" }).click());
  await rowsOf(page, "Branches").last().click();
  await expectSameAfterReopening(app, rowsOf(page, "Branches"));
  await expect(page.getByRole("columnheader", { name: "Mispredicted" })).toHaveAttribute(
    "aria-sort",
    "descending",
  );
  await expect(cursorOf(page, "Branches")).toHaveText(
    (await rowsOf(page, "Branches").last().textContent()) ?? "",
  );
});

test("the dialog speaks of filters only when there are some", async ({ app, page }) => {
  const dialog = page.getByRole("dialog");
  await openStacks(app);
  await press(page, "Control+s");
  await expect(dialog).not.toContainText(/filtered|Filters apply/);
  await dialog.locator("input[value=folded]").check();
  await expect(dialog).not.toContainText(/filtered|Filters apply/);

  await app.drawn(() => press(page, "Escape", "d"));
  await press(page, "Control+s");
  for (const target of ["report", "profscope"]) {
    await dialog.locator(`input[value=${target}]`).check();
    await expect(dialog).toContainText("The file also holds all that is filtered out.");
    await expect(dialog).not.toContainText("Filters apply.");
  }
  await dialog.locator("input[value=folded]").check();
  await expect(dialog).toContainText("Filters apply.");
  await expect(dialog).not.toContainText("Leave out");
});

test("what is filtered stays in a report unless it is left out", async ({ app, page }) => {
  await openStacks(app);
  await app.drawn(() => press(page, "3"));
  await app.drawn(() => press(page, "d"));
  await reopen(app);
  await page.getByRole("button", { name: /^Remove drop/ }).click();
  await expect(rowsOf(page, "Functions")).toHaveCount(6);

  await page.goBack();
  await expect(rowsOf(page, "Functions")).toHaveCount(5);
  await reopen(app, "Leave out what is filtered");
  await expectFunctions(page, ["walk 25 25", "emit 15 15", "parse 10 10", "check 0 25", "main 0 50"]);
  await expect(page.locator(".chip")).toHaveCount(0);
});

test("an unticked run can be left out", async ({ app, page }) => {
  await app.openLogstat();
  await app.drawn(() => app.runs.first().getByRole("checkbox").click());
  await press(page, "Control+s");
  await expect(page.getByRole("dialog")).toContainText("The file also holds the unticked runs.");
  await press(page, "Escape");
  await reopen(app, "Leave out what is filtered");
  await expect(app.runs).toHaveCount(4);
});
