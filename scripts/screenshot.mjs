// Writes docs/screenshot.png, the README's picture: the built page on its first example.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium, QUIET_CHROMIUM } from "./browsers.mjs";
import { pageFile } from "./settings.mjs";
import { root } from "./shell.mjs";

const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1440, height: 820 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(pageFile).href);
await page.getByRole("button", { name: "Example: a profile" }).click();
await page.getByRole("row", { selected: true }).filter({ hasText: "MustCompile(tokens)" }).waitFor();
await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
await page.mouse.move(0, 0);
await page.screenshot({ path: join(root, "docs", "screenshot.png") });
await browser.close();
