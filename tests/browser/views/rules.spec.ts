// Rename rules on the shelf.

import type { Page } from "@playwright/test";
import { expect, test } from "../support/test.ts";
import { expectAccessible, rowsOf } from "./screen.ts";

const COSTLY = String.raw`s/^(a|a|aa)+\1(?=b)/x/`;
const LONG_NAME = "a".repeat(40);

const rules = (page: Page) => page.getByRole("region", { name: "Rename rules" }).locator(".shelf-row");

async function enterRule(page: Page, expression: string, renames = "Functions"): Promise<void> {
  await page.getByRole("button", { name: "Add a rule" }).click();
  await page.getByLabel("What it renames").selectOption(renames);
  await page.getByRole("textbox", { name: "Rule" }).fill(expression);
  // Both come before the core can answer, as a double Enter does with a large profile.
  await page.locator(".rule-form").evaluate((form: HTMLFormElement) => {
    form.requestSubmit();
    form.requestSubmit();
  });
}

test.beforeEach(async ({ app }) => {
  await app.open(app.write("old.folded", "main;parse 4000\nmain;emit 1000\n"), "baseline");
  await app.open(app.write("new.folded", "main;parse 5000\nmain;emit 1000\n"));
});

test("a double Enter adds one rule, which says what it renames, and a double click removes one", async ({
  page,
}) => {
  await enterRule(page, "s/parse/read/");
  await expect(rowsOf(page, "Functions").first()).toContainText("read");
  await enterRule(page, "s/old/new/", "Files");
  await expect(rules(page)).toHaveText([/parse.*functions/, /old.*files/]);
  await expectAccessible(page, "rules");
  await page.getByRole("button", { name: "Remove s/parse/read/" }).dblclick({ delay: 50 });
  await expect(rowsOf(page, "Functions").first()).toContainText("parse");
  await expect(rules(page)).toHaveText([/old.*files/]);
});

for (const [what, rule, reason] of [
  ["is too costly", COSTLY, /backtracking/],
  ["empties a name", "s/^emit$//", /leave nothing of the name `emit`/],
] as const) {
  test(`a rule that ${what} is refused`, async ({ app, page }) => {
    await app.open(app.write("more.folded", `main;${LONG_NAME} 9000\n`));
    await enterRule(page, rule);
    await expect(app.shelf.getByRole("alert")).toContainText(reason);
    await expect(rules(page)).toHaveCount(0);
    await expect(rowsOf(page, "Functions").first()).toBeVisible();
  });
}

test("a rule that a later file makes too costly can be removed", async ({ app, page }) => {
  await enterRule(page, COSTLY);
  await expect(rules(page)).toHaveCount(1);
  await app.choose(app.write("more.folded", `main;${LONG_NAME} 9000\n`));
  await expect(app.alerts.first()).toContainText("backtracking");
  await app.drawn(() => rules(page).getByRole("button").click());
  await expect(app.alerts).toHaveCount(0);
});
