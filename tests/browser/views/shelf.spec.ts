// The list of runs and binaries.

import { expect, fixture, test } from "../support/test.ts";

const runsIn = (folder: string, count: number, text = (_: number) => "main;work 1000\n") =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}${index + 1}`, text(index + 1)]));

test("runs of one name are told apart by folder, and a folder's runs move together", async ({
  app,
  page,
}) => {
  await app.openFolder(app.writeFolder("both", { ...runsIn("new/run", 2), ...runsIn("old/run", 2) }));
  await expect(app.runs).toHaveText(["new/run1", "new/run2", "old/run1", "old/run2"]);
  await app.shelf.getByRole("button", { name: "Menu of old/run1" }).click();
  await page.getByRole("menuitem", { name: "Move all 2 runs of old/" }).click();
  await expect(app.shelf.getByRole("region", { name: "Baseline" }).locator(".run")).toHaveCount(2);
  await expect(app.headline).toContainText("→");
});

test("a range of runs moves at once", async ({ app, page }) => {
  await app.openFolder(app.writeFolder("runs", runsIn("run", 6)));
  await app.shelf.getByRole("button", { name: "Menu of run2" }).click();
  await page.getByRole("menuitem", { name: "Choose several" }).click();
  await page
    .getByRole("dialog")
    .getByRole("checkbox", { name: "run4" })
    .click({ modifiers: ["Shift"] });
  await page.getByRole("button", { name: "Move 3 runs to the baseline" }).click();
  await expect(app.runs).toHaveText(["run2", "run3", "run4", "run1", "run5", "run6"]);
});

test("a notice on the 15th of 20 runs shows without unfolding", async ({ app }) => {
  const text = (number: number) => "main;work 100\n".repeat(10) + (number === 15 ? "lost samples\n" : "");
  await app.openFolder(app.writeFolder("runs", runsIn("run", 20, text)));
  await expect(app.shelf.getByRole("button", { name: "1 notice of run15" })).toBeVisible();
  await expect(app.runs).toHaveCount(9);
});

test("no row moves while a file is being read", async ({ app, page }) => {
  await app.open(app.write("good", "main;work 7\n"));
  await expect(app.runs).toHaveCount(1);
  const before = await app.runs.boundingBox();
  await page.getByLabel("Open files").evaluate((input: HTMLInputElement) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File(Array(5000).fill(new Blob(["main;endless 1\n".repeat(1 << 20)])), "endless"));
    input.files = chosen.files;
    input.dispatchEvent(new Event("change"));
  });
  await expect(app.shelf.getByRole("progressbar")).toBeVisible();
  expect(await app.runs.boundingBox()).toEqual(before);
});

test("a lone profile has no sides, and one way to a comparison", async ({ app, page }) => {
  await app.open(app.write("new.folded", "main;work 7\n"));
  await expect(app.shelf.getByRole("heading")).toHaveText(["Profile"]);
  await expect(app.shelf).not.toContainText(/Swap|Baseline|Candidate/);
  await expect(page.getByRole("tab")).toHaveText(["Tree", "Flame", "Functions", "Graph"]);

  await app.shelf.getByRole("button", { name: "Compare with earlier runs" }).click();
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("menuitem", { name: "Choose files" }).click();
  await (await chooser).setFiles(app.write("old.folded", "main;work 5\n"));
  await expect(app.headline).toContainText("5 → 7");
  await expect(app.shelf.getByRole("heading")).toHaveText(["Baseline", "Candidate", "Rename rules"]);
  await expect(app.shelf.getByRole("button", { name: "Swap" })).toBeVisible();
});

test("a binary's row says how much of the cost it leaves without a name", async ({ app }) => {
  const script = [
    "meter 7 1.000000: PERF_RECORD_MMAP2 7/7: [0x400000(0x2000) @ 0 <1bd3d5016cf41eb8cc430a95756c7baab439accf>]: r-xp /bin/meter",
    "meter 7 2.000000: 1 cycles:",
    "\t            119b [unknown] (/bin/meter)\n\n",
  ];
  const status = app.shelf.locator(".module .total").first();
  await app.open([app.write("perf.txt", script.join("\n"))]);
  await expect(status).toHaveText("missing 100%");
  await app.drop([fixture("symbols/id/meter")]);
  await expect(status).toHaveText("unnamed 100%");
  await app.drop([fixture("symbols/id/meter.debug")]);
  await expect(status).toHaveText("lines");
});
