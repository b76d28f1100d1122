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

/** By handle, which is the core's name for a file that it has no bytes of. */
const entries = new Map<number, Entry>();
let nextHandle = 0;
/** Drops that end together would otherwise copy the same files. */
let fetching: Promise<void> = Promise.resolve();

export function register(entry: Entry): number {
  entries.set(nextHandle, entry);
  return nextHandle++;
}

export function entryOf(handle: number): Entry | undefined {
  return entries.get(handle);
}

export function forgetFiles(): void {
  entries.clear();
  copiedBytes = 0;
}

/** How many bytes may still be copied at one time. */
export function roomForCopies(): number {
  return Math.max(0, Math.min(COPY_BYTES, ALL_COPIES_BYTES - copiedBytes));
}

export function noteCopies(bytes: number): void {
  copiedBytes += bytes;
}

/** The bytes of `entry`, in a form that workers can read. */
export async function bytesOf(entry: Entry): Promise<Bytes> {
  return readableByWorkers(await entry.open());
}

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
