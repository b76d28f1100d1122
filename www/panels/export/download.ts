import { engine } from "../../engine/index.ts";

/** The browser may still be reading the blob when the click returns. */
const KEEP_MS = 60_000;

export function download(blob: Blob, fileName: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}

export function savePage(): void {
  download(engine.savePage(), "profscope.html");
}
