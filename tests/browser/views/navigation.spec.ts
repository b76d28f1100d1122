// Selection, filters, search and the keys.

import { expect, fixture, test } from "../support/test.ts";
import { cursorOf, expectFunctions, openStacks, press, rowsOf, selectedName } from "./screen.ts";

test("focus keeps the stacks through a function, and Back undoes it", async ({ app, page }) => {
  await openStacks(app);
  await app.showTab("Functions");
  await rowsOf(page, "Functions").filter({ hasText: "check" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Focus" }).click();
  await expectFunctions(page, ["walk 25 25", "lex 10 10", "check 0 35"]);
  await expect(page.getByText(/showing 35(\.0)?% of total/)).toBeVisible();

  await page.goBack();
  await expect(rowsOf(page, "Functions")).toHaveCount(6);
  await press(page, "Alt+ArrowRight");
  await expect(rowsOf(page, "Functions")).toHaveCount(3);
  expect(await page.evaluate(() => [history.state, location.hash + location.search, document.title])).toEqual(
    [2, "", "profscope"],
  );
  await page.getByRole("button", { name: /^Remove focus/ }).click();
  await expect(rowsOf(page, "Functions")).toHaveCount(6);
});

for (const [key, name, effect, expected] of [
  [
    "m",
    "lex",
    "gives its cost to the callers",
    ["parse 50 50", "walk 25 25", "emit 15 15", "check 10 35", "main 0 100"],
  ],
  ["d", "lex", "removes its stacks", ["walk 25 25", "emit 15 15", "parse 10 10", "check 0 25", "main 0 50"]],
  [
    "c",
    "check",
    "takes its callees' cost",
    ["lex 40 40", "check 35 35", "emit 15 15", "parse 10 50", "main 0 100"],
  ],
] as const) {
  test(`${key} on ${name} ${effect}`, async ({ app, page }) => {
    await openStacks(app);
    await press(page, "3");
    await rowsOf(page, "Functions").filter({ hasText: name }).click();
    await press(page, key);
    await expectFunctions(page, [...expected]);
  });
}

test("the keyboard walks up the callers, and back", async ({ app, page }) => {
  await openStacks(app);
  await expect(rowsOf(page, "Callers")).toHaveText([/^40 80%.*parse/, /^10 20%.*check/]);
  const callers = page.getByRole("grid", { name: "Callers" });
  await expect(async () => {
    await press(page, "Tab");
    await expect(callers).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0] });
  await press(page, "ArrowDown", "Enter");
  await expect(selectedName(page)).toHaveText("check");
  await press(page, "Enter");
  await expect(selectedName(page)).toHaveText("main");
  await press(page, "Alt+ArrowLeft");
  await expect(selectedName(page)).toHaveText("check");
});

test("one selection follows the arrows from view to view, and they add no step", async ({ app, page }) => {
  await openStacks(app);
  await page.getByRole("application").focus();
  await press(page, "ArrowUp", "ArrowRight");
  await expect(selectedName(page)).toHaveText("check");
  expect(await page.evaluate(() => history.state)).toBe(0);

  await press(page, "1");
  await expect(cursorOf(page, "Call tree")).toContainText("check");
  await expect(page.getByRole("treegrid")).toBeFocused();
  await press(page, "*");
  await expect(rowsOf(page, "Call tree").filter({ hasText: "walk" })).toHaveCount(3);
  await press(page, "ArrowDown");
  await expect(selectedName(page)).toHaveText("walk");

  await press(page, "3");
  await expect(cursorOf(page, "Functions")).toContainText("walk");
});

test("search narrows the table and counts each stack once; a bad pattern changes nothing", async ({
  app,
  page,
}) => {
  await openStacks(app);
  await press(page, "3", "/");
  await page.keyboard.type("K");
  await expectFunctions(page, ["walk 25 25", "check 0 35"]);
  await expect(page.getByText(/2 matches, 35(\.0)?% of total/)).toBeVisible();
  await press(page, "Enter");
  await expect(selectedName(page)).toHaveText(/walk|check/);

  await page.getByRole("button", { name: "Regular expression" }).click();
  await page.getByRole("searchbox").fill("^e");
  await expectFunctions(page, ["emit 15 15"]);
  await page.getByRole("searchbox").fill("^e(");
  await expect(page.getByRole("searchbox")).toHaveAttribute("aria-invalid", "true");
  await expectFunctions(page, ["emit 15 15"]);
  await press(page, "Escape");
  await expect(rowsOf(page, "Functions")).toHaveCount(6);
});

test("the thread picker keeps the threads that are ticked", async ({ app, page }) => {
  await app.open(fixture("wallclock/sample.txt"));
  await expect(page.getByRole("button", { name: "All threads" })).toBeVisible();
  const all = await app.headline.getAttribute("title");
  await press(page, "t");
  const row = page.locator(".picker-list .picker-row").first();
  const cost = await row.locator(".picker-cost").first().getAttribute("title");
  expect(Number(cost)).toBeLessThan(Number(all));
  await row.getByRole("checkbox").check();
  await expect(app.headline).toHaveAttribute("title", cost ?? "");
});

test("Copy gives the marked rows as Markdown, and the stack as text", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await openStacks(app);
  await app.showTab("Functions");
  await rowsOf(page, "Functions").first().click();
  await press(page, "Shift+ArrowDown", "Control+c");
  await expect.poll(copied).toBe("walk");
  for (const [item, text] of [
    ["Copy rows", /\|.*50.*lex.*\n\|.*25.*walk/],
    ["Copy stack", /main[\s\S]*check[\s\S]*walk|walk[\s\S]*check[\s\S]*main/],
  ] as const) {
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await page.getByRole("menuitem", { name: item }).click();
    await expect.poll(copied).toMatch(text);
  }
});
