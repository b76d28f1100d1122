import { engine } from "../../engine/index.ts";

/** A download's URL is kept this long, since the browser may still be reading when the click returns. */
const KEEP_MS = 60_000;

/** Has the browser save `blob` as a file. */
export function download(blob: Blob, fileName: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}

/** Downloads this page with no files inside. */
export function savePage(): void {
  download(engine.savePage(), "profscope.html");
}
