// Bytes that the page carries as text. Its policy forbids fetching even a data: URL.

import { fromBase116, GROUP } from "./base116.mjs";

type Bytes = Uint8Array<ArrayBuffer>;

/** A piece holds whole groups of either encoding, so that it decodes alone. */
const PIECE = GROUP << 15;

function fromBase64(base64: string): Bytes {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Decodes `text` as a stream, a piece at a time. */
export function decode(text: string, decodePiece = fromBase64): ReadableStream<Bytes> {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      if (start >= text.length) return controller.close();
      controller.enqueue(decodePiece(text.slice(start, start + PIECE)));
      start += PIECE;
    },
  });
}

function inflate(packed: ReadableStream<Bytes>, init?: ResponseInit): Response {
  return new Response(packed.pipeThrough(new DecompressionStream("gzip")), init);
}

/** What the build put into the element `id`, as the body of a response. */
export function carried(id: string, init?: ResponseInit): Response {
  return inflate(decode(document.getElementById(id)?.textContent ?? "", fromBase116), init);
}

/** The file that `import text from "./file?gzip"` stands for. */
export function unpack(base64: string): Promise<Blob> {
  return inflate(decode(base64)).blob();
}
