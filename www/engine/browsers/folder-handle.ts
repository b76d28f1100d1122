// In a page from disk, Chromium reads no entries of a dropped folder. Handles work there, but they may
// ask for consent and are slower, so a hosted page keeps to entries.
//
// Engine: Chromium 156.
// Gain: a folder can be dropped on a page from disk. Listing 30,000 files takes 3.20 s there, against
// 1.26 s on a hosted page (docs/performance.md).

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
}

/**
 * Starts to get the handle of a dropped folder, and gives nothing where its entry is to be walked instead.
 * Call this before the drop's handler returns.
 */
export function handleIfNeeded(item: DataTransferItem): Promise<FileSystemHandle | null> | undefined {
  if (location.protocol !== "file:") return undefined;
  return item.getAsFileSystemHandle?.().catch(() => null);
}
