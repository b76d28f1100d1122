// The picker of threads, and views that nothing is left in.

import { expect, fixture, test } from "../support/test.ts";
import { expectAccessible, openStacks, press, rowsOf } from "./screen.ts";

test.describe("with four threads of 150 samples, of which three are idle", () => {
  test.beforeEach(async ({ app, page }) => {
    await app.open(fixture("wallclock/sample.txt"));
    await page.getByRole("button", { name: "All threads" }).click();
  });

  test("the button says when idle threads are out, and Show all shows all", async ({ app, page }) => {
    await page.getByRole("checkbox", { name: "Leave out 3 idle threads" }).check();
    await expect(app.headline).toHaveAttribute("title", "150");
    await expect(page.locator("#threads")).toHaveText("All but 3 idle threads");
    await page.getByRole("button", { name: "Show all" }).click();
    await expect(app.headline).toHaveAttribute("title", "600");
    await expect(page.locator("#threads")).toHaveText("All threads");
  });

  test("an empty view says why, and offers the way out", async ({ app, page }) => {
    await page.getByRole("checkbox", { name: /^depot/ }).check();
    await page.getByRole("checkbox", { name: "Leave out 3 idle threads" }).check();
    await press(page, "Escape");
    for (const tab of ["Tree", "Flame", "Functions", "Graph"]) {
      await app.showTab(tab);
      await expect(page.getByRole("tabpanel", { name: tab })).toContainText(
        "The chosen threads are all idle",
      );
    }
    await expectAccessible(page, "an empty view");
    await page.getByRole("button", { name: "Show everything" }).click();
    await expect(app.headline).toHaveAttribute("title", "600");
  });
});

test("a group adds up the threads that Find has found", async ({ app, page }) => {
  const thread = (id: number, samples: number) =>
    `Thread: ${id} (worker) - ${samples} samples\n\n+ 100.00% work\n\n`;
  await app.open(app.write("threads.txt", thread(11, 100) + thread(12, 20) + thread(23, 3)));
  await page.getByRole("button", { name: "All threads" }).click();
  const rows = page.locator(".picker-list .picker-row");
  await expect(rows).toHaveText([/worker ×3\s*123/]);
  await page.getByRole("textbox", { name: "Find a thread" }).fill("(1");
  await expect(rows).toHaveText([/worker ×2\s*120/]);
  await page.getByRole("textbox", { name: "Find a thread" }).fill("nobody");
  await expect(rows).toHaveText(["No thread or label has that name."]);
});

test("a view that a filter has emptied names it", async ({ app, page }) => {
  await openStacks(app);
  await press(page, "3");
  await rowsOf(page, "Functions").filter({ hasText: "main" }).click();
  await press(page, "d");
  await expect(page.getByRole("tabpanel")).toContainText("No cost is left after “drop: main”.");
});
