// Writes the manual's pictures into docs/: the built page on each of its examples, and on a series made of one.

import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium, QUIET_CHROMIUM } from "./browsers.mjs";
import { pageFile } from "./settings.mjs";
import { root } from "./shell.mjs";

/** @typedef {import("@playwright/test").Page} Page */

/** About the width at which GitHub shows a README, so that the text in a picture keeps its size. */
const WIDTH = 1000;
/** Every new picture stays in the repository's history. */
const MOST_BYTES = 150_000;

const PICTURES = [
  { file: "hot-line.png", example: "Example: a profile", height: 620, prepare: showHotLine },
  { file: "regression.png", example: "Example: a regression", height: 580, prepare: showRegression },
  { file: "spike.png", example: "Example: a timeline", height: 480, prepare: showSpike },
  { file: "trend.png", example: undefined, height: 480, prepare: showTrend },
];

/**
 * @param {Page} page
 * @param {string} text
 */
function selectedRow(page, text) {
  return page.getByRole("row", { selected: true }).filter({ hasText: text }).first();
}

/** @param {Page} page */
async function showHotLine(page) {
  await selectedRow(page, "MustCompile(tokens)").waitFor();
}

/** @param {Page} page */
async function showRegression(page) {
  await selectedRow(page, "fold_case(a[i])").waitFor();
}

/** @param {Page} page */
async function showSpike(page) {
  await page.getByRole("button", { name: "Fold the inspector" }).click();
  const range = page.getByRole("textbox", { name: "Range", exact: true });
  await range.fill("2.3..2.6");
  await range.press("Enter");
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await page.getByText("Compare this range with the rest").click();
  await page
    .getByRole("button", { name: /› export_poster$/ })
    .first()
    .click();
}

/** @param {Page} page */
async function showTrend(page) {
  const folder = join(root, "target", "series");
  rmSync(folder, { recursive: true, force: true });
  for (const [index, build] of ["before", "before", "after", "after"].entries()) {
    cpSync(join(root, "www", "examples", build), join(folder, `v1.${index}`), { recursive: true });
  }
  await page.getByLabel("Open a folder of builds").setInputFiles(folder);
  await page.getByRole("tab", { name: "Functions" }).waitFor();
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {(typeof PICTURES)[number]} picture
 */
async function takePicture(browser, { file, example, height, prepare }) {
  const page = await browser.newPage({ viewport: { width: WIDTH, height } });
  await page.goto(pathToFileURL(pageFile).href);
  if (example) {
    await page.getByRole("button", { name: example }).click();
    await page.getByRole("button", { name: "Files", expanded: true }).click();
  }
  await prepare(page);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  await page.mouse.move(0, 0);
  const png = await page.screenshot({ animations: "disabled" });
  await page.close();
  if (png.length > MOST_BYTES) {
    throw new Error(`${file} has ${png.length} bytes, and may have ${MOST_BYTES}. Lower its height.`);
  }
  writeFileSync(join(root, "docs", file), png);
}

// Text without coloured fringes scales better, and makes a smaller file.
const args = [...QUIET_CHROMIUM, "--disable-lcd-text"];
const browser = await chromium.launch({ executablePath: findChromium(), args });
try {
  for (const picture of PICTURES) await takePicture(browser, picture);
} finally {
  await browser.close();
}
