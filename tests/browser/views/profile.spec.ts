// One profile: where the cost is.

import { exampleFiles, expect, fixture, samples, test } from "../support/test.ts";
import {
  countSamples,
  cursorOf,
  expectFunctions,
  framePoint,
  inspector,
  openStacks,
  press,
  rowsOf,
  selectedName,
} from "./screen.ts";

test("one drop and no click shows the hottest function, its caller and its hottest line", async ({
  app,
  page,
}) => {
  await app.drop(exampleFiles("after"));
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Flame");
  await expect(selectedName(page)).toContainText("same_key");
  await expect(rowsOf(page, "Callers")).toHaveText([/100%.*KeyTable::intern/]);
  await expect(cursorOf(page, "Source")).toContainText("if (fold_case(a[i]) != fold_case(b[i]))");
  await expect(cursorOf(page, "Source")).toBeInViewport();
});

test("inlined cost sits on the calling line, and expands", async ({ app, page }) => {
  await app.openLogstat();
  await countSamples(page);
  await rowsOf(page, "Callers").click();
  await expect(cursorOf(page, "Source")).toContainText("if (same_key(keys_[id], key))");
  await cursorOf(page, "Source").click();
  await expect(rowsOf(page, "Source").filter({ hasText: /722\s+textkit::same_key\s+inlined/ })).toBeVisible();
});

test("without its text, the source lists lines and names the file to drop", async ({ app, page }) => {
  await app.open(exampleFiles("after", /prof$|logstat$|\.so$/));
  await expect(cursorOf(page, "Source")).toContainText("textkit.cc:19");
  await expect(inspector(page)).toContainText(/Drop textkit\.cc/);
});

for (const { format, path } of samples()) {
  test(`a ${format} file opens with one drop, in every view that it supports`, async ({ app, page }) => {
    await app.drop([path]);
    await expect(app.headline).toHaveText(/[1-9]/);
    for (const tab of await page.getByRole("tab", { disabled: false, selected: false }).allTextContents()) {
      await app.drawn(() => app.showTab(tab));
    }
    await app.showTab("Functions");
    await expect(rowsOf(page, "Functions").first()).toContainText(/\d%/);
    await expect(app.alerts).toHaveCount(0);
  });
}

test("the table has self and total, with recursion counted once, and sorts", async ({ app, page }) => {
  await openStacks(app);
  await app.showTab("Functions");
  await expectFunctions(page, [
    "lex 50 50",
    "walk 25 25",
    "emit 15 15",
    "parse 10 50",
    "check 0 35",
    "main 0 100",
  ]);
  await expect(rowsOf(page, "Functions").first()).toContainText("lex");
  await page.getByRole("button", { name: "Total" }).click();
  await expect(rowsOf(page, "Functions").first()).toContainText("main");
});

test("the tree opens along the hottest path, in either direction", async ({ app, page }) => {
  await openStacks(app);
  await press(page, "1");
  await expect(rowsOf(page, "Call tree")).toHaveText([
    /^100 .*main/,
    /^50 .*parse/,
    /^40 .*lex/,
    /^35 .*check/,
    /^15 .*emit/,
  ]);
  await press(page, "i");
  await expect(rowsOf(page, "Call tree")).toContainText([
    /^50 .*lex/,
    /^40 .*parse/,
    /^40 .*main/,
    /^10 .*check/,
  ]);
});

test("in the flame graph a click selects, a double click zooms and 0 fits", async ({ app, page }) => {
  await openStacks(app);
  await page.mouse.click(...(await framePoint(page, 0.95, 1)));
  await expect(selectedName(page)).toHaveText("emit");
  await page.mouse.move(...(await framePoint(page, 0.7, 1)));
  await expect(page.locator(".tooltip")).toContainText(/check.*Total 35/);

  await app.drawn(async () => page.mouse.dblclick(...(await framePoint(page, 0.7, 1))));
  await expect(page.getByRole("button", { name: "Fit" })).toBeEnabled();
  await page.mouse.click(...(await framePoint(page, 0.05, 2)));
  await expect(selectedName(page)).toHaveText("walk");

  await press(page, "0");
  await expect(page.getByRole("button", { name: "Fit" })).toBeDisabled();
  await page.mouse.click(...(await framePoint(page, 0.05, 2)));
  await expect(selectedName(page)).toHaveText("lex");
});

test("the graph has the selection's callers, with the cost of each call", async ({ app, page }) => {
  await openStacks(app);
  await app.showTab("Graph");
  await expect(page.locator(".node.selected")).toContainText(/lex.*self 50/);
  await expect(page.locator(".edge-label text").filter({ hasText: /^40$/ })).toHaveCount(1);
  await page.locator(".node", { hasText: "check" }).click();
  await expect(selectedName(page)).toHaveText("check");
});

test("a branch trace shows its mispredicted branch in the assembly", async ({ app, page }) => {
  await app.open(["sample.txt", "dispatch", "dispatch.c"].map((name) => fixture(`branch-trace/${name}`)));
  await app.showTab("Branches");
  await app.drawn(() => page.getByRole("button", { name: "Mispredicted" }).click());
  await rowsOf(page, "Branches").first().click();
  await expect(selectedName(page)).toHaveText("main");
  await expect(cursorOf(page, "Assembly")).toContainText(/0x20184d.*call.*taken 191 times, 113 mispredicted/);
  await expect(cursorOf(page, "Assembly")).toBeInViewport();
});

test("a late binary names the frames, and keeps the view and the selection", async ({ app, page }) => {
  await app.open(exampleFiles("after", /prof$|logstat$/));
  await expect(page.getByRole("status").filter({ hasText: /libtextkit\.so holds \d+%/ })).toBeVisible();
  await app.showTab("Functions");
  await rowsOf(page, "Functions")
    .filter({ hasText: /libtextkit\.so.*unresolved/ })
    .dblclick();
  await rowsOf(page, "Functions").filter({ hasText: "libtextkit.so+0x" }).first().click();
  await expect(selectedName(page)).toContainText("libtextkit.so+0x");

  await app.open(exampleFiles("after", /\.so$/));
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Functions");
  await expect(selectedName(page)).toContainText("KeyTable::intern");

  await rowsOf(page, "Functions").filter({ hasText: "split_fields" }).first().click();
  await app.open(exampleFiles("after", /\.cc$/));
  await expect(cursorOf(page, "Functions")).toContainText("split_fields");
});

test("a run that is unticked leaves the total, and Clear empties the page", async ({ app, page }) => {
  await app.open([app.write("a.folded", "main;a 3\n"), app.write("b.folded", "main;b 4\n")]);
  await expect(app.headline).toHaveAttribute("title", "7");
  await app.shelf.getByRole("checkbox", { name: "a.folded" }).click();
  await expect(app.headline).toHaveAttribute("title", "4");
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(page.getByText("Your files stay on this computer.")).toBeVisible();
});

test("a metric that the next profile lacks gives way to that profile's own", async ({ app, page }) => {
  await app.open(fixture("cachegrind/sample.out"));
  await page.getByLabel("Metric").selectOption("Dr");
  await page.getByRole("button", { name: "Menu of sample.out" }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await openStacks(app);
  await expect(app.headline).toHaveAttribute("title", "100");
});
