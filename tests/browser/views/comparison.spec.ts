// Two sides: what changed.

import { exampleFiles, expect, test } from "../support/test.ts";
import { countSamples, cursorOf, inspector, press, rowsOf, selectedName } from "./screen.ts";

test("two drops put the inlined same_key first, as a real change", async ({ app, page }) => {
  await app.drop(exampleFiles("before"), "baseline");
  await app.drop(exampleFiles("after"), "candidate");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Functions");
  const first = rowsOf(page, "Functions").first();
  await expect(first).toContainText(/▲.*same_key inlined/);
  await expect(page.locator(".story")).toContainText("same_key");

  await countSamples(page);
  await page.getByRole("button", { name: "Sum", exact: true }).click();
  await expect(first).toContainText(/^104 457 \+353 .* \+618 /);
  await expect(inspector(page)).toContainText(/Self 104 → 457.*Total 104 → 722/);
  await expect(rowsOf(page, "Functions").filter({ hasText: "fold_case" })).toContainText(/^– 265 \+265 new/);
  await expect(app.headline).toContainText(/952.* → 1,701/);
});

test("the edited lines stand side by side", async ({ app, page }) => {
  await page.setViewportSize({ width: 2200, height: 900 });
  await app.openExample("regression");
  const edited = cursorOf(page, "Source");
  await expect(edited.locator(".removed")).toContainText(["16", "if (a[i] != b[i])"]);
  await expect(edited.locator(".added")).toContainText(["19", "if (fold_case(a[i]) != fold_case(b[i]))"]);
  await expect(edited).toBeInViewport();
});

test("noise is folded away until it is asked for", async ({ app, page }) => {
  await app.openExample("regression");
  const rows = rowsOf(page, "Functions");
  await expect(rows.last()).toContainText(/\d+ unchanged or within noise/);
  await expect(rows.filter({ hasText: "split_fields" })).toHaveCount(0);
  await rows.last().click();
  await expect(rows.filter({ hasText: "split_fields" }).first()).toHaveText(/^[^▲▼]+$/);
});

test("b shows each side alone, and Swap reverses the change", async ({ app, page }) => {
  await app.openExample("regression");
  await countSamples(page);
  await page.getByRole("button", { name: "Sum", exact: true }).click();
  await press(page, "b");
  await expect(app.headline).toHaveAttribute("title", "952");
  await press(page, "b");
  await expect(app.headline).toHaveAttribute("title", "1701");
  await press(page, "b");
  await page.getByRole("button", { name: "Swap" }).click();
  await expect(rowsOf(page, "Functions").first()).toContainText(/^457 104 [-−]353 .*▼.*same_key/);
  await expect(rowsOf(page, "Functions").filter({ hasText: "fold_case" })).toContainText("gone");
});

test("a link in the story selects its function", async ({ app, page }) => {
  await app.openExample("regression");
  await rowsOf(page, "Functions").filter({ hasText: "fold_case" }).click();
  await expect(selectedName(page)).toContainText("fold_case");
  await page.locator(".story").getByRole("button", { name: "same_key" }).first().click();
  await expect(cursorOf(page, "Functions")).toContainText("same_key");
});

test("a renamed function is paired by the rule that the shelf offers", async ({ app, page }) => {
  await app.open(app.write("old.folded", "main;parse_line 4000\nmain;emit 1000\n"), "baseline");
  await app.open(app.write("new.folded", "main;parse_lines 4400\nmain;emit 1000\n"));
  await expect(rowsOf(page, "Functions")).toContainText([/new.*parse_lines/, /gone.*parse_line/]);
  await page.getByRole("button", { name: "Pair them" }).click();
  await expect(app.shelf).toContainText("pairs 1");
  await expect(rowsOf(page, "Functions").first()).toContainText(/^4,000 4,400 \+400/);
});

test("a bad rule is refused where it was typed", async ({ app, page }) => {
  await app.openExample("regression");
  await page.getByRole("button", { name: "Add a rule" }).click();
  await page.getByRole("textbox", { name: "Rule" }).fill("s/(/x/");
  await press(page, "Enter");
  await expect(app.shelf.getByRole("alert")).toContainText("s/(/x/");
});
