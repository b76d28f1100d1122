// One drop on its way to the shelf. The core's plan says which of its files are opened, and when.

import type { FolderFiles, Origin, Side } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { bytesOf, entryOf, fetchWanted, register } from "./fetching.ts";
import { byPath, type Entry, type Folder, type Given } from "./input.ts";
import { EMPTY_FOLDER, UNREADABLE } from "./messages.ts";
import { BATCH_FILES, type Pending, type Read, shelve, startReading } from "./reading.ts";
import { resolveRuns } from "./resolving.ts";
import { askBeforeReading, offerSeries } from "./series/offer.ts";
import { series } from "./series/open.ts";
import { changed, forgetFailures, Task } from "./status.ts";

/** How the files of one drop are to be treated. */
export interface LoadOptions {
  /** The files are sources and nothing else. */
  sourcesOnly?: boolean;
  /** The format to read the files as, in place of the detected one. */
  format?: string;
  /** The files came with the page. Nobody is asked about them, and leaving the page loses nothing. */
  isBuiltIn?: boolean;
  /** The files are a build of the open series. A saved file among them brings no view, and none is a series. */
  isOfSeries?: boolean;
}

/** A file to open, with its handle if it lies in a folder. */
interface Chosen extends Entry {
  handle?: number;
}

/** A folder's files that are still to be opened. */
interface Planned {
  folder: string;
  first: Chosen[];
  next: Chosen[];
  last: Chosen[];
}

/** When each drop came. A drop's number is its place here, counted from 1. */
const dropTimes: number[] = [];
/** The user's own drops that are still being read. */
const unfinished = new Set<number>();

/** Names the frames of the runs, and fetches the sources and binaries that they need. */
export async function completeRuns(): Promise<void> {
  await resolveRuns();
  await fetchWanted();
}

/** The loading of one drop: it plans the folders, reads the files and shelves them. */
export class Load {
  /** Saved files that would join open runs. They wait for the user's word. */
  readonly held: Read[] = [];
  /** The paths of the runs that it has brought, once it has been read. */
  runs: string[] = [];
  readonly #drop = dropTimes.push(Date.now());
  readonly #opened: Chosen[] = [];
  /** The task of the whole drop has no row, but is cancelled and changes sides with the tasks that have. */
  readonly #whole: Task;

  constructor(
    side: Side,
    private readonly options: LoadOptions,
  ) {
    this.#whole = Task.unseen(side);
  }

  get side(): Side {
    return this.#whole.side;
  }

