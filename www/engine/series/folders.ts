// Finds the builds of a series among the files of a drop, by their paths.

import { isHousekeeping } from "../../../bin/names.mjs";
import type { Entry } from "../input.ts";
import type { Build } from "./open.ts";

/** Two folders of runs are a comparison, and no series. */
const FEWEST_BUILDS = 3;
/** Folders are alike if this part of them have a file of one name. */
const ALIKE = 0.75;

/** The folder that holds all of `paths`, with its last slash. */
function commonFolder(paths: string[]): string {
  let folder = (paths[0] ?? "").replace(/[^/]*$/, "");
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

/** The name of what holds `path` right below `folder`. There is none if it lies elsewhere. */
function childOf(folder: string, path: string): string | undefined {
  return path.startsWith(folder) ? path.slice(folder.length).split("/", 1)[0] : undefined;
}

/** A build for each of `names` in `folder`, in natural order. What lies in none of them serves them all. */
function buildsNamed(entries: Entry[], folder: string, names: Set<string | undefined>): Build[] {
  const own = new Map<string, Entry[]>();
  const shared: Entry[] = [];
  for (const entry of entries) {
    const name = childOf(folder, entry.path);
    if (name === undefined || !names.has(name)) shared.push(entry);
    // A build that is one file or archive is read as if the user had named it.
    else if (entry.path === folder + name) own.set(name, [{ ...entry, folder: undefined }]);
    else if (!own.get(name)?.push({ ...entry, folder: folder + name })) {
      own.set(name, [{ ...entry, folder: folder + name }]);
    }
  }
  const builds = [...own].map(([name, files]) => ({ name, entries: [...shared, ...files] }));
  return builds.sort((a, b) => (sortKey(a.name) < sortKey(b.name) ? -1 : 1));
}

/** The order decides the trend, so it is the command's: numbers go by value, and all else by character code. */
const sortKey = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(64, "0"));

/** Each folder, archive or file in the one folder that holds `entries`, as a build. */
export function buildsIn(entries: Entry[]): Build[] {
  const folder = `${entries[0]?.folder}/`;
  const names = entries.map(({ path }) => childOf(folder, path));
  return buildsNamed(entries, folder, new Set(names.filter((name) => !isHousekeeping(name ?? ""))));
}

/** The builds that `runs` lie in, if those are several folders or archives side by side. */
export function buildsAround(entries: Entry[], runs: string[]): Build[] | undefined {
  const folder = commonFolder(runs);
  const holders = (paths: string[]) => new Set(paths.map((path) => childOf(folder, path)));
  if (holders(runs.filter((path) => path.includes("/", folder.length))).size < FEWEST_BUILDS)
    return undefined;
  const builds = buildsNamed(entries, folder, holders(runs));
  return builds.length >= FEWEST_BUILDS ? builds : undefined;
}

/** The same before anything is read: those of `paths` that lie in alike folders, such as `b1/run1` and `b2/run7`. */
export function pathsInAlikeFolders(paths: string[]): string[] {
  const folder = commonFolder(paths);
  const holders = new Map<string, Set<string | undefined>>();
  const nested = paths.filter((path) => path.includes("/", folder.length));
  const shapeOf = (path: string) => {
    const name = childOf(folder, path) ?? "";
    return path
      .slice(folder.length + name.length)
      .replaceAll(name, "")
      .replace(/\d+/g, "");
  };
  for (const path of nested) {
    holders.set(shapeOf(path), (holders.get(shapeOf(path)) ?? new Set()).add(childOf(folder, path)));
  }
  const least = ALIKE * new Set(nested.map((path) => childOf(folder, path))).size;
  return nested.filter((path) => (holders.get(shapeOf(path))?.size ?? 0) >= least);
}
