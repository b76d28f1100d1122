// The lists of a branch trace.

import { expect, fixture, test } from "../support/test.ts";
import { cursorOf, expectAccessible, press, rowsOf, selectedName } from "./screen.ts";

test.beforeEach(async ({ app }) => {
  await app.open(["sample.txt", "dispatch"].map((name) => fixture(`branch-trace/${name}`)));
  await app.drawn(() => app.showTab("Branches"));
});

test("an instruction's targets add up, and the selection stays", async ({ page }) => {
  await rowsOf(page, "Branches")
    .filter({ hasText: /0x20184d.*op_mix/ })
    .click();
  await expect(selectedName(page)).toHaveText("main");
  await page.getByRole("checkbox", { name: "Add up each instruction's targets" }).check();
  // The assembly, which counts by itself, says the same of this call: taken 191 times, 113 mispredicted.
  await expect(cursorOf(page, "Branches")).toContainText(
    /^191 .* 113 .*0x20184d.*op_add.*and 2 more targets/,
  );
  await expectAccessible(page, "added targets");
});

test("the lists follow the search, by function and by address", async ({ page }) => {
  await page.getByRole("searchbox").fill("0x2017af");
  await expect(rowsOf(page, "Branches")).toHaveCount(5);
  await page.getByRole("searchbox").fill("op_mix");
  await expect(rowsOf(page, "Branches").first()).toContainText("op_mix");
  await expect(rowsOf(page, "Branches").filter({ hasNotText: "op_mix" })).toHaveCount(0);
  await page.getByRole("searchbox").fill("nothing");
  await expect(page.getByRole("tabpanel")).toContainText("Nothing matches the search.");
});

test("the sort outlasts another list, another view and a filter, which is said not to apply", async ({
  app,
  page,
}) => {
  await app.drawn(() => page.getByRole("button", { name: "Mispredicted" }).click());
  const sorted = await rowsOf(page, "Branches").first().textContent();
  for (const name of [/^Ranges/, /^Taken \d/])
    await app.drawn(() => page.getByRole("button", { name }).click());
  await app.drawn(() => press(page, "3"));
  await app.drawn(() => press(page, "d"));
  await app.drawn(() => press(page, "5"));
  await expect(page.getByRole("columnheader", { name: "Mispredicted" })).toHaveAttribute(
    "aria-sort",
    "descending",
  );
  await expect(rowsOf(page, "Branches").first()).toHaveText(sorted ?? "");
  await expect(page.getByText("Filters do not apply to branches.")).toBeVisible();
});
