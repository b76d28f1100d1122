// A row of a line, a file, a binary, a call path or a branch stands for just that.

import type { Page } from "@playwright/test";
import { exampleFiles, expect, fixture, test } from "../support/test.ts";
import { countSamples, cursorOf, inspector, openStacks, press, rowsOf, selectedName } from "./screen.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const TRACE = ["sample.txt", "dispatch", "dispatch.c"].map((name) => fixture(`branch-trace/${name}`));

const row = (page: Page, text: string | RegExp) => rowsOf(page, "Functions").filter({ hasText: text });
const menuItem = (page: Page, name: string) => page.getByRole("menuitem", { name });

async function groupBy(page: Page, grouping: string): Promise<void> {
  await page.getByLabel("Grouping").selectOption(grouping);
  await expect(page.locator(".view-body")).toHaveAttribute("aria-busy", "false");
}

/** Copies from the header's menu, and gives the rows of the Markdown table, the headings first. */
async function copiedRows(page: Page): Promise<string[]> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: "Copy", exact: true }).click();
  await menuItem(page, "Copy rows").click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).not.toBe("");
  return (await copied()).split("\n").filter((line) => line.startsWith("|") && !/^[-|: ]+$/.test(line));
}

test("a file's row is inspected, copied and dropped as a file", async ({ app, page }) => {
  await app.openLogstat();
  await app.showTab("Functions");
  await groupBy(page, "file");
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("menuitemcheckbox", { name: "cpu" }).click();
  await row(page, "textkit.cc").click();
  await expect(inspector(page)).toContainText("Heaviest function of textkit.cc");

  const time = await row(page, "textkit.cc").locator(".count").innerText();
  const [head, ...rows] = await copiedRows(page);
  expect(head).toContain("cpu");
  expect(rows).toEqual([expect.stringContaining("textkit.cc")]);
  expect(rows[0]).toContain(time.trim());

  await row(page, "textkit.cc").click({ button: "right" });
  await expect(page.getByRole("menu", { name: "File" })).toContainText("Focus on file");
  await expect(menuItem(page, "Fold its recursion")).toHaveCount(0);
  await menuItem(page, "Drop its stacks").click();
  await expect(page.locator(".chip")).toContainText("textkit.cc");
  await expect(row(page, "textkit.cc")).toHaveCount(0);
});

test("a key acts on the row that is highlighted, wherever the selection was made", async ({ app, page }) => {
  await app.openLogstat();
  await app.showTab("Functions");
  await groupBy(page, "file");
  await expect(cursorOf(page, "Functions").locator(".name")).toHaveText(/textkit\.cc$/);
  await page.getByRole("grid", { name: "Functions" }).focus();
  await press(page, "d");
  await expect(page.locator(".chip")).toContainText("textkit.cc");

  await page.goBack();
  await row(page, "textkit.cc").click();
  await app.drawn(() => press(page, "1"));
  await press(page, "d");
  await expect(page.locator(".chip")).toContainText("same_key");
});

test("a line's row opens and marks that line, and is filtered alone", async ({ app, page }) => {
  await app.openLogstat();
  await app.showTab("Functions");
  await groupBy(page, "line");
  await row(page, "textkit.cc:18").dblclick();
  await expect(cursorOf(page, "Source")).toContainText("i < a.size()");
  await expect(inspector(page).locator(".selected-line")).toContainText("i < a.size()");
  await expect(cursorOf(page, "Functions")).toContainText("textkit.cc:18");

  await press(page, "d");
  await expect(row(page, "textkit.cc:18")).toHaveCount(0);
  await expect(row(page, "textkit.cc:19")).toHaveCount(1);
});

test("a line of a profile without stacks cannot be filtered, and the page says why", async ({
  app,
  page,
}) => {
  await app.open(fixture("cachegrind/sample.out"));
  await app.showTab("Functions");
  await groupBy(page, "line");
  await rowsOf(page, "Functions").first().click({ button: "right" });
  await expect(menuItem(page, "Focus on line")).toBeDisabled();
  await press(page, "Escape", "d");
  await expect(page.locator(".toast")).toContainText("Filter by function or by file");
  await expect(page.locator(".chip")).toHaveCount(0);
});

