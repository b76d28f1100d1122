// The script of every worker. A reader is asked to read and resolve; the analysis worker for the rest.

import { expose, transfer } from "comlink";
import type { Bytes, Delivery, Edit, Job, Origin, Packed } from "../generated/profscope.js";
import { initSync, Reader, Resolver, readPart, readsBlobs, Workspace } from "../generated/profscope.js";
import { rehearse } from "./rehearsal.ts";
import { buffersOf } from "./transfers.ts";

type Change = "add" | "edit" | "jobs" | "finish" | "abandon" | "free";
export type QueryName = Exclude<Extract<keyof Workspace, string>, Change>;

/** The file at `index` of a batch is being read, and `bytes` more of it have been. */
export interface Progress {
  index: number;
  bytes: number;
}

let workspace: Workspace;
let resolver: { generation: number; binaries: Resolver } | undefined;

const service = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    workspace = new Workspace();
  },

  rehearse,
  readsBlobs,

  /** Files up to `sizes.whole` are fetched together, and `sizes.room` is for copies. */
  async read(origins: Origin[], sizes: { whole: number; room: number }) {
    const contents = origins.map(({ file: { blob } }) =>
      blob.size <= sizes.whole ? bytesOf(blob) : undefined,
    );
    const reader = new Reader(sizes.room);
    const parcels: Packed[][] = [];
    for (const [index, origin] of origins.entries()) {
      const report = reporter(index);
      report(0);
      parcels.push(reader.read(origin, await contents[index], report));
    }
    return transfer({ parcels, copies: reader.copies() }, buffersOf(parcels));
  },

  readPart(origin: Origin, index: number, count: number): Packed | undefined {
    const part = readPart(origin, index, count, reporter(0));
    return part && transfer(part, [part.buffer]);
  },

  resolve(job: Job, generation: number): Packed {
    if (resolver?.generation !== generation) {
      resolver?.binaries.free();
      resolver = { generation, binaries: new Resolver() };
    }
    const resolved = resolver.binaries.run(job);
    return transfer(resolved, [resolved.buffer]);
  },

  /** The parcels go back to the page, for its journal. */
  add(deliveries: Delivery[]) {
    const receipts = deliveries.map((delivery) => workspace.add(delivery));
    const parcels = deliveries.map((delivery) => delivery.parcels);
    return transfer({ receipts, parcels }, buffersOf(parcels));
  },

  edit: (edit: Edit) => workspace.edit(edit),

  jobs(): Job[] {
    const jobs = workspace.jobs();
    return transfer(
      jobs,
      jobs.map(({ raw }) => raw.buffer),
    );
  },

  finish: (ticket: Packed, outcome: Packed) => workspace.finish(ticket, outcome),
  abandon: (ticket: Packed, why: string) => workspace.abandon(ticket, why),
  ask: (name: QueryName, parameters: unknown[]): unknown =>
    Reflect.apply(workspace[name], workspace, parameters),
};

/** Not through Comlink: Firefox holds back what is sent on a new port until the worker is idle. */
function reporter(index: number): (bytes: number) => void {
  return (bytes) => postMessage({ progress: { index, bytes } satisfies Progress });
}

/** Nothing if the browser refuses: the core then tries the blob itself, and words the failure. */
async function bytesOf(blob: Bytes): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if (!(blob instanceof Blob)) return blob.array;
  const buffer = await blob.arrayBuffer().catch(() => undefined);
  return buffer?.byteLength === blob.size ? new Uint8Array(buffer) : undefined;
}

export type Service = typeof service;
expose(service);
