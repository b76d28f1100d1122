// What leaves the page.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { commandFile, expect, fixture, test } from "../support/test.ts";
import { cursorOf, press, rowsOf, selectedName } from "./screen.ts";

test("a saved report reopens at the same view, with the same numbers", async ({ app, page }) => {
  await app.openExample("regression");
  await page.getByRole("button", { name: "Sum", exact: true }).click();
  await rowsOf(page, "Functions").filter({ hasText: "same_key" }).click();
  await app.drawn(() => press(page, "f"));
  await app.drawn(() => press(page, "1"));
  const headline = await app.headline.innerText();
  const rows = await rowsOf(page, "Call tree").allTextContents();
  expect(rows).toHaveLength(2);

  const report = await app.export("report", "Include source text");
  for (const reopen of [
    () => app.visit(pathToFileURL(report).href),
    () => app.visit().then(() => app.open(report)),
  ]) {
    await reopen();
    await expect(app.headline).toHaveText(headline);
    await expect(rowsOf(page, "Call tree")).toHaveText(rows);
    await expect(selectedName(page)).toContainText("same_key");
    await expect(cursorOf(page, "Source")).toContainText("fold_case(a[i])");
  }
});

test("source text stays out of a report unless it is ticked", async ({ app, page }) => {
  await app.openLogstat();
  await app.visit(pathToFileURL(await app.export("report")).href);
  await expect(cursorOf(page, "Source")).toContainText("textkit.cc:19");
});

test("the difference of two Cachegrind builds has the bytes that the command writes", async ({ app }) => {
  const before = fixture("cachegrind/sample.out");
  const after = fixture("cachegrind/faster.out");
  const rule = "s/v[12]/vN/";
  await app.open(before, "baseline");
  await app.open(after);
  await app.page.getByRole("button", { name: "Add a rule" }).click();
  await app.page.getByLabel("What it renames").selectOption("files");
  await app.page.getByRole("textbox", { name: "Rule" }).fill(rule);
  await app.drawn(() => press(app.page, "Enter"));

  const written = execFileSync(commandFile, ["diff", `--mod-filename=${rule}`, "sample.out", "faster.out"], {
    cwd: fixture("cachegrind"),
    encoding: "utf8",
  });
  expect(written).toContain("fl=/build/vN/primes.c");
  expect(readFileSync(await app.export("cachegrind"), "utf8")).toBe(written);
});

test("with names hidden, the preview and the file have aliases, and the key has the names", async ({
  app,
  page,
}) => {
  await app.open(app.write("run.folded", "main;secret_sauce 7\n"));
  await press(page, "Control+s");
  await page.locator("input[value=folded]").check();
  await page.getByRole("checkbox", { name: "Hide names" }).check();
  await page.getByRole("button", { name: "Preview" }).click();
  const preview = await page.getByLabel("Strings in the file").inputValue();

  const click = (name: string) => app.download(() => page.getByRole("button", { name, exact: true }).click());
  const [, caller, callee] = readFileSync(await click("Download"), "utf8").match(/^(.+);(.+) 7\n$/) ?? [];
  expect(preview.split("\n")).toEqual(expect.arrayContaining([caller, callee]));
  expect(preview).not.toMatch(/main|secret/);
  expect(readFileSync(await click("Download key"), "utf8")).toMatch(new RegExp(`${callee}.*secret_sauce`));
});
