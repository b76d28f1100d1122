// Keeps the files of dropped folders unopened, and copies those that the runs turn out to need.

import type { Bytes } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { readableByWorkers } from "./browsers/blobs.ts";
import type { Entry } from "./input.ts";
import { withReader } from "./pool.ts";
import { changed } from "./status.ts";

/**
 * A file that changes on disk can no longer be read, and rebuilding the program is what users do
 * next. So binaries and sources are copied, up to these sizes; browsers cap the memory for blobs.
 */
const COPY_BYTES = 400 << 20;
const ALL_COPIES_BYTES = 1000 << 20;
let copiedBytes = 0;

/** The unopened files by handle, which is the core's name for a file that it has no bytes of. */
const entries = new Map<number, Entry>();
let nextHandle = 0;
/** Fetches queue behind this one, or drops that end together would copy the same files. */
let fetching: Promise<void> = Promise.resolve();

/** Keeps an unopened file, and returns the handle by which the core can ask for it. */
export function register(entry: Entry): number {
  entries.set(nextHandle, entry);
  return nextHandle++;
}

/** Finds the file that was registered under `handle`. */
export function entryOf(handle: number): Entry | undefined {
  return entries.get(handle);
}

/** Forgets every registered file, and frees all the room for copies. */
export function forgetFiles(): void {
  entries.clear();
  copiedBytes = 0;
}

/** How many bytes may still be copied at one time. */
export function roomForCopies(): number {
  return Math.max(0, Math.min(COPY_BYTES, ALL_COPIES_BYTES - copiedBytes));
}

/** Counts `bytes` of new copies against the room for them. */
export function noteCopies(bytes: number): void {
  copiedBytes += bytes;
}

/** Opens `entry`, and gives its bytes in a form that workers can read. */
export async function bytesOf(entry: Entry): Promise<Bytes> {
  return readableByWorkers(await entry.open());
}

/** Opens and copies the files that the runs need, and hands them to the workspace. */
export function fetchWanted(): Promise<void> {
  fetching = fetching.then(fetchNow, fetchNow);
  return fetching;
}

async function fetchNow(): Promise<void> {
  const handles = [...((await analysis.wantedFiles()) ?? [])];
  if (handles.length === 0) return;
  const open = async (handle: number) => {
    const entry = entryOf(handle);
    return entry && bytesOf(entry).catch(() => undefined);
  };
  const files = await Promise.all(handles.map(open));
  const { copies, bytes } = await withReader(new AbortController().signal, (thread) =>
    thread.call((service) => service.copy(files, roomForCopies())),
  ).catch(() => ({ copies: files, bytes: 0 }));
  noteCopies(bytes);
  await analysis.change((service) => service.supply(handles, copies));
  changed();
}
