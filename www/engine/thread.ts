// One worker, seen from the page. Any exception ends it: after a trap, wasm memory cannot be trusted.

import { type Remote, wrap } from "comlink";
import type { Message } from "../generated/profscope.js";
import { listenForProgress, type Progress } from "./browsers/progress.ts";
import { compiled } from "./embedded.ts";
import { Crash, Refusal } from "./messages.ts";
import type { Service } from "./worker.ts";
import InlineWorker from "./worker.ts?worker&inline";

/** A worker that can be called until it is ended or crashes. */
export class Thread {
  onProgress?: (progress: Progress) => void;
  readonly #worker: Worker;
  readonly #service: Remote<Service>;
  readonly #started: Promise<void>;
  readonly #callers = new Set<(reason: unknown) => void>();
  #end?: { reason: unknown };

  constructor(name: "reader" | "analysis" | "series") {
    this.#worker = new InlineWorker({ name });
    this.#service = wrap(this.#worker);
    listenForProgress(this.#worker, (progress) => this.onProgress?.(progress));
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#crash(new Error(event.message || "the browser would not start a worker"));
    });
    this.#started = compiled
      .then((module) => this.#service.start(module))
      .catch((error) => this.#crash(error));
  }

  get ended(): boolean {
    return this.#end !== undefined;
  }

  /** Calls the worker. This rejects with the core's `Refusal`, a `Crash`, or the reason given to `end`. */
  async call<T>(use: (service: Remote<Service>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end.reason);
      this.#callers.add(reject);
      this.#started
        .then(() => use(this.#service))
        .then(resolve, (error: Error | Message) =>
          error instanceof Error ? this.#crash(error) : reject(new Refusal(error)),
        )
        .finally(() => this.#callers.delete(reject));
    });
  }

  end(reason?: unknown): void {
    this.#end ??= { reason };
    this.#worker.terminate();
    for (const reject of this.#callers) reject(this.#end.reason);
  }

  #crash(error: Error): void {
    this.end(new Crash(error));
  }
}
