// Themes, small windows, dense screens and axe's rules.

import { expect, fixture, test } from "../support/test.ts";
import { expectAccessible, inspector, openStacks, press, rowsOf } from "./screen.ts";

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`axe reports nothing in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    for (const example of ["profile", "regression"] as const) {
      test(`in any view of a ${example}`, async ({ app, page }) => {
        await app.openExample(example);
        await expectAccessible(page, "the first view");
        await press(page, "a");
        for (const tab of await page
          .getByRole("tab", { disabled: false, selected: false })
          .allTextContents()) {
          await app.drawn(() => app.showTab(tab));
          await expectAccessible(page, tab);
        }
      });
    }

    test("in the timeline, with a flame chart or with two ranges", async ({ app, page }) => {
      await app.openExample("timeline");
      await app.drawn(() => press(page, "o"));
      await expectAccessible(page, "a flame chart");
      await page.getByRole("textbox", { name: "Range" }).fill("2.3..2.6");
      await app.drawn(() => press(page, "Enter"));
      await page.getByRole("button", { name: "Compare", exact: true }).click();
      await app.drawn(() => page.getByRole("menuitem", { name: "second range" }).click());
      await expectAccessible(page, "two ranges");
    });

    test("on the empty page, in an error, or in Branches", async ({ app, page }) => {
      await expectAccessible(page, "the empty page");
      await app.choose(app.write("letter.bin", "Dear reader,\nthis is no profile.\n"));
      await expect(app.alerts).toBeVisible();
      await expectAccessible(page, "an error");
      await app.open(fixture("branch-trace/sample.txt"));
      await app.showTab("Branches");
      await expect(rowsOf(page, "Branches").first()).toBeVisible();
      await expectAccessible(page, "Branches");
    });

    test("on a shelf that holds a whole project, or in its dialogs", async ({ app, page }) => {
      await app.open(app.write("cpu", "main;work 7\n"));
      const files = {
        again: "main;work 8\n",
        other: "serve;accept 20\n",
        "a.o": "1",
        "a.conf": "port 7100\n",
      };
      await app.openFolder(app.writeFolder("tree", files));
      await app.shelf.getByText("files passed over").click();
      await expectAccessible(page, "the shelf");
      await app.shelf.getByRole("button", { name: "Menu of cpu" }).click();
      await page.getByRole("menuitem", { name: "Choose several" }).click();
      await expectAccessible(page, "several runs");
      await press(page, "Escape");
      await app.choose(fixture("saved/v1.profscope"));
      await expect(page.getByRole("dialog")).toBeVisible();
      await expectAccessible(page, "replace or add");
    });

    test("in menus and dialogs", async ({ app, page }) => {
      await app.open(fixture("wallclock/sample.txt"));
      await expect(page.getByRole("button", { name: "All threads" })).toBeVisible();
      for (const key of ["t", "?", "Control+s", "Shift+F10"]) {
        await page.getByRole("application").press(key);
        await expect(page.getByRole("dialog")).toBeVisible();
        await expectAccessible(page, key);
        await press(page, "Escape");
      }
    });
  });
}

test("the chosen theme outlasts the page, and nothing else is stored", async ({ app, page }) => {
  await openStacks(app);
  await page.getByRole("button", { name: "Theme, keys and more" }).click();
  await page.getByRole("menuitemcheckbox", { name: "Dark" }).click();
  await app.visit();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["profscope.preferences"]);
});

test.describe("in a narrow window on a dense screen", () => {
  test.use({ viewport: { width: 600, height: 800 }, deviceScaleFactor: 2 });

  test("the shelf is a drawer, and the canvas has a pixel for each of the screen's", async ({
    app,
    page,
  }) => {
    await app.openLogstat();
    await expect(app.shelf).toBeHidden();
    await expect(inspector(page)).toBeInViewport({ ratio: 1 });
    expect(
      await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth),
    ).toBe(2);
    await page.getByRole("button", { name: /^Files, \d+ warning/ }).click();
    await expect(app.shelf).toContainText("run5.prof");
    await press(page, "Escape");
    await expect(app.shelf).toBeHidden();
  });
});
