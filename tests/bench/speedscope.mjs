// Times speedscope from choosing a file to the end of its last painting.

import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { visit, withTab } from "./browser.mjs";

const PAGE = join(root, "node_modules", "speedscope", "dist", "release", "index.html");
/** It has finished once it has painted nothing for this many frames. */
const QUIET_FRAMES = 10;

/** Runs in the page. speedscope logs the end of its import, and paints bars with WebGL. */
function watch(quietFrames) {
  const since = () => performance.now() - performance.getEntriesByName("chosen")[0].startTime;
  let painter;
  const { drawArrays } = WebGLRenderingContext.prototype;
  WebGLRenderingContext.prototype.drawArrays = function (...parameters) {
    painter = this;
    drawArrays.apply(this, parameters);
  };
  window.timed = new Promise((resolve, reject) => {
    window.alert = (text) => reject(new Error(text));
    console.timeEnd = async (label) => {
      if (label !== "import") return;
      const times = { imported: since() };
      painter = undefined;
      for (let quiet = 0; quiet < quietFrames || !times.drawn; quiet++) {
        await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
        if (!painter) continue;
        // Drawing is queued, and reading a pixel back waits for it.
        painter.readPixels(0, 0, 1, 1, painter.RGBA, painter.UNSIGNED_BYTE, new Uint8Array(4));
        [times.drawn, painter, quiet] = [since(), undefined, 0];
      }
      resolve(times);
    };
  });
}

/** Milliseconds until the file was `imported` and until it was `drawn`. Rejects if the tab crashes. */
export const timeSpeedscope = (path) =>
  withTab(async (page) => {
    await page.addInitScript(watch, QUIET_FRAMES);
    await visit(page, PAGE);
    await page.setInputFiles("input[type=file]", path);
    return page.evaluate(() => window.timed);
  });
