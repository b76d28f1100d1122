// What one profile shows before any click.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import type { App } from "../support/app.ts";
import { expect, fixture, test } from "../support/test.ts";
import { cursorOf, expectAccessible, expectFunctions, framePoint, press, selectedName } from "./screen.ts";

/** `price` costs 60 with the library and the standard library that it calls, and `tax` 40 by itself. */
const SHOP = `main (/app/run.py:1);price (/app/price.py:1);get (/v/site-packages/requests/api.py:1) 45
main (/app/run.py:1);price (/app/price.py:1);loads (/usr/lib/python3.12/json/decoder.py:1) 15
main (/app/run.py:1);tax (/app/tax.py:1) 40
`;

const chain = (stem: string, length: number) =>
  Array.from({ length }, (_, index) => `${stem}${index}`).join(";");

const TRUNK = `${chain("start", 20)};left 60\n${chain("start", 20)};right 40\n`;

/** `main` has 100 of its own, and 9,900 in callees that are each far thinner than a pixel. */
const THIN = `main 100\n${Array.from({ length: 9900 }, (_, index) => `main;f${index} 1\n`).join("")}`;

const WAITING = ["work", "epoll_wait", "nanosleep"]
  .map(
    (name, at) => `Thread ${at + 1} (LWP ${at + 1} "t${at}"):\n#0  0x1 in ${name} ()\n#1  0x2 in main ()\n\n`,
  )
  .toReversed()
  .join("");

const openText = (app: App, text: string) => app.open(app.write("profile.txt", text));

const legend = (page: Page) => page.getByRole("list", { name: "Legend" });

/** The colour that the canvas has at that part of its width, on that level: `#rrggbb`, or `none`. */
function colourAt(page: Page, across: number, depth: number): Promise<string> {
  return page.locator(".flame canvas").evaluate(
    (canvas: HTMLCanvasElement, [x, y]) => {
      const pixel = [...(canvas.getContext("2d")?.getImageData(canvas.width * x, y, 1, 1).data ?? [])];
      return pixel.pop() ? `#${pixel.map((part) => part.toString(16).padStart(2, "0")).join("")}` : "none";
    },
    [across, depth * 18 + 8] as const,
  );
}

/** How much more red than blue a colour has. */
const warmth = (hex: string) => Number.parseInt(hex.slice(1, 3), 16) - Number.parseInt(hex.slice(5), 16);

test("the first example opens on the line of its own that calls a slow library", async ({ app, page }) => {
  await app.openExample("profile");
  await expect(page.locator(".recorded")).toHaveText(/press.*recorded for 4\.16 s · 519 samples/);
  await expect(page.locator(".finding")).toContainText("markLine, 950 ms (18%) with the libraries it calls");
  await expect(selectedName(page)).toContainText("highlight.markLine");
  await expect(cursorOf(page, "Source")).toContainText("regexp.MustCompile(tokens)");
  await expect(app.shelf).not.toContainText("does not fit");

  // The selection has no self cost, and must not take the table away from the functions that have most.
  await app.drawn(() => app.showTab("Functions"));
  await expect(app.rows("runtime.memclrNoHeapPointers")).toBeInViewport();
});

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("own code is warm, a library blue and the standard library grey", async ({ app, page }) => {
      await openText(app, SHOP);
      await expect(legend(page).getByRole("listitem")).toHaveText([
        /^Yours.*price\.py 0%.*tax\.py 40%/,
        /^Libraries.*requests 45%$/,
        /^System.*json 15%$/,
      ]);
      expect(warmth(await colourAt(page, 0.9, 1))).toBeGreaterThan(60);
      expect(warmth(await colourAt(page, 0.4, 2))).toBeLessThan(-40);
      expect(Math.abs(warmth(await colourAt(page, 0.58, 2)))).toBeLessThan(20);
    });

    test("axe reports nothing in a trunk, the legend's menus, the warnings or the commands", async ({
      app,
      page,
    }) => {
      await page.getByRole("region", { name: "Python" }).getByText("Also").click();
      await expectAccessible(page, "more commands");
      const packages = Array.from({ length: 20 }, (_, at) => `${chain("start", 20)};crate${at}::run 5\n`);
      await openText(app, packages.join(""));
      await expectAccessible(page, "a trunk");
      await page.getByRole("button", { name: "More", exact: true }).click();
      await expectAccessible(page, "more packages");
      await page.getByRole("menuitem").first().click();
      await expect(page.getByRole("menuitem").first()).toContainText("Hide crate");
      await expectAccessible(page, "a package's menu");
      await press(page, "Escape");
      await page.getByRole("button", { name: "Clear" }).click();
      await openText(app, WAITING);
      await expectAccessible(page, "waiting threads");
    });
  });
}

test("the legend hides a package, and Hide system code the standard library", async ({ app, page }) => {
  await openText(app, SHOP);
  await legend(page).getByRole("button", { name: "requests" }).click();
  await page.getByRole("menuitem", { name: "Hide requests" }).click();
  await expect(page.locator(".chip")).toHaveText("hide: requests");
  await page.getByRole("button", { name: "Frames" }).click();
  await page.getByRole("menuitemcheckbox", { name: "Hide system code" }).click();
  await app.showTab("Functions");
  await expectFunctions(page, ["price 60 60", "tax 40 40", "main 0 100"]);
});

