// Bytes that the page carries as text. Its policy forbids fetching even a data: URL.

/** The size of a piece is a multiple of 4, so that each piece decodes alone. */
const PIECE = 1 << 18;

/** Decodes base64 as a stream, a piece at a time. */
export function decode(base64: string): ReadableStream<Uint8Array<ArrayBuffer>> {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      if (start >= base64.length) return controller.close();
      const text = atob(base64.slice(start, start + PIECE));
      const bytes = new Uint8Array(text.length);
      for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
      start += PIECE;
      controller.enqueue(bytes);
    },
  });
}

/** Decodes base64 and decompresses the gzip inside it, as the body of a response. */
export function inflate(base64: string, init?: ResponseInit): Response {
  return new Response(decode(base64).pipeThrough(new DecompressionStream("gzip")), init);
}

/** The file that `import text from "./file?gzip"` stands for. */
export function unpack(base64: string): Promise<Blob> {
  return inflate(base64).blob();
}
