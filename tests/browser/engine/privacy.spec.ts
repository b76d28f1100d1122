// Nothing leaves. The only address that these tests give the browser is their own server's.

import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { serve } from "../../../scripts/serve.mjs";
import { expect, fixture, pageFile, test } from "../support/test.ts";
import { tryRequests } from "./requests.ts";

/** The requests that reach the server of `file` when its page and each of its workers try to make them. */
async function leaks(page: Page, file: string): Promise<string[]> {
  const server = await serve(file);
  await page.goto(server.url);
  await expect.poll(() => page.workers().length).toBe(3);
  for (const worker of page.workers()) {
    await worker.evaluate(tryRequests, `${server.url}${await worker.evaluate(() => self.name)}/`);
  }
  await page.evaluate(tryRequests, `${server.url}page/`);
  server.close();
  return server.requests.slice(1);
}

test("the browser blocks requests from the page and from its workers", async ({ page }) => {
  expect(await leaks(page, pageFile)).toEqual([]);
});

for (const [weakening, expected] of [
  ["connect-src *", ["/page/fetch", "/page/socket", "/reader/fetch", "/analysis/xhr"]],
  ["img-src *", ["/page/image"]],
  ["script-src * 'unsafe-inline' 'wasm-unsafe-eval'", ["/page/script", "/reader/script"]],
] as const) {
  test(`that test would notice ${weakening}`, async ({ page }, info) => {
    const weakened = info.outputPath("weakened.html");
    // Of two directives of one name, the first counts.
    writeFileSync(
      weakened,
      readFileSync(pageFile, "utf8").replace("default-src", `${weakening}; default-src`),
    );
    expect(await leaks(page, weakened)).toEqual(expect.arrayContaining([...expected]));
  });
}

test("the policy is the documented one, and comes before all that it governs", async ({ app, page }) => {
  await app.visit();
  const policy = await page.locator("head > meta[charset] + meta").getAttribute("content");
  const documented = readFileSync("docs/privacy.md", "utf8").match(/```text\n(default-src[^`]*)\n```/)?.[1];
  expect(policy?.replace(/sha256-[^']+/g, "sha256-…")).toEqual(documented?.replaceAll("\n", " "));
});

test("a tour of the features requests nothing, and leaves no name or cost behind", async ({ app, page }) => {
  const server = await serve(pageFile);
  await page.addInitScript(() => {
    const written: unknown[] = [];
    Object.assign(window, { written });
    for (const name of ["pushState", "replaceState"] as const) {
      const original = history[name].bind(history);
      history[name] = (state, title, url) => {
        written.push([state, title, url].filter((part) => part !== undefined && part !== "").join());
        original(state, title, url);
      };
    }
  });
  await app.visit(server.url);
  await app.openExample("regression");
  await app.rows("same_key").click();
  // Every view, then inverting, each side, assembly, source and the filters.
  for (const key of "1i2i+043bbbafcr") await page.keyboard.press(key);
  await page.keyboard.press("/");
  await page.keyboard.type("same_key");
  await expect(app.rows("same_key")).toHaveCount(1);
  await page.goBack();
  await app.pageMenu("Dark");
  for (const dialog of ["Keys", "Version and licences"]) {
    await app.pageMenu(dialog);
    await page.keyboard.press("Escape");
  }
  for (const target of ["report", "svg", "csv", "markdown", "pprof", "profscope"]) await app.export(target);
  await app.export("report", "Hide names");
  await app.download(() => app.pageMenu("Save this page"));
  await app.paste("main;secret 1\n");
  await app.open([fixture("branch-trace/sample.txt"), app.write("secret", "Nothing to see here.\n")]);

  const traces = await page.evaluate(async () => ({
    url: location.href,
    title: document.title,
    name: window.name,
    history: Reflect.get(window, "written").filter((entry: string) => !/^\d+$/.test(entry)),
    stored: Object.entries(localStorage).map(([key, value]) => [key, JSON.parse(value)]),
    elsewhere: [...Object.keys(sessionStorage), ...(await indexedDB.databases()), ...(await caches.keys())],
    cookie: document.cookie,
  }));
  const preferences = traces.stored[0]?.[1];
  expect(traces).toEqual({
    ...{ url: server.url, title: "profscope", name: "", history: [], elsewhere: [], cookie: "" },
    stored: [["profscope.preferences", preferences]],
  });
  expect(Object.values(preferences).filter((value) => !["number", "boolean"].includes(typeof value))).toEqual(
    ["dark"],
  );
  server.close();
  expect(server.requests).toEqual(["/"]);
});
