// Bytes that the page carries as text. Its policy forbids fetching even a data: URL.

/** A multiple of 4, so that each piece decodes alone. */
const PIECE = 1 << 18;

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

export function inflate(base64: string, init?: ResponseInit): Response {
  return new Response(decode(base64).pipeThrough(new DecompressionStream("gzip")), init);
}

/** The file that `import text from "./file?gzip"` stands for. */
export function unpack(base64: string): Promise<Blob> {
  return inflate(base64).blob();
}
