// A profile from macOS or Windows, dropped with the files that name it.

import { expect, fixture, test } from "../support/test.ts";
import { cursorOf, rowsOf, selectedName } from "./screen.ts";

const shapes = (path: string) => fixture(`symbols/shapes/${path}`);

const PLATFORMS = [
  { folder: "macos", binary: "universal/shapes", debug: "shapes.dSYM" },
  { folder: "windows", binary: "windows/shapes.exe", debug: "shapes.pdb" },
];

for (const { folder, binary, debug } of PLATFORMS) {
  test(`samply on ${folder}: ${debug} gives the hot line, and the binary its code`, async ({ app, page }) => {
    await app.drop([`${folder}/samply.json`, `other/${debug}`].map(shapes));
    await expect(app.shelf).toContainText(/is another build.* [0-9a-f]{32,}, .* [0-9a-f]{32,}\./);

    await app.drop([`${folder}/${debug}`, "shapes.cc", "vec.h"].map(shapes));
    await app.showTab("Functions");
    await rowsOf(page, "Functions")
      .filter({ hasText: /dot.*inlined/ })
      .click();
    await expect(selectedName(page)).toContainText("dot");
    await expect(cursorOf(page, "Source")).toContainText("return x * o.x + y * o.y;");

    await app.inspector.getByRole("button", { name: "Assembly" }).click();
    await expect(app.inspector).toContainText("does not hold the function's code");
    await app.drop([shapes(binary)]);
    await expect(cursorOf(page, "Assembly")).toContainText("mul w13, w13, w13");
  });
}
