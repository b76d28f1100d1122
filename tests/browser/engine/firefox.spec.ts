// The main jobs in Firefox. Playwright drives only its own build of it, so these go through Puppeteer.

import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import puppeteer, { type Page } from "puppeteer-core";
import { findFirefox } from "../../../scripts/browsers.mjs";
import { serve } from "../../../scripts/serve.mjs";
import { exampleFiles, pageFile, pageUrl, samples } from "../support/files.ts";
import { LARGE_MEGABYTES, largeFolded, RECURSION } from "../views/made-up.ts";
import { tryRequests } from "./requests.ts";

const test = base.extend<{ firefox: Page }>({
  firefox: async ({ viewport }, use, info) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: findFirefox(),
      defaultViewport: viewport,
      timeout: info.timeout,
      extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": info.outputPath() },
    });
    const page = await browser.newPage();
    page.setDefaultTimeout(info.timeout);
    await use(page);
    await browser.close();
  },
});

async function choose(page: Page, label: string, paths: string[]): Promise<void> {
  const input = await page.waitForSelector(`input[aria-label="${label}"]`);
  await page.evaluate(() => performance.clearMarks("drawn"));
  await input?.uploadFile(...paths);
  await expect
    .poll(() => page.evaluate(() => performance.getEntriesByName("drawn").length))
    .toBeGreaterThan(0);
}

const texts = (page: Page, selector: string) =>
  page.$$eval(selector, (all) => all.map((one) => one.textContent));
const click = (page: Page, text: string) => page.locator(`button::-p-text(${text})`).click();
const firstRow = async (page: Page) => (await texts(page, "[role=tabpanel] [role=row]"))[1];

for (const from of ["file://", "HTTP"]) {
  test(`from ${from} it finds the regression and its line, and saves a report`, async ({ firefox }, info) => {
    const server = await serve(pageFile, { path: "/tools/" });
    await firefox.goto(from === "HTTP" ? server.url : pageUrl);
    await choose(firefox, "Open files", exampleFiles("after"));
    expect(await firefox.$("[role=tabpanel] canvas")).not.toBeNull();
    await choose(firefox, "Add baseline files", exampleFiles("before"));
    await click(firefox, "Functions");
    await expect.poll(() => firstRow(firefox)).toContain("same_key");
    await expect.poll(async () => (await texts(firefox, ".inspector")).join()).toContain("bool same_key(");
    const row = await firstRow(firefox);

    await click(firefox, "Export");
    await click(firefox, "Save report");
    // Firefox makes an empty file of the final name first.
    const saved = () =>
      readdirSync(info.outputPath())
        .map((name) => join(info.outputPath(), name))
        .find((path) => path.endsWith(".html") && statSync(path).size > 0);
    await expect.poll(saved).toBeDefined();
    const questions: string[] = [];
    firefox.on("dialog", (dialog) => {
      questions.push(dialog.type());
      void dialog.accept();
    });
    await firefox.goto(pathToFileURL(`${saved()}`).href);
    expect(questions).toEqual(["beforeunload"]);
    await expect.poll(() => firstRow(firefox)).toEqual(row);
    server.close();
    expect(server.requests).toEqual(from === "HTTP" ? ["/tools/"] : []);
  });
}

test("every line of a large file counts once", async ({ firefox }, info) => {
  mkdirSync(info.outputPath(), { recursive: true });
  for (const megabytes of LARGE_MEGABYTES) {
    const { text, total } = largeFolded(megabytes);
    const path = info.outputPath(`${megabytes}.folded`);
    writeFileSync(path, text);
    const tab = await firefox.browser().newPage();
    await tab.goto(pageUrl);
    await choose(tab, "Open files", [path]);
    expect(await tab.$eval(".headline h1", (headline) => headline.title)).toBe(total);
  }
});

test("the keys walk the graph, search, go back and copy", async ({ firefox }, info) => {
  const path = info.outputPath("callgrind.out");
  mkdirSync(info.outputPath(), { recursive: true });
  writeFileSync(path, RECURSION);
  await firefox.goto(pageUrl);
  await choose(firefox, "Open files", [path]);
  const focused = () => firefox.evaluate(() => document.activeElement?.className);
  const names = async () => (await texts(firefox, ".node .label")).sort();

  await firefox.keyboard.press("4");
  await expect.poll(names).toEqual(["fib", "leaf", "main", "ping", "pong"]);
  expect(await texts(firefox, ".edge-label text")).toContain("recursive · 176×");
  expect(await focused()).toBe("graph fitted");
  expect(
    await firefox.$eval("html", (it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]),
  ).toEqual([0, 0]);
  await firefox.keyboard.press("z");
  await expect.poll(names).toEqual(["fib", "leaf", "main"]);
  await firefox.evaluate(() => history.back());
  await expect.poll(names).toHaveLength(5);

  await firefox.keyboard.type("1i");
  await expect.poll(() => firstRow(firefox)).toMatch(/^500 .*fib recursive/);
  expect(await focused()).toBe("grid");

  await click(firefox, "Copy");
  await firefox.locator("[role=menuitem]::-p-text(Copy full name)").click();
  await expect.poll(() => texts(firefox, ".toast")).toEqual(["Copied the name"]);
  await firefox.keyboard.press("/");
  await firefox.keyboard.down("Control");
  await firefox.keyboard.press("v");
  await firefox.keyboard.up("Control");
  const searched = () => firefox.$eval("input[type=search]", (field) => field.value);
  await expect.poll(searched).toBe("fib");
  await firefox.evaluate(() => history.back());
  await expect.poll(searched).toBe("");
});

test("it reads every format", async ({ firefox }) => {
  for (const { format, path } of samples()) {
    await firefox.goto(pageUrl);
    await choose(firefox, "Open files", [path]);
    expect(await texts(firefox, "[role=alert]"), format).toEqual([]);
    expect(await firefox.$eval(".headline h1", (headline) => headline.title), format).toMatch(/^[0.]*[1-9]/);
  }
});

test("it blocks requests from the page and from a worker", async ({ firefox }) => {
  const server = await serve(pageFile);
  await firefox.goto(server.url);
  await firefox.evaluate(tryRequests, `${server.url}page/`);
  const script = `(${tryRequests})("${server.url}worker/").then(() => postMessage("tried"))`;
  const answer = await firefox.evaluate(
    (script) =>
      new Promise((resolve) => {
        new Worker(URL.createObjectURL(new Blob([script]))).onmessage = ({ data }) => resolve(data);
      }),
    script,
  );
  server.close();
  expect([answer, server.requests]).toEqual(["tried", ["/"]]);
});
