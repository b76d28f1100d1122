// The script of every worker. A reader is asked to read and resolve, the worker of a series for its trend, and the
// analysis worker for the rest.

import { expose, transfer } from "comlink";
import type {
  AnalysisOptions,
  Batch,
  Bytes,
  Contents,
  Edit,
  ExportQuery,
  FolderFiles,
  Job,
  Origin,
  Packed,
  ReadResult,
  Side,
  TrendQuery,
} from "../generated/profscope.js";
import {
  initSync,
  Reader,
  Resolver,
  readLarge,
  readPart,
  readsBlobs,
  Series,
  Workspace,
} from "../generated/profscope.js";
import { progressReporter } from "./browsers/progress.ts";
import { streaming } from "./browsers/streaming.ts";
import { warmUpStep } from "./browsers/warm-up.ts";
import { buffersOf } from "./transfers.ts";

type Loading = "plan" | "passOverProjectData" | "passOverUnreadable" | "add" | "admit" | "supply";
type OfOneBuild = "open" | "settle" | "packBuild" | "saveBuild";
type Change = Loading | OfOneBuild | "edit" | "jobs" | "finish" | "abandon" | "free";
/** The name of a method of the workspace that changes nothing. */
export type QueryName = Exclude<Extract<keyof Workspace, string>, Change>;

/** How a batch is to be read. */
interface Sizes {
  /** Files up to this size are fetched whole, and all at once. */
  whole: number;
  /** The bytes that copies may take. */
  room: number;
}

const SMALL_COPY_BYTES = 1 << 20;

let workspace: Workspace;
let series: Series;
let resolver: { generation: number; binaries: Resolver } | undefined;

const service = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    workspace = new Workspace();
  },

  warmUpStep,
  readsBlobs,

  async read(origins: Origin[], sizes: Sizes): Promise<Batch> {
    const large = origins.length === 1 && origins.find(({ file }) => file.blob.size > sizes.whole);
    const streamed =
      large && streaming(large.file.blob, (read) => readLarge(large, sizes.room, progressReporter(0), read));
    const batch = (await streamed) || (await readEach(origins, sizes));
    return transfer(batch, buffersOf(batch.contents.map(({ packed }) => packed)));
  },

  /** Copies files for as long as there is `room`, and gives the rest back as they are. */
  async copy(files: (Bytes | undefined)[], room: number) {
    let bytes = 0;
    const copy = async (file: Bytes | undefined): Promise<Bytes | undefined> => {
      if (!(file instanceof Blob) || bytes + file.size > room) return file;
      bytes += file.size;
      const array = await bytesOf(file);
      // A small array is quicker to pass around than a blob, and a large one would be copied each time.
      return array && (array.length > SMALL_COPY_BYTES ? new Blob([array]) : { size: array.length, array });
    };
    return { copies: await Promise.all(files.map(copy)), bytes };
  },

  async readPart(origin: Origin, index: number, count: number): Promise<Packed | undefined> {
    const report = progressReporter(0);
    const part = await streaming(origin.file.blob, (read) => readPart(origin, index, count, report, read));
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

  /** Adds read files to the workspace, and gives their packed bytes back to the page for its journal. */
  add(deliveries: ReadResult[]) {
    const receipts = deliveries.map((delivery) => workspace.add(delivery));
    workspace.admit();
    const packed = deliveries.map((delivery) => delivery.packed);
    return transfer({ receipts, packed }, buffersOf(packed));
  },

  plan: (files: FolderFiles) => workspace.plan(files),
  passOverProjectData: (files: FolderFiles) => workspace.passOverProjectData(files),
  passOverUnreadable: (files: FolderFiles, what: string) => workspace.passOverUnreadable(files, what),
  hasRunsBefore: (drop: number) => workspace.hasRunsBefore(drop),
  secondLook: (side: Side, drop: number) => workspace.secondLook(side, drop),
  wantedFiles: () => workspace.wantedFiles(),

  supply(handles: number[], files: (Bytes | undefined)[]): void {
    for (const [index, handle] of handles.entries()) workspace.supply(handle, files[index]);
  },

  /** Empties the workspace of a reader, which holds one build of a series at a time. */
  closeBuild(): void {
    workspace.free();
    workspace = new Workspace();
  },

  /** Reads files of a build straight into this worker's workspace. */
  openInBuild(origins: Origin[], keepsTimes: boolean): void {
    for (const origin of origins) workspace.open(origin, keepsTimes);
    workspace.admit();
  },

  settleBuild: () => workspace.settle(),
  saveBuild: (query: ExportQuery) => workspace.saveBuild(query),

  packBuild(options: AnalysisOptions, name: string) {
    const build = workspace.packBuild(options, name);
    return transfer(build, [build.packed.buffer]);
  },

  startSeries(options: AnalysisOptions): void {
    series = new Series(options);
  },

  addToSeries: (name: string, build: Packed) => series.add(name, build),
  trend: (query: TrendQuery) => series.trend(query),
  trendAsMarkdown: (query: TrendQuery) => series.markdown(query),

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

async function readEach(origins: Origin[], sizes: Sizes): Promise<Batch> {
  const fetched = origins.map(({ file: { blob } }) => (blob.size <= sizes.whole ? bytesOf(blob) : undefined));
  const reader = new Reader(sizes.room);
  const contents: Contents[] = [];
  for (const [index, origin] of origins.entries()) {
    const report = progressReporter(index);
    report(0);
    contents.push(reader.read(origin, await fetched[index], report));
  }
  return { contents, copies: reader.copies() };
}

/** Loads `blob`, or gives nothing if the browser refuses: the core then tries, and words the failure. */
async function bytesOf(blob: Bytes): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if (!(blob instanceof Blob)) return blob.array;
  const buffer = await blob.arrayBuffer().catch(() => undefined);
  return buffer?.byteLength === blob.size ? new Uint8Array(buffer) : undefined;
}

/** The calls that a worker answers. */
export type Service = typeof service;
expose(service);
