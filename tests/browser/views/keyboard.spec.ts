// The keyboard is never left with nothing, and copying starts within the key press.

import { expect, fixture, test } from "../support/test.ts";
import { cursorOf, framePoint, openStacks, press, rowsOf, STACKS, selectedName } from "./screen.ts";

test("arrows work at once after a drop, wherever the keyboard was", async ({ app, page }) => {
  await app.drop([app.write("one.folded", STACKS)]);
  await press(page, "ArrowUp");
  await expect(selectedName(page)).toHaveText("parse");
  await page.getByRole("searchbox").focus();
  await app.drop([app.write("two.folded", `${STACKS}main 1\n`)]);
  await press(page, "ArrowUp");
  await expect(selectedName(page)).toHaveText("main");
});

test("the tree keeps the keyboard when it is turned over, and selects the function's own root", async ({
  app,
  page,
}) => {
  await openStacks(app);
  await app.drawn(() => press(page, "1"));
  // `parse` has self cost, and is also a caller of the heaviest root.
  await rowsOf(page, "Call tree").filter({ hasText: "parse" }).click();
  await expect(selectedName(page)).toHaveText("parse");
  await app.drawn(() => press(page, "i"));
  await expect(page.getByRole("treegrid")).toBeFocused();
  await expect(cursorOf(page, "Call tree")).toContainText(/^10 .*parse/);
  await expect(cursorOf(page, "Call tree")).toHaveAttribute("aria-level", "1");
});

test("a gives the keyboard to the assembly once that is there", async ({ app, page }) => {
  await app.open(["sample.prof", "app", "libcrunch.so"].map((name) => fixture(`gperftools/${name}`)));
  await expect(rowsOf(page, "Source").first()).toBeVisible();
  await press(page, "Enter");
  await expect(page.getByRole("grid", { name: "Source" })).toBeFocused();
  await press(page, "a");
  await expect(page.getByRole("grid", { name: "Assembly" })).toBeFocused();
});

test("the view keeps the keyboard where a finds no assembly", async ({ app, page }) => {
  await openStacks(app);
  await press(page, "a");
  await expect(page.getByText("no addresses")).toBeVisible();
  await expect(page.getByRole("application")).toBeFocused();
});

test("the view gets the keyboard from a chip or a run that is removed", async ({ app, page }) => {
  await app.open([app.write("one.folded", STACKS), app.write("two.folded", `${STACKS}main 1\n`)]);
  await app.drawn(() => press(page, "3"));
  await app.drawn(() => press(page, "f"));
  const table = page.getByRole("grid", { name: "Functions" });
  await page.getByRole("button", { name: /^Remove focus/ }).press("Enter");
  await expect(table).toBeFocused();
  await page.getByRole("button", { name: "Menu of two.folded" }).press("Enter");
  await page.getByRole("menuitem", { name: "Remove" }).press("Enter");
  await expect(app.runs).toHaveCount(1);
  await expect(table).toBeFocused();
});

test("a tooltip does not outlive a pan", async ({ app, page }) => {
  await openStacks(app);
  await app.drawn(() => press(page, "+"));
  const [x, y] = await framePoint(page, 0.3, 1);
  await page.mouse.move(x, y);
  await expect(page.locator(".tooltip")).toContainText("parse");
  await app.drawn(() => page.mouse.wheel(600, 0));
  await expect(page.locator(".tooltip")).toHaveCount(0);
  await page.mouse.move(x + 2, y);
  await expect(page.locator(".tooltip")).toContainText("check");
});

test("copying works where the clipboard must be written within the gesture, as in WebKit", async ({
  app,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openStacks(app);
  await page.evaluate(() => {
    const { clipboard } = navigator;
    const write = clipboard.write.bind(clipboard);
    const isInGesture = () => ["keydown", "click"].includes(window.event?.type ?? "");
    clipboard.write = (items) => (isInGesture() ? write(items) : Promise.reject());
    clipboard.writeText = () => Promise.reject();
    document.execCommand = () => false;
  });
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await app.drawn(() => press(page, "3"));
  await press(page, "Control+c");
  await expect.poll(copied).toBe("lex");
  for (const [item, text] of [
    ["Copy rows", /\| 50 .*lex/],
    ["Copy stack", /^lex\nparse\nmain/],
  ] as const) {
    await page.getByRole("button", { name: "Copy", exact: true }).click();
    await page.getByRole("menuitem", { name: item }).click();
    await expect.poll(copied).toMatch(text);
  }
});
