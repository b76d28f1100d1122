// Turns what a user chose, dropped or pasted into files and folders. No file is opened here.

import { filesBelow } from "./folders.ts";

/** A file that has not been opened. Even its size takes the browser a look at the disk. */
export interface Entry {
  path: string;
  /** The folder that the user gave, unless they chose this very file. */
  folder?: string;
  open(): Promise<Blob>;
}

/** A file input's files, a drop or a paste (pass it before the event's handler returns), or text. */
export type Input = Iterable<File | Entry> | DataTransfer | string;

/** A folder that the user gave. Its entries arrive when the walk through it ends. */
export interface Folder {
  path: string;
  entries: Promise<Entry[]>;
}

/** What one drop holds: the files that the user named, and the folders. */
export interface Given {
  named: Entry[];
  folders: Folder[];
}

const collator = new Intl.Collator("en", { numeric: true });
let pastes = 0;

/** Orders files by path, `run2` before `run10`, since browsers list them in no fixed order. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return collator.compare(a.path, b.path);
}

/** Sorts `input` into named files and folders. `signal` stops the walks through the folders. */
export function gather(input: Input, signal: AbortSignal): Given {
  if (typeof input === "string") return pasted(input);
  if (!(input instanceof DataTransfer)) return grouped([...input].map(chosen));
  const items = [...input.items].filter((item) => item.kind === "file");
  if (items.length === 0) return pasted(input.getData("text/plain"));
  const given: Given = { named: [], folders: [] };
  for (const item of items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) {
      const folder = entry.name;
      const entries = filesBelow(item, entry, signal).then((files) =>
        files.map((file) => ({ ...file, folder })),
      );
      given.folders.push({ path: folder, entries });
    } else if (file) {
      given.named.push(chosen(file));
    }
  }
  return given;
}

function chosen(file: File | Entry): Entry {
  if (!(file instanceof File)) return file;
  const path = file.webkitRelativePath;
  return {
    path: path || file.name,
    folder: path ? path.split("/", 1)[0] : undefined,
    open: async () => file,
  };
}

function grouped(entries: Entry[]): Given {
  const byFolder = new Map<string, Entry[]>();
  const named = [];
  for (const entry of entries) {
    if (entry.folder === undefined) named.push(entry);
    else if (byFolder.has(entry.folder)) byFolder.get(entry.folder)?.push(entry);
    else byFolder.set(entry.folder, [entry]);
  }
  return {
    named,
    folders: [...byFolder].map(([path, entries]) => ({ path, entries: Promise.resolve(entries) })),
  };
}

function pasted(text: string): Given {
  if (text.trim() === "") return grouped([]);
  pastes += 1;
  return grouped([
    { path: pastes === 1 ? "pasted text" : `pasted text ${pastes}`, open: async () => new Blob([text]) },
  ]);
}
