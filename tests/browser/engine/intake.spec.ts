import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { exampleFiles, exampleFolder, expect, samples, test } from "../support/test.ts";
import { LARGE_MEGABYTES, largeFolded } from "../views/made-up.ts";

const RUNS = /\.prof$/;
const BINARIES = /^(logstat|libtextkit\.so)$/;

test("every format's sample opens, whatever it is called", async ({ app }) => {
  expect(samples().length).toBeGreaterThan(10);
  for (const { format, path } of samples()) {
    await test.step(format, async () => {
      await app.visit();
      await app.open(app.write("nameless", readFileSync(path)));
      await expect(app.headline).toHaveAttribute("title", /^[0.]*[1-9]/);
      await expect(app.alerts).toHaveCount(0);
    });
  }
});

test("pasted, compressed and archived profiles add up", async ({ app }) => {
  await app.paste("main;parse 1\n");
  await app.open(app.write("one.gz", gzipSync("main;parse 20\n")));
  const members = { "a/two": Buffer.from("main;lex 300\n"), "b/three": Buffer.from("main;emit 4000\n") };
  await app.open(app.write("both.zip", zipSync(members)));
  await expect(app.headline).toHaveAttribute("title", "4321");
});

test("folders dragged onto the two halves are compared", async ({ app }) => {
  await app.drop([exampleFolder("before")], "baseline");
  await app.drop([exampleFolder("after")], "candidate");
  await expect(app.rows().nth(1)).toContainText("same_key");
  await expect(app.alerts).toHaveCount(0);
});

test("a binary names the frames of runs that came before it", async ({ app }) => {
  await app.open(exampleFiles("after", RUNS));
  await app.showTab("Functions");
  await expect(app.rows("libtextkit.so").first()).toBeVisible();
  await expect(app.rows("same_key")).toHaveCount(0);
  await app.open(exampleFiles("after", BINARIES));
  await expect(app.rows("same_key")).toHaveCount(1);
});

for (const megabytes of LARGE_MEGABYTES) {
  test(`every line of ${megabytes} MB counts once`, async ({ app }) => {
    const { text, total } = largeFolded(megabytes);
    await app.open(app.write("large.folded", text));
    await expect(app.headline).toHaveAttribute("title", total);
    await expect(app.alerts).toHaveCount(0);
  });
}

test("binaries and sources that are rebuilt after their drop still serve", async ({ app, page }) => {
  const copies = exampleFiles("after", /^l|^t/).map((path) => {
    // Padded, a binary is past the size up to which files are fetched whole.
    const padding = Buffer.alloc(BINARIES.test(basename(path)) ? 2 << 20 : 0);
    return app.write(basename(path), Buffer.concat([readFileSync(path), padding]));
  });
  await app.open([...copies, ...exampleFiles("after", /run1/)]);
  for (const path of copies) writeFileSync(path, "rebuilt");

  await app.open(exampleFiles("after", /run[2-5]/));
  await app.showTab("Functions");
  await app.rows("same_key").click();
  await expect(app.inspector).toContainText("bool same_key(");
  await page.keyboard.press("a");
  await expect(app.inspector).toContainText(/cmp.*%/);
  await expect(app.alerts).toHaveCount(0);
});

test("200 runs among 2,000 sources all count, in the order of their names", async ({ app }) => {
  const numbers = Array.from({ length: 200 }, (_, index) => index + 1);
  const [first = ""] = numbers.map((number) => app.write(`tree/run${number}`, `main;work ${number}\n`));
  for (let index = 0; index < 2000; index++) app.write(`tree/src/${index}.c`, "int answer(void);\n");
  app.write("tree/src/__init__.py", "");
  app.write("tree/.git/old-run", "main;work 1000000\n");

  await app.openFolder(dirname(first));
  await expect(app.headline).toHaveAttribute("title", String((200 * 201) / 2));
  await app.shelf.getByRole("button", { name: /more runs/ }).click();
  await expect(app.runs).toHaveText(numbers.map((number) => new RegExp(`run${number}$`)));
  await expect(app.alerts).toHaveCount(0);
});

test("a file that no reader claims can be opened as a format", async ({ app, page }) => {
  await app.choose(app.write("notes", "Nothing to see here.\n"));
  await expect(app.alerts).toContainText("not a profile");
  await app.alerts.getByRole("button", { name: "Open as" }).click();
  await page.getByRole("menuitem", { name: "Folded stacks" }).click();
  await expect(app.alerts).toHaveCount(1);
  await expect(app.alerts).not.toContainText("not a profile or a binary");
});

test("a large file gives its total whether its parts can be joined or not", async ({ app }) => {
  const half = `main;${"work".repeat(20)} 1\n`.repeat(200_000);
  await app.open(app.write("even", half + half));
  await expect(app.headline).toHaveAttribute("title", "400000");
  // Only the second part has a fraction.
  await app.open(app.write("uneven", `${half}${half}main 0.5\n`));
  await expect(app.headline).toHaveAttribute("title", "800000.5");
});
