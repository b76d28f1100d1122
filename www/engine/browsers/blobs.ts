// In a page from disk, WebKit's workers cannot read blobs. The page then loads each file whole.
//
// Engine: WebKit, as tried in WebKitGTK 2.50.
// Gain: files can be opened at all in such a page.

import type { Bytes } from "../../generated/profscope.js";

let workersReadBlobs = Promise.resolve(true);

/** Keeps a worker's answer to whether it can read blobs. Files wait for that answer. */
export function noteWhetherWorkersReadBlobs(answer: Promise<boolean>): void {
  workersReadBlobs = answer;
}

/** Gives `blob` itself, or its bytes in an array where workers cannot read blobs. */
export async function readableByWorkers(blob: Blob): Promise<Bytes> {
  if (await workersReadBlobs) return blob;
  // A blob that cannot be loaded stays, and its reader words the failure.
  const buffer = await blob.arrayBuffer().catch(() => undefined);
  return buffer ? { size: buffer.byteLength, array: new Uint8Array(buffer) } : blob;
}
