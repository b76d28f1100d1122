// A tree of 30,000 files that holds a profile's binaries and sources.

import { serve } from "../../../scripts/serve.mjs";
import { pageFile } from "../../../scripts/settings.mjs";
import { choose, totalOnPage, untilDrawn, withProfscope } from "../browser.mjs";
import { tree } from "../generate/tree.mjs";
import { printed, profscope, timed } from "../process.mjs";
import { checkTotal, medians, row, seconds, table } from "../report.mjs";

/** `paths` are a profile and a folder of the user's own, to time in place of the generated ones. */
export async function folder(paths) {
  const isOwn = paths.length === 2;
  const { profile, path } = isOwn ? { profile: paths[0], path: paths[1] } : tree();
  const top = (...files) => timed([profscope, "top", "--json", "--no-search", ...files]);
  const server = await serve(pageFile);
  const total = await withProfscope((page) => choose(page, profile).then(() => totalOnPage(page)));

  table("the tree is", "after the profile", "with the profile inside", "only listing");
  for (const [title, url, give] of [
    ["chosen with Open folder", undefined, (page) => choose(page, path, "Open folder")],
    ["dragged onto a hosted page", server.url, (page) => untilDrawn(page, "dropped", () => drag(page, path))],
    [
      "dragged onto a page from disk",
      undefined,
      (page) => untilDrawn(page, "dropped", () => drag(page, path)),
    ],
  ]) {
    const onPage = (measure) => () =>
      withProfscope(async (page) => {
        if (url) await page.goto(url).then(() => page.waitForTimeout(1000));
        return { time: await measure(page) };
      });
    const alone = async (page) => {
      const time = await give(page);
      checkTotal(await totalOnPage(page), { path: profile, total });
      return time;
    };
    const nothing = async () => ({});
    const times = await medians(
      onPage((page) => choose(page, profile).then(() => alone(page))),
      isOwn ? nothing : onPage(alone),
      title.startsWith("dragged") ? onPage((page) => listOnly(page, path)) : nothing,
    );
    row(title, ...times.map(({ time }) => (time === undefined ? "" : seconds(time))));
  }
  server.close();

  top(profile);
  const expected = { path: profile, total: JSON.parse(printed()).total };
  const [{ time }] = await medians(() => top(profile, path));
  checkTotal(JSON.parse(printed()).total, expected);
  row("given to `profscope top`", seconds(time), "", "");
}

async function drag(page, path) {
  await page.evaluate(() => addEventListener("drop", () => performance.mark("dropped"), true));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 1000, y: 300, data });
  }
}

/** The floor: the time that the browser takes to tell the names of the files, in the way that the page asks. */
async function listOnly(page, path) {
  await page.evaluate(() => {
    async function walkHandle(folder) {
      const below = [];
      for await (const child of folder.values())
        if (child.kind === "directory") below.push(walkHandle(child));
      await Promise.all(below);
    }
    async function walkEntry(folder, reader = folder.createReader()) {
      const entries = await new Promise((resolve) => reader.readEntries(resolve));
      const below = entries.filter((entry) => entry.isDirectory).map((entry) => walkEntry(entry));
      await Promise.all([...below, entries.length > 0 && walkEntry(folder, reader)]);
    }
    window.listed = new Promise((resolve) => {
      const list = async (event) => {
        event.preventDefault();
        event.stopImmediatePropagation();
        const start = performance.now();
        const [item] = event.dataTransfer.items;
        const isFromDisk = location.protocol === "file:";
        await (isFromDisk
          ? item.getAsFileSystemHandle().then(walkHandle)
          : walkEntry(item.webkitGetAsEntry()));
        resolve(performance.now() - start);
      };
      addEventListener("drop", list, true);
    });
  });
  await drag(page, path);
  return page.evaluate(() => window.listed);
}
