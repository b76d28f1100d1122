// What the tests of the views read off the screen.

import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import type { App } from "../support/app.ts";

/** 100 samples: `lex` has 50 of its own, under two callers; `walk` calls itself. */
export const STACKS = `main;parse;lex 40
main;parse 10
main;check;lex 10
main;check;walk;walk;walk 25
main;emit 15
`;

export const openStacks = (app: App) => app.open(app.write("stacks.folded", STACKS));

export const inspector = (page: Page) => page.getByRole("region", { name: "Inspector" });

export const selectedName = (page: Page) => inspector(page).getByRole("heading");

/** The rows of a list, without its headings. */
export function rowsOf(page: Page, name: string): Locator {
  return page.getByLabel(name, { exact: true }).locator(".grid-body").getByRole("row");
}

export const cursorOf = (page: Page, name: string) =>
  rowsOf(page, name).and(page.getByRole("row", { selected: true }));

/** Waits for the table of functions to hold just these: `lex 50 50` is a name, self and total. */
export async function expectFunctions(page: Page, expected: string[]): Promise<void> {
  const read = (rows: Element[]) =>
    rows.map((row) => {
      const [own, total] = [...row.children].map((cell) => cell.getAttribute("title"));
      return `${row.querySelector(".name")?.textContent} ${own} ${total}`;
    });
  await expect
    .poll(async () => (await rowsOf(page, "Functions").evaluateAll(read)).sort())
    .toEqual(expected.toSorted());
}

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** The point of the flame graph at that part of its width, in the middle of that level. */
export async function framePoint(page: Page, across: number, depth: number): Promise<[number, number]> {
  const box = await page.locator(".flame canvas").boundingBox();
  if (!box) throw new Error("there is no flame graph");
  return [box.x + box.width * across, box.y + (depth + 0.5) * 18];
}

export async function countSamples(page: Page): Promise<void> {
  await page.getByLabel("Metric").selectOption("samples");
}

/** Waits for the page to settle, and expects axe to report nothing. */
export async function expectAccessible(page: Page, where: string): Promise<void> {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect.soft(found, where).toEqual([]);
}
