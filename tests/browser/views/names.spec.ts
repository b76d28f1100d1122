// Names as the table shows them, and searching for them.

import { expect, fixture, test } from "../support/test.ts";
import { expectFunctions, inspector, openStacks, press, rowsOf } from "./screen.ts";

test("names read as their languages' programmers say them", async ({ app, page }) => {
  const names = {
    "core::slice::cmp::<impl core::cmp::PartialEq<[U]> for [T]>::eq": "<[T] as PartialEq>::eq",
    "<alloc::vec::Vec<alloc::string::String>>::reserve": "alloc::vec::Vec<String>::reserve",
    "<alloc::vec::Vec<u8>>::reserve": "alloc::vec::Vec<u8>::reserve",
    "price.<locals>.<genexpr>": "price.<locals>.<genexpr>",
    "long __gnu_cxx::operator-<int*, std::vector<int> >(int*, int*)": "__gnu_cxx::operator-<…>",
    _ZSt4swapIjENSt9enable_ifIXsrSt6__and_IJSt6__not_ISt15__is_tuple_likeIT_EESt21is_move_constructibleIS4_ESt18is_move_assignableIS4_EEE5valueEvE4typeERS4_SE_:
      "std::swap<…>",
    "kit::split(std::basic_string_view<char, std::char_traits<char> >)@plt": "kit::split@plt",
  };
  const lines = Object.keys(names).map((name) => `main;${name} 1\n`);
  await app.open(app.write("names.folded", lines.join("")));
  await press(page, "3");
  await expectFunctions(page, ["main 0 7", ...Object.values(names).map((name) => `${name} 1 1`)]);
});

test("Search for this name finds a template", async ({ app, page }) => {
  await app.open(app.write("sort.folded", "main;void std::sort<int*>(int*, int*) 7\nmain;emit 3\n"));
  await press(page, "3");
  await rowsOf(page, "Functions").first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Search for this name" }).click();
  await expect(page.getByText("1 match, 70% of total")).toBeVisible();
  await expectFunctions(page, ["std::sort<…> 7 7"]);
});

test("Back undoes a search, all of it at once, and not the filter before it", async ({ app, page }) => {
  await openStacks(app);
  await app.drawn(() => press(page, "3"));
  await app.drawn(() => press(page, "m"));
  await press(page, "/", "w", "a", "l");
  await expectFunctions(page, ["walk 25 25"]);
  await press(page, "Escape");
  await expect(rowsOf(page, "Functions")).toHaveCount(5);
  await page.goBack();
  await expectFunctions(page, ["walk 25 25"]);
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("");
  await expect(rowsOf(page, "Functions")).toHaveCount(5);
  await expect(page.getByRole("button", { name: "Remove hide: lex" })).toBeVisible();
});

test("goroutines are counted in the plural", async ({ app }) => {
  await app.open(
    app.write("goroutines.txt", "goroutine profile: total 4\n4 @ 0x20\n#\t0x1f\tmain.wait+0x1f\t/a.go:3\n"),
  );
  await expect(app.headline).toContainText("4 goroutines");
});

test("nobody is asked for a file that is built into Node.js", async ({ app, page }) => {
  await app.open(fixture("cpuprofile/sample.cpuprofile"));
  await press(page, "3");
  await page.getByRole("searchbox").fill("node:internal/modules/cjs/loader");
  await expect(page.getByText(/\d+ match/)).toBeVisible();
  await press(page, "Enter");
  await expect(inspector(page)).toContainText("built into Node.js");
  await expect(inspector(page)).not.toContainText("Drop");
});
