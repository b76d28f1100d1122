// Real projects' folders: what becomes a run, and what is passed over.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { commandFile, exampleFiles, expect, fixture, root, test } from "../support/test.ts";

const bytesOf = (path: string) => readFileSync(fixture(path));
const numbers = Array.from({ length: 9000 }, (_, number) => number).join("\n");

const LITTER = {
  "service.conf": "port 7100\nworkers 12\n",
  "logs/access.log": "GET /a 200\nGET /b 404\n",
  "build/step.o": "\x7fELF",
  "data/cut.gz": gzipSync(numbers).subarray(0, 900),
  "schema.json": '{"shared": {"frames": []}}',
  "src/later.h": "",
  ".git/lost": "main;work 100\n",
};

const PROFILES = {
  "default.pgo": bytesOf("pprof/sample.pb.gz"),
  "bench/old.out": bytesOf("cachegrind/sample.out"),
};

test("a recording, its build folder and its source tree show its total and hot line in any order", async ({
  app,
}) => {
  const [recording = ""] = exampleFiles("after", /run1/);
  const copies = (only: RegExp, below: string) =>
    Object.fromEntries(
      exampleFiles("after", only).map((path) => [below + basename(path), readFileSync(path)]),
    );
  const build = app.writeFolder("build", { ...copies(/^logstat$|\.so$/, "bin/"), "a.o": "\x7fELF" });
  const tree = app.writeFolder("tree", { ...LITTER, ...PROFILES, ...copies(/\.(cc|h)$/, "src/") });
  await app.open(recording);
  const total = await app.headline.innerText();

  for (const drops of [
    [[recording], [build], [tree]],
    [[tree], [recording], [build]],
    [[tree, build, recording]],
  ]) {
    await app.visit();
    for (const files of drops) await app.drop(files);
    await expect(app.headline).toHaveText(total);
    await expect(app.runsThatAre("ticked")).toHaveText(["run1.prof"]);
    await expect(app.runsThatAre("unticked")).toHaveCount(2);
    await expect(app.inspector).toContainText("fold_case");
    await expect(app.inspector).not.toContainText("Drop ");
    await expect(app.alerts).toHaveCount(0);
  }
});

test("the page, the command, a tar and profscope-open find the same runs in a folder", async ({
  app,
}, info) => {
  for (const [name, files, expected] of [
    [
      "mixed",
      { ...LITTER, a: "main;work 1\n", "deep/b.gz": gzipSync("main;work 20\n"), "._a": "main;work 300\n" },
      ["a", "b.gz"],
    ],
    [
      "guesses",
      { "1.txt": "parse 7\n", "2.txt": "parse 6\n", ".git/3": "main;parse 5\n" },
      ["1.txt", "2.txt"],
    ],
  ] as const) {
    const folder = app.writeFolder(name, files);
    const tar = `${folder}.tar`;
    const page = info.outputPath(`${name}.html`);
    execFileSync("tar", ["-cf", tar, "-C", dirname(folder), name]);
    execFileSync("node", [join(root, "bin", "profscope-open.mjs"), folder, "--out", page]);

    const totals = new Set();
    for (const path of [folder, tar]) {
      const answer = JSON.parse(
        execFileSync(commandFile, ["info", "--json", path], { encoding: "utf8", stdio: "pipe" }),
      );
      expect(answer.profiles.map((run: { path: string }) => basename(run.path)).sort()).toEqual(expected);
      totals.add(String(answer.metrics[0].total));
    }
    for (const open of [
      () => app.openFolder(folder),
      () => app.drop([folder]),
      () => app.open(tar),
      () => app.visit(pathToFileURL(page).href),
    ]) {
      await app.visit();
      await open();
      await expect
        .poll(async () => (await app.runsThatAre("ticked").allInnerTexts()).sort())
        .toEqual(expected);
      totals.add(await app.headline.getAttribute("title"));
    }
    expect(totals.size).toBe(1);
  }
});

