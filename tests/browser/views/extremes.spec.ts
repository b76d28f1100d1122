// Names and stacks that were not made to be shown.

import { expect, test } from "../support/test.ts";
import { cursorOf, press, rowsOf, selectedName } from "./screen.ts";

test("markup in a name stays text in every view", async ({ app, page }) => {
  const name = `"'><img src=x onerror=alert(1)></script><b>bold`;
  await app.open(app.write("<i>run.folded", `main;${name} 5\nmain;turn\u202eed 1\n`));
  await expect(selectedName(page)).toHaveText(name);
  await expect(app.shelf).toContainText("<i>run.folded");
  for (const tab of ["Tree", "Graph", "Functions"]) {
    await app.drawn(() => app.showTab(tab));
    await expect(page.getByRole("tabpanel")).toContainText("bold");
    await expect(page.locator("#app").locator("img, b, i, script")).toHaveCount(0);
    await expect(page.locator("#app")).not.toContainText("\u202e");
  }
});

test("a stack 50,000 deep draws, down to its leaf", async ({ app, page }) => {
  const stack = Array.from({ length: 50_000 }, (_, depth) => `f${depth}`).join(";");
  await app.open(app.write("deep.folded", `${stack} 3\n`));
  await expect(selectedName(page)).toHaveText("f49999");
  await app.drawn(() => page.getByRole("checkbox", { name: "Fold the trunk" }).click());
  await page.getByRole("application").focus();
  await expect(async () => {
    await press(page, "ArrowUp");
    await expect(selectedName(page)).toHaveText(/f4999[0-8]/, { timeout: 3000 });
  }).toPass();
  await app.showTab("Tree");
  await expect(cursorOf(page, "Call tree")).toContainText(/^3 .*4999\d.*f4999\d/);
  await expect(cursorOf(page, "Call tree")).toBeInViewport();
});

test("a name of 5 MB draws, and pushes no cost off the screen", async ({ app, page }) => {
  await app.open(app.write("long.folded", `main;${"long".repeat(1_250_000)} 9\n`));
  await expect(selectedName(page)).toContainText("longlong");
  for (const tab of ["Tree", "Graph", "Functions"]) await app.drawn(() => app.showTab(tab));
  await expect(rowsOf(page, "Functions").first()).toContainText(/^9 .*longlong/);
  await expect(rowsOf(page, "Functions").first()).toBeInViewport({ ratio: 1 });
});

test("a list taller than a browser can lay out scrolls to its last row", async ({ app, page }) => {
  const lines = Array.from({ length: 400_000 }, (_, index) => `f${index} 2\n`);
  await app.open(app.write("wide.folded", `${lines.join("")}lightest 1\n`));
  await page.getByRole("grid", { name: "Functions" }).press("End");
  await expect(selectedName(page)).toHaveText("lightest");
  await expect(cursorOf(page, "Functions")).toBeInViewport({ ratio: 0.9 });
});

test("a line with very many callees lists the heaviest, and counts the rest", async ({ app, page }) => {
  const each = (text: (cost: number) => string) =>
    Array.from({ length: 305 }, (_, at) => text(at + 1)).join("");
  const calls = each((cost) => `cfn=f${cost}\ncalls=1 9\n3 ${cost}\n`);
  const callees = each((cost) => `fn=f${cost}\n9 ${cost}\n`);
  await app.open(app.write("callgrind.out", `events: Ir\nfl=a.c\nfn=main\n3 1000\n${calls}${callees}`));
  await rowsOf(page, "Source").first().click();
  await expect(rowsOf(page, "Source").nth(1)).toContainText("f305");
  await press(page, "End");
  await expect(cursorOf(page, "Source")).toHaveText("and 5 more");
});
