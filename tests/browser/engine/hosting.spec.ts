// The page as a file: where it runs, what it holds, and the copies that it writes of itself.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { serve } from "../../../scripts/serve.mjs";
import { version } from "../../../scripts/settings.mjs";
import { fromBase116, toBase116 } from "../../../www/engine/base116.mjs";
import { exampleFolder, expect, pageFile, root, test } from "../support/test.ts";

const opener = join(root, "bin", "profscope-open.mjs");
const policyOf = (file: string) => readFileSync(file, "utf8").match(/Security-Policy" content="(.*?)"/)?.[1];

test("it runs from a sub-path of a static server, with one request", async ({ app }) => {
  const server = await serve(pageFile, { path: "/tools/profscope/" });
  await app.visit(server.url);
  await app.openExample("regression");
  await expect(app.rows().nth(1)).toContainText("same_key");
  server.close();
  expect(server.requests).toEqual(["/tools/profscope/"]);
});

test("it is under 4 MB, and holds no path of its builder", () => {
  const html = readFileSync(pageFile, "latin1");
  const wasm = gunzipSync(fromBase116(html.match(/id="profscope-wasm">([^<]*)/)?.[1] ?? ""));
  for (const path of [`${root}/`, `${homedir()}/.`]) {
    expect([path, html.includes(path), wasm.includes(path)]).toEqual([path, false, false]);
  }
  expect(html.length).toBeLessThan(4e6);
});

test("bytes of any length come back from base 116, which HTML leaves as it is", () => {
  const every = Uint8Array.from({ length: 6 * 256 }, (_, index) => (index * 37 + (index >> 8)) % 256);
  const tails = [0, 1, 2, 3, 4, 5, 6, 7, 13].map((length) => new Uint8Array(length).fill(255));
  for (const bytes of [every, ...tails]) expect(fromBase116(toBase116(bytes))).toEqual(bytes);
  const text = toBase116(every);
  expect(new Set(text).size).toBe(116);
  expect(["<", "\r", "\0"].filter((unsafe) => text.includes(unsafe))).toEqual([]);
});

test("it shows its version, and the licences of crates and packages", async ({ app, page }) => {
  await app.pageMenu("Version and licences");
  await expect(page.getByRole("dialog")).toContainText(`profscope ${version}`);
  for (const text of [
    /^gimli \d.*MIT/m,
    /^preact \d.*MIT/m,
    /^comlink \d.*Apache/m,
    /Permission is hereby/,
  ]) {
    await expect(page.getByLabel("Licences", { exact: true })).toHaveValue(text);
  }
});

test("a report reopens under the same policy, can be dropped, and saves an empty page", async ({ app }) => {
  await app.openExample("regression");
  const headline = await app.headline.innerText();
  const report = await app.export("report");
  expect(policyOf(report)).toEqual(policyOf(pageFile));

  await app.visit();
  await app.open(report);
  await expect(app.headline).toHaveText(headline);

  await app.visit(pathToFileURL(report).href);
  await expect(app.headline).toHaveText(headline);
  await expect(app.rows().nth(1)).toContainText("same_key");

  const empty = await app.download(() => app.pageMenu("Save this page"));
  expect(readFileSync(empty, "utf8")).toContain("<!--files-->\n");
  await app.visit(pathToFileURL(empty).href);
  await app.open(app.write("one", "main;work 7\n"));
  await expect(app.headline).toHaveAttribute("title", "7");
});

test("profscope-open puts folders on both sides of the page", async ({ app }, info) => {
  const out = info.outputPath("comparison.html");
  execFileSync("node", [opener, exampleFolder("after"), "--base", exampleFolder("before"), "--out", out]);
  await app.visit(pathToFileURL(out).href);
  await expect(app.rows().nth(1)).toContainText("same_key");
  await expect(app.alerts).toHaveCount(0);
});

test("profscope-open keeps markup in a file's name as text", async ({ app }, info) => {
  const name = `"><b>größe & 100%`;
  const out = info.outputPath("page.html");
  execFileSync("node", [opener, app.write(name, "main;work 7\n"), "--out", out]);
  await app.visit(pathToFileURL(out).href);
  await expect(app.runs).toHaveText([name]);
});

test("profscope-open names a file that is missing", () => {
  const { status, stderr } = spawnSync("node", [opener, "no-such.prof"], {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^profscope-open: .*no-such\.prof.*\n$/),
  });
});
