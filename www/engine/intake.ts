// The way of a drop: listed, read side by side, put on the shelf in order, resolved.

import type { Bytes, Edit, Failure, Origin, Packed, Side } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { type Input, list } from "./input.ts";
import { messageOf, UNREADABLE } from "./messages.ts";
import { POOL_SIZE, withReader } from "./pool.ts";
import { resolveRuns } from "./resolving.ts";
import * as status from "./status.ts";
import { SMALL_FILE_BYTES, Task } from "./status.ts";

interface Pending {
  task: Task;
  origin: Origin;
}

interface Read extends Pending {
  parcels: Packed[];
  parted: boolean;
  copies: Bytes;
}

const BATCH_FILES = 128;
const BATCH_BYTES = 8 << 20;
/** Joining a smaller part to the rest of its file takes longer than reading it saves. */
const SMALLEST_PART = 16 << 20;

/**
 * A file that changes on disk can no longer be read, and rebuilding the program is what users do
 * next. So binaries and sources are copied, up to these sizes; browsers cap the memory for blobs.
 */
const COPY_BYTES = 400 << 20;
const ALL_COPIES_BYTES = 1000 << 20;
let copiedBytes = 0;

analysis.onRestart(() => status.whileBusy(resolveRuns));

export function add(input: Input, side: Side): void {
  status.whileBusy(async () => {
    const listing = new Task("Listing files", side);
    listing.enter("reading");
    const origins = await list(input, {
      signal: listing.controller.signal,
      unreadable: (path) => new Task(path, listing.side).fail(UNREADABLE),
    }).catch((error) => listing.fail(messageOf(error)));
    if (!origins || !listing.live) return;
    if (!(await analysis.workersReadBlobs))
      for (const { file } of origins) file.blob = await inMemory(file.blob);
    listing.finish();
    await take(origins, listing.side);
  });
}

/** A blob that cannot be loaded stays, and its reader words the failure. */
async function inMemory(blob: Bytes): Promise<Bytes> {
  const buffer = blob instanceof Blob && (await blob.arrayBuffer().catch(() => undefined));
  return buffer ? { size: buffer.byteLength, array: new Uint8Array(buffer) } : blob;
}

/** Reads a failed file again, as `format`. */
export function openAs(id: number, format: string): void {
  const { reopen, side } = status.dismiss(id) ?? {};
  if (reopen && side) status.whileBusy(() => take([{ ...reopen, format, named: true }], side));
}

export function edit(edit: Edit): void {
  status.whileBusy(async () => {
    if (edit === "swap") status.swapTasks();
    if (edit === "clear") {
      status.clearTasks();
      copiedBytes = 0;
    }
    await (edit === "clear" ? analysis.clear() : analysis.edit(edit));
    status.changed();
    status.announce();
    await resolveRuns();
  });
}

async function take(origins: Origin[], side: Side): Promise<void> {
  status.forgetFailures(new Set(origins.map(({ file }) => file.path)), side);
  const pending = origins.map((origin) => ({
    origin,
    task: new Task(origin.file.path, side, origin.file.blob.size),
  }));
  const large = pending.filter(({ task }) => task.size >= SMALLEST_PART).length;
  const readings = batches(pending).map((batch) => {
    const parts = Math.floor(Math.min(POOL_SIZE / large, (batch[0]?.task.size ?? 0) / SMALLEST_PART));
    return batch[0] && parts > 1 ? readInParts(batch[0], parts) : read(batch);
  });
  for (const reading of readings) await shelve(await reading);
  await resolveRuns();
}

/** Never rejects. What cannot be read in parts, for whatever reason, is read whole. */
async function readInParts(file: Pending, count: number): Promise<Read[]> {
  const { task, origin } = file;
  const readPart = (index: number) =>
    withReader(task.controller.signal, (thread) => {
      thread.onProgress = ({ bytes }) => task.advance(bytes);
      return thread.call((service) => service.readPart(origin, index, count));
    }).catch(() => undefined);
  const parts = await Promise.all(Array.from({ length: count }, (_, index) => readPart(index)));
  const parcels = parts.filter((part) => part !== undefined);
  if (parcels.length < count) return read([file]);
  task.enter("waiting");
  return [{ ...file, parcels, parted: true, copies: new Blob() }];
}

/** Neighbouring small files go together, but not so many that a worker is left without work. */
function batches(pending: Pending[]): Pending[][] {
  const most = Math.min(BATCH_FILES, Math.ceil(pending.length / POOL_SIZE));
  const all: Pending[][] = [];
  let room = 0;
  for (const file of pending) {
    const bytes = file.task.size > SMALL_FILE_BYTES ? Number.POSITIVE_INFINITY : file.task.size;
    if (bytes >= room || all.at(-1)?.length === most) {
      all.push([]);
      room = BATCH_BYTES;
    }
    all.at(-1)?.push(file);
    room -= bytes;
  }
  return all;
}

/** Never rejects. If a batch is lost, its files are read one by one, so that only one is blamed. */
async function read(files: Pending[]): Promise<Read[]> {
  const batch = files.filter(({ task }) => task.live);
  if (batch.length === 0) return [];
  const controller = new AbortController();
  for (const { task } of batch) Object.assign(task, { controller, bytesRead: 0 });
  try {
    const { parcels, copies } = await withReader(controller.signal, (thread) => {
      batch[0]?.task.enter("reading");
      thread.onProgress = ({ index, bytes }) => {
        batch[index - 1]?.task.enter("waiting");
        batch[index]?.task.advance(bytes);
      };
      const room = Math.max(0, Math.min(COPY_BYTES, ALL_COPIES_BYTES - copiedBytes));
      const origins = batch.map(({ origin }) => origin);
      return thread.call((service) => service.read(origins, { whole: SMALL_FILE_BYTES, room }));
    });
    copiedBytes += copies.size;
    for (const { task } of batch) task.enter("waiting");
    return batch.map((file, index) => ({ ...file, parcels: parcels[index] ?? [], parted: false, copies }));
  } catch (error) {
    if (batch.length > 1) return (await Promise.all(batch.map((file) => read([file])))).flat();
    batch[0]?.task.fail(messageOf(error));
    return [];
  }
}

async function shelve(files: Read[]): Promise<void> {
  const batch = files.filter(({ task }) => task.live);
  if (batch.length === 0) return;
  try {
    const receipts = await analysis.add(batch.map(({ task, ...read }) => ({ side: task.side, ...read })));
    for (const [index, file] of batch.entries()) {
      const { failures = [], restored, unjoined } = receipts[index] ?? {};
      if (unjoined) await shelve(await read([file]));
      else conclude(file, failures);
      status.changed(restored);
    }
  } catch (error) {
    if (batch.length === 1) batch[0]?.task.fail(messageOf(error));
    else for (const file of batch) await shelve(await read([file]));
  }
}

/** A member of an archive that fails gets a row of its own. */
function conclude({ task, origin }: Pending, failures: Failure[]): void {
  for (const { path, problem } of failures) {
    const misjudged = problem.kind === "unknown" || problem.kind === "invalid";
    if (path === task.path) task.fail(problem, misjudged ? origin : undefined);
    else new Task(path, task.side).fail(problem);
  }
  task.finish();
}
