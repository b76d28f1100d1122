// A profile, and then a tree of 30,000 files that holds its binaries and sources.

import { serve } from "../../../scripts/serve.mjs";
import { pageFile } from "../../../scripts/settings.mjs";
import { choose, longestTask, totalOnPage, untilDrawn, withProfscope } from "../browser.mjs";
import { tree } from "../generate/tree.mjs";
import { profscope, timed } from "../process.mjs";
import { checkTotal, medians, row, seconds, table } from "../report.mjs";

/** `paths` are a profile and a folder of the user's own, to time in place of the generated ones. */
export async function folder(paths) {
  const { profile, path } = paths.length === 2 ? { profile: paths[0], path: paths[1] } : tree();
  const server = await serve(pageFile);
  table("the tree", "time", "longest task");
  for (const [title, url, give] of [
    ["chosen with Open folder", undefined, (page) => choose(page, path, "Open folder")],
    ["dragged onto a hosted page", server.url, (page) => drag(page, path)],
    ["dragged onto a page from disk", undefined, (page) => drag(page, path)],
  ]) {
    let longest;
    const [{ time }] = await medians(() =>
      withProfscope(async (page) => {
        if (url) await page.goto(url).then(() => page.waitForTimeout(1000));
        await choose(page, profile);
        const total = await totalOnPage(page);
        const time = await give(page);
        checkTotal(await totalOnPage(page), { path: profile, total });
        longest = await longestTask(page);
        return { time };
      }),
    );
    row(title, seconds(time), longest);
  }
  server.close();
  const [{ time }] = await medians(() => timed([profscope, "annotate", "--no-search", profile, path]));
  row("given to `profscope annotate`", seconds(time), "");
}

async function drag(page, path) {
  await page.evaluate(() => addEventListener("drop", () => performance.mark("dropped"), true));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  return untilDrawn(page, "dropped", async () => {
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 1000, y: 300, data });
    }
  });
}
