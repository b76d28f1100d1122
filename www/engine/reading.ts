// Reads files side by side, and puts them on the shelf in their order.

import type { Bytes, Contents, Failure, Origin, ReadResult } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { noteCopies, roomForCopies } from "./fetching.ts";
import { messageOf } from "./messages.ts";
import { POOL_SIZE, withReader } from "./pool.ts";
import { openSavedSeries } from "./series/open.ts";
import * as status from "./status.ts";
import { SMALL_FILE_BYTES, Task } from "./status.ts";

/** A file that has been opened and waits to be read. */
export interface Pending {
  task: Task;
  origin: Origin;
}

/** A file that has been read and waits to be shelved. */
export interface Read extends Pending, Contents {
  /** Whether `packed` holds the parts of one profile. */
  parted: boolean;
  copies: Bytes;
}

/** The most files that one reader is given at a time. */
export const BATCH_FILES = 128;
const BATCH_BYTES = 8 << 20;
/** Joining a smaller part to the rest of its file takes longer than reading it saves. */
const SMALLEST_PART = 16 << 20;

/** Starts to read all of `files`. None of the promises rejects. */
export function startReading(files: Pending[]): Promise<Read[]>[] {
  const large = files.filter(({ task }) => task.size >= SMALLEST_PART).length;
  return batches(files).map((batch) => {
    const parts = Math.floor(Math.min(POOL_SIZE / large, (batch[0]?.task.size ?? 0) / SMALLEST_PART));
    return batch[0] && parts > 1 ? readInParts(batch[0], parts) : read(batch);
  });
}

/** Reads `file` in `count` parts, or whole if that fails for whatever reason. This never rejects. */
async function readInParts(file: Pending, count: number): Promise<Read[]> {
  const { task, origin } = file;
  const readPart = (index: number) =>
    withReader(task.controller.signal, (thread) => {
      thread.onProgress = ({ bytes }) => task.advance(bytes);
      return thread.call((service) => service.readPart(origin, index, count));
    }).catch(() => undefined);
  const parts = await Promise.all(Array.from({ length: count }, (_, index) => readPart(index)));
  const packed = parts.filter((part) => part !== undefined);
  if (packed.length < count) return read([file]);
  task.enter("waiting");
  return [{ ...file, packed, hasSaved: false, needsOrigin: true, parted: true, copies: new Blob() }];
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

/** Reads a batch, and never rejects. A lost batch is read again file by file, so that only one is blamed. */
async function read(files: Pending[]): Promise<Read[]> {
  const batch = files.filter(({ task }) => task.live);
  if (batch.length === 0) return [];
  const controller = new AbortController();
  for (const { task } of batch) {
    task.controller = controller;
    task.bytesRead = 0;
  }
  try {
    const { contents, copies } = await withReader(controller.signal, (thread) => {
      batch[0]?.task.enter("reading");
      thread.onProgress = ({ index, bytes }) => {
        batch[index - 1]?.task.enter("waiting");
        batch[index]?.task.advance(bytes);
      };
      const origins = batch.map(({ origin }) => origin);
      return thread.call((service) =>
        service.read(origins, { whole: SMALL_FILE_BYTES, room: roomForCopies() }),
      );
    });
    noteCopies(copies.size);
    for (const { task } of batch) task.enter("waiting");
    return batch.flatMap((file, index) => {
      const found = contents[index];
      return found ? [{ ...file, ...found, parted: false, copies }] : [];
    });
  } catch (error) {
    if (batch.length > 1) return (await Promise.all(batch.map((file) => read([file])))).flat();
    batch[0]?.task.fail(messageOf(error));
    return [];
  }
}

/** Puts read files on the shelf. A saved file brings its view and filters along, unless `keepsView`. */
export async function shelve(files: Read[], keepsView = false): Promise<void> {
  const batch = files.filter(({ task }) => task.live);
  if (batch.length === 0) return;
  try {
    const receipts = await analysis.add(batch.map(deliveryOf));
    for (const [index, file] of batch.entries()) {
      const { failures = [], restored, builds = [], unjoined } = receipts[index] ?? {};
      if (unjoined) await shelve(await read([file]));
      else conclude(file, failures);
      if (builds.length > 0 && !keepsView) openSavedSeries(builds, restored?.view.builds);
      status.changed(keepsView ? undefined : restored);
    }
  } catch (error) {
    if (batch.length === 1) batch[0]?.task.fail(messageOf(error));
    else for (const file of batch) await shelve(await read([file]), keepsView);
  }
}

const NO_BYTES: Bytes = { size: 0, array: new Uint8Array() };

function deliveryOf({ task, origin, needsOrigin, packed, parted, copies }: Read): ReadResult {
  const file = needsOrigin ? origin.file : { path: origin.file.path, blob: NO_BYTES };
  return { side: task.side, origin: { ...origin, file }, packed, parted, copies };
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
