// The series that is open: its builds, their order, and which two of them are on the shelf.

import { batch, computed, signal } from "@preact/signals";
import type { BuildPair, NamedBlob } from "../../generated/profscope.js";
import type { Entry } from "../input.ts";

/** One build of a series. Its files stay unopened, and are read again whenever they are needed. */
export interface Build {
  name: string;
  entries: Entry[];
}

interface OpenSeries {
  /** It is the same for as long as the series is open. */
  id: symbol;
  builds: Build[];
  /** The names of the builds that count, the oldest first. */
  order: string[];
}

const opened = signal<OpenSeries>();

/** The open series. Its `builds` are a new list only when their files change. */
export const series = computed(() => opened.value);
/** The two builds on the shelf, whether they have been read, and whether the user has added runs to them. */
export const onShelf = signal<{ pair: BuildPair; isReady: boolean; hasOtherRuns?: boolean }>();

/** Opens `builds` in their order, or closes the series. */
export function setSeries(builds: Build[] | undefined): void {
  batch(() => {
    opened.value = builds && { id: Symbol(), builds, order: builds.map(({ name }) => name) };
    onShelf.value = undefined;
  });
}

/** Opens the series that a saved file holds. The file's own runs are those of `pair`. */
export function openSavedSeries(saved: NamedBlob[], pair: BuildPair | undefined): void {
  const build = ({ path, blob }: NamedBlob) => ({
    name: path,
    entries: [{ path, open: async () => (blob instanceof Blob ? blob : new Blob([blob.array])) }],
  });
  batch(() => {
    setSeries(saved.map(build));
    onShelf.value = pair && { pair, isReady: true };
  });
}

/** Says which builds count, and in which order. */
export function setOrder(order: string[]): void {
  opened.value &&= { ...opened.value, order };
}

/** Adds files that serve all builds. They come first, so that a build's own files win. */
export function addToEveryBuild(shared: Entry[]): void {
  const open = opened.peek();
  if (!open || shared.length === 0) return;
  const builds = open.builds.map(({ name, entries }) => ({ name, entries: [...shared, ...entries] }));
  opened.value = { ...open, builds };
}
