// The call graph, and recursion in a profile that has calls and no stacks.

import type { Page } from "@playwright/test";
import { expect, test } from "../support/test.ts";
import { program, RECURSION } from "./made-up.ts";
import { expectAccessible, inspector, openStacks, press, rowsOf, selectedName } from "./screen.ts";

const node = (page: Page, name: string) =>
  page.locator(".node").filter({ has: page.getByText(name, { exact: true }) });
const edgeLabels = (page: Page) => page.locator(".edge-label text");
const isAround = (page: Page) => page.getByRole("button", { name: "Around the selection" });

test("it opens on the whole program, fitted, with size and colour by cost", async ({ app, page }) => {
  await app.open(app.write("program.folded", program()));
  await app.drawn(() => press(page, "4"));
  for (const name of ["main", "stage_7", "stage_6", "step_7_4", "step_6_4"])
    await expect(node(page, name)).toHaveCount(1);
  await expect(node(page, "start_5")).toHaveCount(0);
  await expect(page.getByText(/\d+ of 61 functions/)).toBeVisible();
  for (const each of await page.locator(".node").all()) await expect(each).toBeInViewport({ ratio: 0.99 });

  const style = (name: string, part: string, property: string) =>
    node(page, name)
      .locator(part)
      .evaluate((it, property) => getComputedStyle(it).getPropertyValue(property), property);
  const typeSize = async (name: string) => Number.parseFloat(await style(name, ".label", "font-size"));
  expect(await typeSize("step_7_4")).toBeGreaterThan(await typeSize("main"));
  expect(await style("main", ".box", "fill")).not.toEqual(await style("step_6_4", ".box", "fill"));

  const count = await page.locator(".node").count();
  await app.drawn(() => page.getByRole("button", { name: "More", exact: true }).click());
  expect(await page.locator(".node").count()).toBeGreaterThan(count);
});

test("it takes in a light function that is selected elsewhere", async ({ app, page }) => {
  await app.open(app.write("program.folded", program()));
  await app.drawn(() => press(page, "4"));
  await page.getByRole("searchbox").fill("step_0_0");
  await expect(page.getByText(/1 match/)).toBeVisible();
  await press(page, "Enter");
  await expect(page.locator(".node.selected")).toContainText("step_0_0");
  await expect(isAround(page)).toHaveAttribute("aria-pressed", "false");
});

test("Back undoes a centring, and not the filter before it", async ({ app, page }) => {
  await openStacks(app);
  await app.drawn(() => press(page, "4"));
  await node(page, "walk").click();
  await app.drawn(() => press(page, "m"));
  await node(page, "parse").dblclick();
  await expect(node(page, "emit")).toHaveCount(0);
  await node(page, "main").dblclick();
  await expect(node(page, "emit")).toHaveCount(1);

  await page.goBack();
  await expect(node(page, "emit")).toHaveCount(0);
  await page.goBack();
  await expect(isAround(page)).toHaveAttribute("aria-pressed", "false");
  await expect(node(page, "emit")).toHaveCount(1);
  await expect(page.getByRole("button", { name: "Remove hide: walk" })).toBeVisible();
});

test("every arrow ends at a box, and a call to itself at its own", async ({ app, page }) => {
  await openStacks(app);
  await app.drawn(() => press(page, "4"));
  const ends = await page.locator(".edge").evaluateAll((edges) => {
    const boxes = [...document.querySelectorAll<SVGRectElement>(".node .box")];
    const nameAt = ({ x, y }: DOMPoint) => {
      const touches = ({ x: left, y: top, width, height }: DOMRect) =>
        x > left - 0.5 && x < left + width + 0.5 && y > top - 0.5 && y < top + height + 0.5;
      return boxes.find((box) => touches(box.getBBox()))?.nextElementSibling?.textContent;
    };
    return edges.map((edge) =>
      [...edge.querySelectorAll("path")].map((path) => nameAt(path.getPointAtLength(0))).join(">"),
    );
  });
  expect(ends.sort()).toEqual([
    "check>lex",
    "check>walk",
    "main>check",
    "main>emit",
    "main>parse",
    "parse>lex",
    "walk>walk",
  ]);
});

test("no view gives a cycle's repeated cost, and each marks and explains the lower bounds", async ({
  app,
  page,
}) => {
  await app.open(app.write("callgrind.out", RECURSION));
  const repeated = /4,321|2,345|2,222/;
  const explanation = /≥ marks a total that may be higher/;
  await app.drawn(() => press(page, "4"));
  expect((await edgeLabels(page).allTextContents()).sort()).toEqual([
    "200 · 89×",
    "290 · 1×",
    "700 · 1×",
    "cycle · 19×",
    "cycle · 20×",
    "recursive · 176×",
  ]);
  await expect(node(page, "ping")).toContainText("total ≥ 15");
  await expect(page.getByRole("tabpanel").getByText(explanation)).toBeVisible();

  await node(page, "ping").click();
  await expect(rowsOf(page, "Callers")).toHaveText([/^290 .*1 main/, /^cycle 19 pong/]);
  await expect(inspector(page)).toContainText("Total ≥ 150");
  await expect(inspector(page).getByText(explanation)).toBeVisible();
  await expect(inspector(page)).not.toContainText(repeated);

  await app.drawn(() => press(page, "1"));
  await expect(rowsOf(page, "Call tree").filter({ hasText: "ping" })).toContainText(/^≈ 290.*cycle/);
  await expect(rowsOf(page, "Call tree").filter({ hasText: "fib" })).toContainText(/^700.*recursive/);
  await expect(page.getByRole("tabpanel").getByText(/≈ marks a total that may be off/)).toBeVisible();
});

test("a filter keeps the counts of calls, and says that they are of the whole run", async ({ app, page }) => {
  await app.open(app.write("callgrind.out", RECURSION));
  await app.showTab("Functions");
  await rowsOf(page, "Functions").filter({ hasText: "leaf" }).click();
  await app.drawn(() => press(page, "m"));
  await rowsOf(page, "Functions").filter({ hasText: "fib" }).click();
  await expect(rowsOf(page, "Functions").first()).toContainText(/^700 .* 177 fib/);
  await expect(page.getByRole("tabpanel")).toContainText("calls are of the whole run");
  await expect(selectedName(page)).toHaveText("fib");
  await expect(rowsOf(page, "Callers")).toHaveText([/^700 .* 1 main/, /^recursive 176 fib/]);
  await app.drawn(() => press(page, "4"));
  await expect(edgeLabels(page).filter({ hasText: "176×" })).toHaveCount(1);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe reports nothing about cycles in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.open(app.write("callgrind.out", RECURSION));
    await app.drawn(() => press(page, "4"));
    await node(page, "ping").click();
    await expect(selectedName(page)).toHaveText("ping");
    await expectAccessible(page, "Graph");
    await app.drawn(() => press(page, "1"));
    await expectAccessible(page, "Tree");
  });
}