test("what is of no use is one line that unfolds, and a guess in it can be opened", async ({ app }) => {
  const objects = Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`${index}.o`, "\x7fELF"]));
  await app.open(app.write("cpu", "main;work 7\n"));
  await app.openFolder(app.writeFolder("build", { ...objects, flat: "work 20\n" }));
  await expect(app.headline).toHaveAttribute("title", "7");
  await expect(app.alerts).toHaveCount(0);
  await expect(app.shelf.getByText("400 build products")).toBeHidden();

  await app.shelf.getByText("401 files passed over").click();
  await expect(app.shelf.getByText("400 build products")).toBeVisible();
  await app.shelf.getByRole("button", { name: "Open flat" }).click();
  await expect(app.headline).toHaveAttribute("title", "27");
});

test("a folder with nothing usable gets one answer", async ({ app, page }) => {
  await page
    .getByLabel("Open folder")
    .setInputFiles(app.writeFolder("objects", { "a.o": "1", "b.o": "2", notes: "Hello" }));
  await expect(app.alerts).toHaveText([/no profile, binary or source code/]);
  await expect(app.shelf.getByText("objects/a.o")).toBeVisible();
  await app.open(app.write("cpu", "main;work 7\n"));
  await expect(app.alerts).toHaveCount(0);
});

test("a damaged profile among runs stays an error", async ({ app }) => {
  const cut = gzipSync("main;work 20\n").subarray(0, -4);
  await app.openFolder(app.writeFolder("runs", { 1: "main;work 7\n", "2.gz": cut }));
  await expect(app.alerts).toHaveText([/2\.gz.*truncated/]);
  await app.alerts.getByRole("button", { name: "Dismiss" }).click();
  await expect(app.alerts).toHaveCount(0);
});

test("a folder alone adds up all its profiles, and says when they differ", async ({ app, page }) => {
  await app.openFolder(app.writeFolder("runs", { a: "main;work 7\n", b: "serve;accept 20\n" }));
  await expect(app.headline).toHaveAttribute("title", "27");
  await expect(page.getByText("runs/b is added to runs/a, although")).toBeVisible();
});

test("a profile that was found and not added can be ticked", async ({ app }) => {
  await app.open(app.write("cpu", "main;work 7\n"));
  await app.openFolder(app.writeFolder("tree", { other: "serve;accept 20\n" }));
  await expect(app.shelf).toContainText("unlike cpu");
  await app.shelf.getByRole("checkbox", { name: "other" }).check();
  await expect(app.headline).toHaveAttribute("title", "27");
});

test("a source folder gives sources and nothing else, and they outlast an edit", async ({ app, page }) => {
  await app.open(exampleFiles("after", /run1|^logstat$|\.so$/));
  const sources = exampleFiles("after", /\.(cc|h)$|run2/).map((path) => [basename(path), readFileSync(path)]);
  const folder = app.writeFolder("tree", { ...Object.fromEntries(sources), ...PROFILES });
  await app.drawn(() => page.getByLabel("Add a source folder").setInputFiles(folder));
  await expect(app.runs).toHaveText(["run1.prof"]);

  writeFileSync(join(folder, "textkit.cc"), "edited");
  await app.showTab("Functions");
  await app.rows("same_key").click();
  await expect(app.inspector).toContainText("bool same_key(");
});

test("a source that does not fit the profile gets a warning", async ({ app }) => {
  const [source = ""] = exampleFiles("after", /textkit\.cc/);
  await app.open([...exampleFiles("after", /run1|^logstat$|\.so$/), source]);
  await expect(app.shelf).not.toContainText("does not fit");
  await app.open(app.write("textkit.cc", "// Shorter now.\n"));
  await expect(app.shelf).toContainText("textkit.ccdoes not fit");
  await expect(app.inspector).toContainText("is not the version that was profiled");
});