  /** Loads the drop and completes its runs. `stop` ends the walks through the folders. */
  async run({ named, folders }: Given, stop: AbortController): Promise<void> {
    this.#whole.controller = stop;
    forgetFailures(new Set([...named, ...folders].map(({ path }) => path)), this.side);
    if (!this.options.isBuiltIn) unfinished.add(this.#drop);
    try {
      const planning = Promise.all(folders.map((folder) => this.#plan(folder)));
      await this.#open(named);
      const plans = await planning;
      const mayBeSeries = !this.options.sourcesOnly && !this.options.isOfSeries && folders.length > 0;
      const all = mayBeSeries
        ? [...named, ...(await Promise.all(folders.map((it) => it.entries))).flat()]
        : [];
      const wasAsked = await askBeforeReading(
        all,
        plans.flatMap(({ first, next }) => [...first, ...next]),
        stop.signal,
      );
      await this.#openFolders(plans);
      await this.#lookAgain();
      if (this.#isLive && !this.options.isBuiltIn && (mayBeSeries || series.peek())) {
        this.runs = (await analysis.ask("runsOfDrop", [this.#drop]).catch(() => [])) as string[];
        if (!wasAsked) offerSeries(all, this.runs);
      }
    } finally {
      unfinished.delete(this.#drop);
      this.#whole.finish();
    }
    await completeRuns();
  }

  async #plan({ path: folder, entries }: Folder): Promise<Planned> {
    const listing = new Task(folder, this.side);
    listing.controller = this.#whole.controller;
    listing.enter("listing");
    const files = (await entries).map((entry) => ({ ...entry, handle: register(entry) }));
    const request = this.#folderFiles(folder, files);
    const turns = this.#isLive ? await analysis.change((service) => service.plan(request)) : undefined;
    if (files.length === 0) listing.fail(EMPTY_FOLDER);
    listing.finish();
    changed();
    const chosen = (handles: number[] = []) =>
      handles.flatMap((handle) => {
        const entry = entryOf(handle);
        return entry ? [{ ...entry, handle }] : [];
      });
    return { folder, first: chosen(turns?.first), next: chosen(turns?.next), last: chosen(turns?.last) };
  }

  async #openFolders(plans: Planned[]): Promise<void> {
    await this.#open(...(["first", "next"] as const).map((turn) => plans.flatMap((plan) => plan[turn])));
    const rest = [];
    for (const { folder, last } of plans.filter(({ last }) => last.length > 0 && this.#isLive)) {
      const request = this.#folderFiles(folder, last);
      if (await analysis.change((service) => service.passOverProjectData(request))) changed();
      else rest.push(last);
    }
    // What is there already is worth showing while the rest is looked through.
    if (rest.length > 0) await Promise.all([completeRuns(), this.#open(rest.flat())]);
  }

  async #lookAgain(): Promise<void> {
    const look = this.#isLive ? await analysis.secondLook(this.side, this.#drop) : undefined;
    const paths = new Set(look?.paths);
    await this.#read([this.#opened.filter(({ path }) => paths.has(path))], look?.reason);
  }

  #open(...turns: Chosen[][]): Promise<void> {
    for (const turn of turns) for (const file of turn.sort(byPath)) this.#opened.push(file);
    return this.#read(turns);
  }

  /** Reading starts on some files while the browser is still opening the next. */
  async #read(turns: Chosen[][], secondLook?: string): Promise<void> {
    let shelving = Promise.resolve();
    for (const files of turns) {
      for (let start = 0; start < files.length && this.#isLive; start += 2 * BATCH_FILES) {
        const some = files.slice(start, start + 2 * BATCH_FILES);
        const pending = await Promise.all(some.map((file) => this.#pending(file, secondLook)));
        for (const reading of startReading(pending.flat())) {
          shelving = shelving.then(async () => this.#shelve(await reading));
        }
      }
    }
    await shelving;
  }

  /** Opens `file` for reading. A file that the browser cannot open is reported, and gives nothing. */
  async #pending(file: Chosen, secondLook?: string): Promise<Pending[]> {
    const { path, folder, handle } = file;
    const blob = await bytesOf(file).catch(() => undefined);
    if (!this.#isLive) return [];
    if (blob) {
      const { format, sourcesOnly = false } = this.options;
      const origin: Origin = {
        file: { path, blob },
        format,
        folder,
        sourcesOnly,
        secondLook,
        drop: this.#drop,
        writtenAfter:
          blob instanceof File ? dropTimes.findLastIndex((time) => time < blob.lastModified) + 1 : 0,
        handle,
      };
      return [{ origin, task: new Task(path, this.side, blob.size) }];
    }
    if (folder === undefined) {
      new Task(path, this.side).fail(UNREADABLE);
    } else {
      const request = this.#folderFiles(folder, [file]);
      await analysis.change((service) => service.passOverUnreadable(request, UNREADABLE.what));
      changed();
    }
    return [];
  }

  async #shelve(files: Read[]): Promise<void> {
    const mayAsk = !this.options.isBuiltIn && files.some((file) => file.hasSaved);
    const followsAnother = [...unfinished].some((drop) => drop < this.#drop);
    const asks = mayAsk && (followsAnother || (await analysis.hasRunsBefore(this.#drop)));
    for (const file of files.filter((file) => asks && file.hasSaved && file.task.live)) {
      file.task.finish();
      this.held.push(file);
    }
    await shelve(files, this.options.isOfSeries);
  }

  get #isLive(): boolean {
    return !this.#whole.controller.signal.aborted;
  }

  #folderFiles(folder: string, files: Chosen[]): FolderFiles {
    return {
      side: this.side,
      drop: this.#drop,
      folder,
      sourcesOnly: this.options.sourcesOnly ?? false,
      paths: files.map(({ path }) => path),
      handles: files.map(({ handle }) => handle ?? 0),
    };
  }
}
