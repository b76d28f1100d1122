// What the user can do to the shelf: add to it, edit it and clear it.

import { computed, signal } from "@preact/signals";
import type { Edit, Side } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { entryOf, forgetFiles } from "./fetching.ts";
import { type Given, gather, type Input } from "./input.ts";
import { completeRuns, Load, type LoadOptions } from "./load.ts";
import { shelve } from "./reading.ts";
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

function clear(): Promise<void> {
  isExampleOpen = false;
  hasOwnFiles = false;
  status.clearTasks();
  status.startOver();
  forgetFiles();
  return analysis.clear();
}
