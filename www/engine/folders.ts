// The two ways in which browsers hand over a dropped folder.

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
}

export interface FolderItem {
  name: string;
  /** The file, or what the folder holds. */
  open(): Promise<File | FolderItem[]>;
}

export function ofHandle(handle: FileSystemHandle): FolderItem {
  async function open(): Promise<File | FolderItem[]> {
    if (handle instanceof FileSystemFileHandle) return handle.getFile();
    const children = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) children.push(ofHandle(child));
    return children;
  }
  return { name: handle.name, open };
}

export function ofEntry(entry: FileSystemEntry): FolderItem {
  async function open(): Promise<File | FolderItem[]> {
    if (entry.isFile) return new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const children = [];
    // Each call gives at most a hundred entries.
    for (;;) {
      const entries = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
      if (entries.length === 0) return children;
      children.push(...entries.map(ofEntry));
    }
  }
  return { name: entry.name, open };
}