test("the legend collapses a package into one frame", async ({ app, page }) => {
  await openText(app, "main;std::a;std::b;std::c 3\nmain 1\n");
  await legend(page).getByRole("button", { name: "std" }).click();
  await page.getByRole("menuitem", { name: "Collapse std" }).click();
  await app.showTab("Functions");
  await expectFunctions(page, ["std::a 3 3", "main 1 4"]);
});

test("colour can go by binary or by cost, in the SVG and in a report too", async ({ app, page }) => {
  await app.openLogstat();
  await page.getByLabel("Colour").selectOption("binary");
  await expect(legend(page)).toContainText("libtextkit.so");
  await page.getByRole("button", { name: "Clear" }).click();

  await openText(app, SHOP);
  await app.drawn(() => page.getByLabel("Colour").selectOption("cost"));
  await expect(legend(page)).toContainText("20% or more");
  const hot = await colourAt(page, 0.9, 1);
  expect(await colourAt(page, 0.4, 2)).toBe(hot);
  expect(await colourAt(page, 0.9, 0)).not.toBe(hot);
  expect(readFileSync(await app.export("svg"), "utf8")).toMatch(
    new RegExp(`<title>tax[^/]*/title><rect[^>]*${hot}`),
  );
  await app.visit(pathToFileURL(await app.export("report")).href);
  await expect(page.getByLabel("Colour")).toHaveValue("cost");
});

test("the trunk is one row, which unfolds and changes no number", async ({ app, page }) => {
  await openText(app, TRUNK);
  await page.mouse.move(...(await framePoint(page, 0.5, 0)));
  await expect(page.locator(".tooltip")).toContainText(/start0.*start18.*Total 100/);
  await page.mouse.click(...(await framePoint(page, 0.9, 2)));
  await expect(selectedName(page)).toHaveText("right");

  await app.drawn(async () => page.mouse.click(...(await framePoint(page, 0.5, 0))));
  await expect(page.getByRole("checkbox", { name: "Fold the trunk" })).not.toBeChecked();
  await page.mouse.click(...(await framePoint(page, 0.9, 2)));
  await expect(selectedName(page)).toHaveText("start2");
  await expect(app.headline).toHaveText("100 samples");
  await press(page, "*");
  await expect(page.getByRole("checkbox", { name: "Fold the trunk" })).toBeChecked();
});

test("the first selection is on screen, however deep it lies", async ({ app, page }) => {
  const others = ["b", "c"].map((name) => `main;${name} 33\n`);
  await openText(app, `main;${chain("deep", 60)} 34\n${others.join("")}`);
  await expect(selectedName(page)).toHaveText("deep59");
  const isInSight = (box: Element) => box.scrollTop <= 60 * 18 && 61 * 18 <= box.scrollTop + box.clientHeight;
  await expect.poll(() => page.locator(".flame").evaluate(isInSight)).toBe(true);
});

test("thin frames are one block, which says their cost and zooms", async ({ app, page }) => {
  await openText(app, THIN);
  expect(await colourAt(page, 0.5, 1)).not.toBe("none");
  expect(await colourAt(page, 0.995, 1)).toBe("none");
  await page.mouse.move(...(await framePoint(page, 0.5, 1)));
  await expect(page.locator(".tooltip")).toContainText(/9,900 thin frames.*Total 9,900 99\.0%/);
  await page.mouse.dblclick(...(await framePoint(page, 0.5, 1)));
  await expect(page.getByRole("button", { name: "Fit" })).toBeEnabled();
});

test("a profile that mostly waits says so, and offers to leave out the idle threads", async ({
  app,
  page,
}) => {
  await openText(app, WAITING);
  await expect(page.locator(".recorded")).toContainText("3 threads");
  await expect(page.locator(".finding")).toContainText("mostly waiting: 67%");
  await page.getByRole("button", { name: "Leave out the idle threads" }).click();
  await expect(app.headline).toHaveAttribute("title", "1");
  await expect(page.getByText("mostly waiting")).toBeHidden();
});

test("warnings share one strip, which tells what to do on request", async ({ app, page }) => {
  await app.open(fixture("gperftools/sample.prof"), "baseline");
  await app.open(fixture("gperftools/sample.prof"));
  const strip = page.locator(".overview .warning-strip");
  await expect(strip).toHaveCount(1);
  await expect(strip).toContainText(/Candidate: .* has no names\. Baseline: .* has no names\./);
  await expect(strip).not.toContainText("Drop");
  await expectAccessible(page, "the strip");
  await strip.getByRole("button", { name: "What to do" }).click();
  await expect(strip).toContainText("Drop");
});

test("the empty page says what it is for, and has a command for each language", async ({ app, page }) => {
  await expect(page.getByText("See where a program spends its time or memory")).toBeVisible();
  for (const [name, command] of [
    ["C, C++ and Rust", "perf record"],
    ["Go", "go test"],
    ["Python", "py-spy"],
    ["JavaScript", "node --cpu-prof"],
    ["Java", "StartFlightRecording"],
  ] as const) {
    const recipes = app.page.getByRole("region", { name, exact: true });
    await expect(recipes.locator("code:visible").first()).toContainText(command);
  }
});
