// What the user can do to the shelf: add to it, edit it and clear it.

import { computed, signal } from "@preact/signals";
import type { BuildPair, Edit, Restored, Shelf, Side } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { entryOf, forgetFiles } from "./fetching.ts";
import { type Given, gather, type Input } from "./input.ts";
import { completeRuns, Load, type LoadOptions } from "./load.ts";
import { shelve } from "./reading.ts";
import { buildsIn } from "./series/folders.ts";
import { withdrawOffer } from "./series/offer.ts";
import { addToEveryBuild, type Build, onShelf, series, setSeries } from "./series/open.ts";
import * as status from "./status.ts";
import { Task } from "./status.ts";

/** The choice that the user has when a saved file is opened over open runs. */
export interface Question {
  path: string;
  /** Closes all that is open, and opens the drop that held the saved file. */
  replace(): void;
  /** Adds its runs, and keeps the filters, the rules and the view. */
  add(): void;
}

const asked = signal<Question>();
/** The latest question, set anew for each saved file. To leave it unanswered is to cancel. */
export const question = computed(() => asked.value);

let isExampleOpen = false;
let hasOwnFiles = false;

analysis.onRestart(() => status.whileBusy(completeRuns));

/** Whether the user has opened anything since the shelf was last cleared. */
export function wasGivenFiles(): boolean {
  return hasOwnFiles;
}

/** Starts to load `input` onto `side`. The user's own files replace an open example. */
export function add(input: Input, side: Side, options: LoadOptions = {}): void {
  const stop = new AbortController();
  const given = gather(input, stop.signal);
  if (given.named.length + given.folders.length === 0) return;
  const replacesExample = isExampleOpen && !options.isBuiltIn;
  status.whileBusy(async () => {
    // The drop does not wait: its files queue behind the clearing.
    const clearing = replacesExample && clear();
    await Promise.all([clearing, load(given, side, options, stop)]);
  });
}

/** Loads the files of an example, which the user's first file replaces. */
export function addExample(input: Input, side: Side): void {
  isExampleOpen = true;
  add(input, side, { isBuiltIn: true });
}

async function load(given: Given, side: Side, options: LoadOptions, stop: AbortController): Promise<void> {
  hasOwnFiles ||= !options.isBuiltIn;
  const loading = new Load(side, options);
  await loading.run(given, stop);
  if (series.peek() && !options.isBuiltIn) {
    if (loading.runs.length === 0) await shareBinaries(given);
    else onShelf.value &&= { ...onShelf.value, hasOtherRuns: true };
  }
  const [first] = loading.held;
  if (!first || stop.signal.aborted) return;
  const replace = async () => {
    await Promise.all([clear(), load(given, loading.side, options, new AbortController())]);
  };
  const join = async () => {
    const files = loading.held.map((file) => ({ ...file, task: new Task(file.task.path, loading.side) }));
    await shelve(files, true);
    await completeRuns();
  };
  asked.value = {
    path: first.task.path,
    replace: () => status.whileBusy(replace),
    add: () => status.whileBusy(join),
  };
}

/** Gives the binaries of a drop to every build of the series, since a library that one lacks, all do. */
async function shareBinaries({ named, folders }: Given): Promise<void> {
  const shelf = (await analysis.ask("shelf", [{}]).catch(() => undefined)) as Shelf | undefined;
  const paths = new Set(
    [shelf?.baseline, shelf?.candidate].flatMap((side) => side?.binaries ?? []).map(({ path }) => path),
  );
  const entries = [...named, ...(await Promise.all(folders.map((folder) => folder.entries))).flat()];
  addToEveryBuild(entries.filter(({ path }) => paths.has(path)));
  status.changed();
}

/** Reads a failed file again, as `format`. */
export function openAs(id: number, format: string): void {
  const { reopen, side } = status.dismiss(id) ?? {};
  if (!reopen || !side) return;
  const { path, blob } = reopen.file;
  add([{ path, open: async () => (blob instanceof Blob ? blob : new Blob([blob.array])) }], side, { format });
}

/** Opens a file that was passed over, as if the user had named it. */
export function openPassedOver(handle: number, side: Side): void {
  const entry = entryOf(handle);
  if (entry) add([{ ...entry, folder: undefined }], side);
}

/** Applies an edit to the shelf, and then resolves the runs that it affects. */
export function edit(edit: Edit): void {
  status.whileBusy(async () => {
    if (edit === "swap") status.swapTasks();
    await (edit === "clear" ? clear() : analysis.change((service) => service.edit(edit)));
    status.changed();
    status.announce();
    await completeRuns();
  });
}

/** Closes all that is open, and opens `builds` as a series. */
export function openSeries(builds: Build[]): void {
  status.whileBusy(async () => {
    const clearing = clear({ view: { tab: "trend" } });
    hasOwnFiles = true;
    // The options must be the new ones before any build is read.
    status.announce();
    setSeries(builds);
    await clearing;
  });
}

/** Opens each thing in the folder that `input` holds as a build of a series. */
export function addSeries(input: Input): void {
  const { folders } = gather(input, new AbortController().signal);
  void Promise.all(folders.map(({ entries }) => entries)).then((lists) => {
    if (lists.length > 0) openSeries(buildsIn(lists.flat()));
  });
}

/** Puts two builds of the series on the shelf, in place of all that is there. */
export function showBuilds(pair: BuildPair): void {
  const stop = new AbortController();
  const loadSide = (side: Side) => {
    const given = gather(
      series.peek()?.builds.find(({ name }) => name === pair[side])?.entries ?? [],
      stop.signal,
    );
    return new Load(side, { isBuiltIn: true, isOfSeries: true }).run(given, stop);
  };
  status.whileBusy(async () => {
    status.clearTasks();
    forgetFiles();
    const coming = { pair, isReady: false };
    onShelf.value = coming;
    await Promise.all([analysis.clear(), loadSide("baseline"), loadSide("candidate")]);
    status.changed();
    status.announce();
    if (onShelf.peek() === coming) onShelf.value = { pair, isReady: true };
  });
}

function clear(next: Partial<Restored> = {}): Promise<void> {
  isExampleOpen = false;
  hasOwnFiles = false;
  setSeries(undefined);
  withdrawOffer();
  status.clearTasks();
  status.startOver(next);
  forgetFiles();
  return analysis.clear();
}
