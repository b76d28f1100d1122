// What the command writes opens in a browser with nothing else at hand, and is made for its reader.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import type { App } from "../support/app.ts";
import { commandFile, exampleFiles, exampleFolder, expect, fixture, test } from "../support/test.ts";
import { cursorOf, press, selectedName } from "./screen.ts";

const BUILDS = [exampleFolder("after"), "--base", exampleFolder("before"), "--no-search"];

/** Runs `profscope open` in a folder with a perf recording, removes that folder, and shows the report. */
async function openRecording(app: App, ...flags: string[]): Promise<void> {
  const read = (name: string) => readFileSync(fixture(`perf-data/${name}`));
  const files = { "tree.c": read("tree.c"), tree: read("tree"), "perf.data": read("sample.data") };
  const folder = app.writeFolder("project", files);
  const env = { PATH: process.env.PATH, HOME: join(folder, "home"), BROWSER: "true" };
  const report = execFileSync(commandFile, ["open", ...flags], { cwd: folder, env, encoding: "utf8" });
  const fetched = app.write("elsewhere/report.html", "");
  copyFileSync(report.trimEnd(), fetched);
  rmSync(folder, { recursive: true });
  await show(app, fetched);
}

async function convert(app: App, ...flags: string[]): Promise<void> {
  const report = app.write("report.html", "");
  execFileSync(commandFile, ["convert", ...flags, "--to", "html", "--quiet", "-o", report]);
  await show(app, report);
}

async function show(app: App, report: string): Promise<void> {
  await app.visit(pathToFileURL(report).href);
  await app.drawn();
}

test("`profscope open` shows the hot line and instruction of a perf recording", async ({ app, page }) => {
  await openRecording(app);
  await expect(selectedName(page)).toHaveText("hash_block");
  await expect(cursorOf(page, "Source")).toContainText("SPIN(own_frame)");
  await app.inspector.getByRole("button", { name: "Assembly" }).click();
  await expect(cursorOf(page, "Assembly")).toContainText(/\d+ ms.*0x4\w+.*%[er]\w\w/);
});

test("it opens at the view that its flags describe", async ({ app, page }) => {
  await openRecording(app, "--view", "tree", "--focus", "render", "--function", "hash_block");
  await expect(page.getByRole("tab", { name: "Tree" })).toHaveAttribute("aria-selected", "true");
  await expect(page.locator(".chip")).toContainText("render");
  await expect(cursorOf(page, "Call tree")).toContainText("hash_block");
});

test("a report shows its title, note and names as text, and keeps them out of the tab", async ({
  app,
  page,
}) => {
  const words = [
    "--title",
    "<b>Slow</b> keys",
    "--note",
    "See\n</script>",
    "--base-name",
    "v1",
    "--candidate-name",
    "v2",
  ];
  await convert(app, ...BUILDS, ...words);
  const cover = page.getByRole("region", { name: "Report" });
  await expect(cover).toHaveText("<b>Slow</b> keysBaseline v1Candidate v2See\n</script>");
  await expect(page).toHaveTitle("profscope");
  await page.getByRole("button", { name: "Swap" }).click();
  await expect(cover).toContainText("Baseline v2");

  await press(page, "Control+s");
  await expect(page.getByLabel("Title")).toHaveValue("<b>Slow</b> keys");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByRole("checkbox", { name: "Hide names" }).check();
  await expect(page.getByLabel("Title")).toHaveValue("");
});

test("a report asks its reader for no file", async ({ app, page }) => {
  await convert(app, ...exampleFiles("after", /prof$|logstat$/), "--no-search", "--function", "main");
  await expect(app.inspector).toContainText("does not hold the text");
  await expect(app.shelf).toContainText("libtextkit.so holds");
  await expect(page.locator("#app")).not.toContainText(/Drop |Add file/);
  await app.inspector.getByRole("button", { name: "Assembly" }).click();
  await expect(app.inspector).toContainText("does not hold the code");
  await expect(page.locator("#app")).not.toContainText(/Drop |Add file/);
});

test("the dialog saves on Enter, with the lines around the cost and the code", async ({ app, page }) => {
  await app.openExample("regression");
  await press(page, "Control+s");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("the reader sees the hot line's number");
  await dialog.getByRole("checkbox", { name: "Include source text" }).check();
  await dialog.getByRole("checkbox", { name: "Include machine code" }).check();
  await dialog.getByLabel("Baseline name").fill("v1");
  await dialog.getByLabel("Title").fill("Slow keys");
  const report = await app.download(() => press(page, "Enter"));
  expect(basename(report)).toBe("Slow_keys.html");

  await show(app, report);
  await expect(page.getByRole("region", { name: "Report" })).toHaveText("Slow keysBaseline v1");
  await expect(cursorOf(page, "Source")).toContainText("fold_case(a[i])");
  await app.inspector.getByRole("button", { name: "Assembly" }).click();
  await expect(cursorOf(page, "Assembly")).toContainText("0x");
});

test("the lines that an excerpt leaves out make one row", async ({ app, page }) => {
  await convert(app, exampleFolder("after"), "--with-sources=excerpts", "--function", "main");
  await cursorOf(page, "Source").click();
  await press(page, "Home");
  await expect(cursorOf(page, "Source")).toHaveText(/^\d+ lines not in this report\s*$/);
});

test("Enter saves at once, and the two sides get different names", async ({ app, page }) => {
  await app.openExample("regression");
  await press(page, "Control+s");
  await expect(page.getByRole("dialog")).toBeVisible();
  expect(basename(await app.download(() => press(page, "Enter")))).toBe("diff.html");
  await expect(page.getByRole("dialog")).toBeHidden();
  await press(page, "Control+s");
  await page.locator("input[value=pprof]").check();
  // The dialog stays open, with a notice of what the format has no place for.
  for (const side of ["Baseline", "Candidate"]) {
    await page.getByRole("dialog").getByRole("button", { name: side }).click();
    const path = await app.download(() => press(page, "Enter"));
    expect(basename(path)).toBe(`run1-${side.toLowerCase()}.pb.gz`);
  }
});
