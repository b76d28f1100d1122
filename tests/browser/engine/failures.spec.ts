// Each failure gives one message on its file's row. All else stays open, and the next drop works.

import { utimesSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { exampleFolder, expect, test } from "../support/test.ts";
import { expectOneFailure } from "./recovery.ts";

/** Makes a copy into wasm memory throw: in the analysis worker any, in a reader that of a doomed file. */
async function sabotage(page: Page, name: "reader" | "analysis"): Promise<void> {
  const breaks = (name: string) => {
    if (self.name !== name) return false;
    const { set } = Uint8Array.prototype;
    Uint8Array.prototype.set = function (bytes: Uint8Array, offset) {
      if (name === "analysis" || new TextDecoder().decode(bytes).includes("doomed"))
        throw new Error("sabotage");
      set.call(this, bytes, offset);
    };
    return true;
  };
  const tryAll = () =>
    Promise.all(page.workers().map((worker) => worker.evaluate(breaks, name).catch(() => false)));
  await expect.poll(() => page.workers().length).toBeGreaterThanOrEqual(3);
  await expect.poll(tryAll).toContain(true);
}

test("a bad file spares the others", async ({ app }) => {
  await app.open([app.write("bad", "Nothing to see here.\n"), app.write("good", "main;work 7\n")]);
  await expectOneFailure(app, { file: "bad", says: "not a profile", total: 7 });
});

test("a read that would take minutes shows progress and is cancelled", async ({ app, page }) => {
  await app.open(app.write("good", "main;work 7\n"));
  await page.getByLabel("Open files").evaluate((input: HTMLInputElement) => {
    const part = new Blob(["main;endless 1\n".repeat(1 << 20)]);
    const chosen = new DataTransfer();
    chosen.items.add(new File(Array(5000).fill(part), "endless"));
    input.files = chosen.files;
    input.dispatchEvent(new Event("change"));
  });
  await expect(app.shelf.getByRole("progressbar", { name: "endless" })).toHaveAttribute("value", /^[1-9]/);
  await app.shelf.getByRole("button", { name: "Cancel" }).click();
  await expectOneFailure(app, { file: "endless", says: "cancelled", total: 7 });
});

for (const [size, lines] of [
  ["small", 1],
  ["large", 200_000],
] as const) {
  test(`a ${size} file changes on disk between its choice and its reading`, async ({ app, page }) => {
    await app.open(app.write("good", "main;work 7\n"));
    const path = app.write("moving", "main;work 1\n".repeat(lines));
    utimesSync(path, 0, 1);
    const holder = await page.evaluateHandle(() =>
      Object.assign(document.createElement("input"), { type: "file" }),
    );
    await holder.setInputFiles(path);
    await holder.evaluate((input) => input.files?.[0]?.size);

    writeFileSync(path, "main;work 2\n".repeat(lines));
    await page.getByLabel("Open files").evaluate((input: HTMLInputElement, { files }) => {
      input.files = files;
      input.dispatchEvent(new Event("change"));
    }, holder);
    await expectOneFailure(app, { file: "moving", says: "changed on disk", total: 7 });
  });
}

test("a reader crashes", async ({ app, page }) => {
  await sabotage(page, "reader");
  await app.open([app.write("first", "main;doomed 100\n"), app.write("second", "main;work 7\n")]);
  await expectOneFailure(app, { file: "first", says: "sabotage", total: 7 });
});

test("the analysis worker crashes, and comes back with the same files, edits and names", async ({
  app,
  page,
}) => {
  await app.openFolder(exampleFolder("after"));
  await app.drawn(() => app.shelf.getByRole("checkbox", { name: "run2.prof" }).uncheck());
  const total = await app.headline.getAttribute("title");
  await app.showTab("Functions");
  await expect(app.inspector).toContainText("bool same_key(");

  await sabotage(page, "analysis");
  await app.open(app.write("unlucky", "main;work 100\n"));
  await expect(app.alerts).toHaveText(/unlucky.*sabotage/);
  await expect(app.headline).toHaveAttribute("title", `${total}`);
  await expect(app.rows("same_key")).toHaveCount(1);
  await expect(app.shelf.getByRole("checkbox", { name: "run2.prof" })).not.toBeChecked();

  await app.drawn(() => app.shelf.getByRole("checkbox", { name: "run2.prof" }).check());
  expect(Number(await app.headline.getAttribute("title"))).toBeGreaterThan(Number(total));
});

test("workers that have read are given up", async ({ app, page }) => {
  await expect.poll(() => page.workers().length).toBe(3);
  const first = page.workers();
  await app.openExample("regression");
  // The analysis worker stays, and two fresh readers wait.
  await expect
    .poll(() => page.workers().map((worker) => first.includes(worker)))
    .toEqual([true, false, false]);
});

test("a browser without WebAssembly gets a sentence", async ({ app, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "WebAssembly"));
  await page.reload({ waitUntil: "commit" });
  await expect(app.alerts).toContainText("profscope needs WebAssembly");
});
