// Turns what a user chose, dropped or pasted into a list of files.

import { HISTORY } from "../../bin/embedding.mjs";
import type { Bytes, NamedBlob, Origin } from "../generated/profscope.js";
import { type FolderItem, ofEntry, ofHandle } from "./folders.ts";

/** A file input's files, a drop or a paste (pass it before the event's handler returns), or text. */
export type Input = Iterable<File | NamedBlob> | Promise<Origin[]> | DataTransfer | string;

const PROFILE_NAME = /(prof|perf|grind|\.out\b|\.heap|\.folded)[^/]*$/i;

const collator = new Intl.Collator("en", { numeric: true });
let pastes = 0;

export interface Listing {
  signal: AbortSignal;
  unreadable(path: string): void;
}

/** In order of path, `run2` before `run10`: browsers list files in no fixed order. */
export async function list(input: Input, listing: Listing): Promise<Origin[]> {
  const origins = await gather(input, listing);
  return origins
    .filter(({ file, named }) => named || isWorthReading(file))
    .sort((a, b) => collator.compare(a.file.path, b.file.path));
}

/** Folders are full of empty marker files; but an empty profile means a killed program, and is reported. */
function isWorthReading({ path, blob }: NamedBlob): boolean {
  return !HISTORY.test(path) && (blob.size > 0 || PROFILE_NAME.test(path));
}

async function gather(input: Input, listing: Listing): Promise<Origin[]> {
  if (typeof input === "string") return pasted(input);
  if (input instanceof Promise) return input;
  if (!(input instanceof DataTransfer)) return [...input].map(chosen);
  // A DataTransfer is emptied when its event ends, so take everything before the first await.
  const items = [...input.items].filter((item) => item.kind === "file");
  if (items.length === 0) return pasted(input.getData("text/plain"));
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return file ? [chosen(file)] : [];
    // In a page from disk, Chromium reads no entries. Handles work there, but may ask for consent.
    const handle = location.protocol === "file:" ? item.getAsFileSystemHandle?.() : undefined;
    return (handle ?? Promise.resolve(null)).then(
      (handle) => walk(handle ? ofHandle(handle) : ofEntry(entry), "", listing),
      () => walk(ofEntry(entry), "", listing),
    );
  });
  return (await Promise.all(found)).flat();
}

function origin(path: string, blob: Bytes, named: boolean): Origin {
  return { file: { path, blob }, format: undefined, named };
}

function chosen(file: File | NamedBlob): Origin {
  if (!(file instanceof File)) return origin(file.path, file.blob, true);
  return origin(file.webkitRelativePath || file.name, file, !file.webkitRelativePath);
}

function pasted(text: string): Origin[] {
  if (text.trim() === "") return [];
  pastes += 1;
  return [origin(pastes === 1 ? "pasted text" : `pasted text ${pastes}`, new Blob([text]), true)];
}

async function walk(item: FolderItem, above: string, listing: Listing): Promise<Origin[]> {
  const path = above + item.name;
  if (listing.signal.aborted || HISTORY.test(path)) return [];
  try {
    const content = await item.open();
    if (content instanceof File) return [origin(path, content, false)];
    return (await Promise.all(content.map((child) => walk(child, `${path}/`, listing)))).flat();
  } catch {
    listing.unreadable(path);
    return [];
  }
}
