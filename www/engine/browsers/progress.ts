// Firefox holds back what is sent on a new port until the worker is idle, and Comlink opens a new port
// for each callback. So a reader sends its progress on the worker's own port.
//
// Engine: Gecko (Firefox), version not recorded.
// Gain: progress shows while a file is being read, not only after it.

/** The file at `index` of a batch is being read, and `bytes` more of it have been. */
export interface Progress {
  index: number;
  bytes: number;
}

/** Makes the function with which a worker reports progress on the file at `index` of its batch. */
export function progressReporter(index: number): (bytes: number) => void {
  return (bytes) => postMessage({ progress: { index, bytes } satisfies Progress });
}

/** Has `listener` called, on the page, with each report that `worker` sends. */
export function listenForProgress(worker: Worker, listener: (progress: Progress) => void): void {
  worker.addEventListener("message", ({ data }) => data.progress && listener(data.progress));
}
