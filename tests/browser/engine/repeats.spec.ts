// Nothing is counted twice, mixed by accident or lost without a question.

import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { exampleFiles, exampleFolder, expect, fixture, test } from "../support/test.ts";

test("runs and then their folder are five runs", async ({ app }) => {
  await app.open(exampleFiles("after", /\.prof$/));
  const total = await app.headline.innerText();
  await app.drop([exampleFolder("after")]);
  await expect(app.shelf).toContainText("5 runs were already open");
  await expect(app.runs).toHaveCount(5);
  await expect(app.headline).toHaveText(total);
  await expect(app.inspector).toContainText("fold_case");
});

test("a changed file replaces the old one, which can be had back", async ({ app }) => {
  await app.open(app.write("run", "main;work 7\n"));
  await app.open(app.write("run", "main;work 20\n"));
  await expect(app.headline).toHaveAttribute("title", "20");
  await expect(app.shelf).toContainText("replaced the earlier file");
  await app.shelf.getByRole("button", { name: "Keep both" }).click();
  await expect(app.headline).toHaveAttribute("title", "27");
  await expect(app.runs).toHaveText(["run", "run (2)"]);
});

test("a file that is recorded again replaces itself, also between its name and its folder", async ({
  app,
}) => {
  const run = app.write("runs/run", "main;work 7\n");
  await app.open(run);
  app.write("runs/run", "main;work 20\n");
  await app.drop([dirname(run)]);
  await expect(app.headline).toHaveAttribute("title", "20");
  app.write("runs/run", "main;work 300\n");
  await app.open(run);
  await expect(app.headline).toHaveAttribute("title", "300");
  await expect(app.runs).toHaveCount(1);
});

test("the user's first file replaces an example, and its filters", async ({ app, page }) => {
  await app.openExample("regression");
  await app.rows("same_key").click();
  await app.drawn(() => page.keyboard.press("f"));
  await app.open(app.write("mine", "main;work 7\n"));
  await expect(app.headline).toHaveText("7 samples");
  await expect(app.runs).toHaveText(["mine"]);
  await expect(page.locator(".chip")).toHaveCount(0);
});

for (const [answer, runs, total, chips] of [
  ["Replace", ["first"], "7", 0],
  ["Add", ["first", "second"], "27", 1],
] as const) {
  test(`a report over open files asks, and the answer is ${answer}`, async ({ app, page }) => {
    await app.open(app.write("first", "main;work 7\n"));
    const report = await app.export("report");
    await app.open(app.write("second", "main;work 20\n"));
    await app.showTab("Functions");
    await app.rows("work").click();
    await app.drawn(() => page.keyboard.press("f"));

    await app.choose(report);
    await expect(page.getByRole("dialog")).toContainText(basename(report));
    await expect(app.headline).toHaveAttribute("title", "27");
    await app.drawn(() => page.getByRole("dialog").getByRole("button", { name: answer }).click());
    await expect(app.runs).toHaveText([...runs]);
    await expect(app.headline).toHaveAttribute("title", total);
    await expect(page.locator(".chip")).toHaveCount(chips);
  });
}

test("Go's four kinds of profile stay open, each under its metrics", async ({ app, page }) => {
  const kinds = ["block", "cpu", "goroutine", "heap"];
  await app.open(kinds.map((kind) => fixture(`go/${kind}.pb.gz`)));
  const menu = page.getByRole("combobox", { name: "Metric" });
  await expect(menu).toHaveValue("cpu");
  await expect(app.runsThatAre("ticked")).toHaveCount(4);
  await app.showTab("Functions");
  for (const [kind, metric, hottest] of [
    ["heap", "inuse_space", "hoard"],
    ["block", "delay", "chanrecv"],
    ["goroutine", "goroutine", "gopark"],
  ] as const) {
    await expect(menu.locator(`optgroup[label="${kind}.pb.gz"]`)).toContainText(metric);
    await app.drawn(() => menu.selectOption(metric));
    await expect(app.rows().nth(1)).toContainText(hottest);
    await expect(app.inspector.getByRole("heading")).toContainText("main.");
    await app.rows().nth(1).click();
    await expect(app.inspector.getByRole("heading")).toContainText(hottest);
  }
  await app.shelf.getByRole("button", { name: "Show cpu" }).click();
  await expect(app.rows().nth(1)).toContainText("spin");
});

test("with a dialog open, a drop on Baseline lands in the baseline", async ({ app, page }) => {
  await app.open(app.write("new", "main;work 20\n"));
  await page.getByRole("button", { name: "Export" }).click();
  await app.drop([app.write("old", "main;work 7\n")], "baseline");
  await expect(app.shelf.getByRole("region", { name: "Baseline" }).locator(".run")).toContainText("old");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("leaving asks first, once there is something to lose", async ({ app, page }) => {
  const questions: string[] = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.type());
    void dialog.accept();
  });
  await app.openExample("profile");
  await page.reload();
  expect(questions).toEqual([]);
  await app.open(app.write("run", "main;work 7\n"));
  await app.showTab("Tree");
  await page.reload();
  expect(questions).toEqual(["beforeunload"]);
});

test("a file on both sides is on both", async ({ app }) => {
  const path = app.write("run", readFileSync(fixture("cachegrind/sample.out")));
  await app.open(path, "baseline");
  await app.open(path);
  await expect(app.runs).toHaveCount(2);
});
