// Walks a dropped folder, in the two ways in which browsers hand one over. No file is opened on the way.

import { isHousekeeping } from "../../bin/names.mjs";
import { handleIfNeeded } from "./browsers/folder-handle.ts";

/** A file below a folder. */
export interface FolderFile {
  path: string;
  open(): Promise<Blob>;
}

type Item = { name: string } & ({ open(): Promise<File> } | { children(): Promise<Item[]> });

/**
 * Lists the files below the dropped folder `item`, whose entry is `entry`. Call this before the drop's
 * handler returns.
 */
export async function filesBelow(
  item: DataTransferItem,
  entry: FileSystemEntry,
  signal: AbortSignal,
): Promise<FolderFile[]> {
  const handle = await handleIfNeeded(item);
  const files: FolderFile[] = [];
  await walk(handle ? ofHandle(handle) : ofEntry(entry), "", files, signal);
  return files;
}

async function walk(item: Item, above: string, files: FolderFile[], signal: AbortSignal): Promise<void> {
  const path = above + item.name;
  if ("open" in item) {
    files.push({ path, open: item.open });
  } else if (isHousekeeping(item.name)) {
    files.push({ path, open: async () => new Blob() });
  } else if (!signal.aborted) {
    try {
      const children = await item.children();
      await Promise.all(children.map((child) => walk(child, `${path}/`, files, signal)));
    } catch (error) {
      files.push({ path, open: () => Promise.reject(error) });
    }
  }
}

function ofHandle(handle: FileSystemHandle): Item {
  const { name } = handle;
  if (handle instanceof FileSystemFileHandle) return { name, open: () => handle.getFile() };
  async function children(): Promise<Item[]> {
    const items = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) items.push(ofHandle(child));
    return items;
  }
  return { name, children };
}

function ofEntry(entry: FileSystemEntry): Item {
  const { name } = entry;
  if (entry.isFile)
    return { name, open: () => new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)) };
  async function children(): Promise<Item[]> {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const items = [];
    // Each call gives at most a hundred entries.
    for (;;) {
      const entries = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
      if (entries.length === 0) return items;
      items.push(...entries.map(ofEntry));
    }
  }
  return { name, children };
}