test("hiding a binary's unresolved frames hides them all", async ({ app, page }) => {
  await app.open(exampleFiles("after", /prof$|logstat$/));
  await app.showTab("Functions");
  await row(page, /libtextkit\.so.*unresolved/).click();
  await press(page, "m");
  await expect(page.locator(".chip")).toContainText("libtextkit.so");
  await expect(row(page, "libtextkit.so")).toHaveCount(0);
});

test("a binary's row is dropped whole", async ({ app, page }) => {
  await app.openLogstat();
  await app.showTab("Functions");
  await countSamples(page);
  await groupBy(page, "module");
  await row(page, "libtextkit.so").click();
  await expect(inspector(page)).toContainText("Heaviest function of libtextkit.so");
  await press(page, "d");
  await expect(row(page, "libtextkit.so")).toHaveCount(0);
});

test("a row of the tree is copied with its own numbers", async ({ app, page }) => {
  await openStacks(app);
  await app.showTab("Tree");
  await rowsOf(page, "Call tree").filter({ hasText: "check" }).dblclick();
  await rowsOf(page, "Call tree")
    .filter({ hasText: /^10 .*lex/ })
    .click();
  await expect(selectedName(page)).toHaveText("lex");
  const [, ...rows] = await copiedRows(page);
  expect(rows).toEqual([expect.stringMatching(/\b10\b.*lex/)]);
  expect(rows[0]).not.toContain("50");
});

test("a branch stays selected through a sort and a change of list, and is copied", async ({ app, page }) => {
  await app.open(TRACE);
  await app.showTab("Branches");
  await app.drawn(() => page.getByRole("button", { name: /^Loops/ }).click());
  await rowsOf(page, "Branches").first().click();
  const address = (await cursorOf(page, "Branches").innerText()).match(/0x\w+/)?.[0] ?? "no address";

  for (const name of [/^Taken \d/, /^Mispredicted/]) {
    await app.drawn(() => page.getByRole("button", { name }).click());
    await expect(cursorOf(page, "Branches").locator(".subject").first()).toContainText(address);
    await expect(cursorOf(page, "Assembly").locator(".address")).toContainText(address);
  }
  const [, ...rows] = await copiedRows(page);
  expect(rows).toEqual([expect.stringContaining(address)]);
});

test("a branch in no known function is still selected and copied", async ({ app, page }) => {
  await app.open(fixture("branch-trace/sample.txt"));
  await app.showTab("Branches");
  await rowsOf(page, "Branches").nth(2).click();
  const address = (await rowsOf(page, "Branches").nth(2).innerText()).match(/0x\w+/)?.[0] ?? "no address";
  const [, ...rows] = await copiedRows(page);
  expect(rows).toEqual([expect.stringContaining(address)]);
  await expect(cursorOf(page, "Branches")).toContainText(address);
});

test("a selection that a switch removes gives way, and Back brings it back", async ({ app, page }) => {
  await app.openLogstat();
  await app.showTab("Functions");
  await row(page, "fold_case").click();
  await expect(selectedName(page)).toContainText("fold_case");
  await page.getByRole("button", { name: "Frames" }).click();
  await page.getByRole("menuitemcheckbox", { name: /inlined/i }).click();
  await expect(selectedName(page)).toContainText("KeyTable::intern");
  await page.goBack();
  await expect(selectedName(page)).toContainText("fold_case");
});

test("the graph's centre gives way when a switch removes it", async ({ app, page }) => {
  await app.openLogstat();
  await app.showTab("Graph");
  const node = (name: string) => page.locator(".node").filter({ hasText: name });
  await app.drawn(() => page.getByRole("button", { name: "Around the selection" }).click());
  await node("KeyTable::intern").click();
  await page.getByRole("button", { name: "Frames" }).click();
  await page.getByRole("menuitemcheckbox", { name: /inlined/i }).click();
  await expect(node("same_key")).toHaveCount(0);
  await expect(page.locator(".node.selected")).toContainText("KeyTable::intern");
});
