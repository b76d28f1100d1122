// Opens one build of a series in a reader of its own. It takes the steps of a drop, and nothing goes on the shelf.

import type { Remote } from "comlink";
import type { FolderFiles, Origin } from "../../generated/profscope.js";
import { bytesOf } from "../fetching.ts";
import { byPath, type Entry } from "../input.ts";
import { Refusal, UNREADABLE } from "../messages.ts";
import { withReader } from "../pool.ts";
import type { Service } from "../worker.ts";
import type { Build } from "./open.ts";

/** What is to be done with a build. */
interface Use<T> {
  keepsTimes: boolean;
  /** It needs the text of the sources, which is otherwise never read. */
  needsSources?: boolean;
  work(service: Remote<Service>): Promise<T>;
}

const DROP = 1;

/** Reads `build`, names its frames, does the work and lets go of it. Aborting `signal` stops all that. */
export function withBuild<T>(build: Build, signal: AbortSignal, use: Use<T>): Promise<T> {
  return withReader(signal, async (thread) => {
    const reader = new BuildReader(build.entries, use.keepsTimes, (work) => thread.call(work));
    try {
      await reader.readRuns();
      if (use.needsSources) await reader.readSources();
      return await thread.call(use.work);
    } finally {
      if (!thread.ended) await thread.call((service) => service.closeBuild());
    }
  });
}

/** The handle of a file is its place in `entries`. */
class BuildReader {
  constructor(
    private readonly entries: Entry[],
    private readonly keepsTimes: boolean,
    private readonly call: <T>(work: (service: Remote<Service>) => Promise<T>) => Promise<T>,
  ) {}

  async readRuns(): Promise<void> {
    const inFolders = new Map<string | undefined, number[]>();
    for (const [handle, { folder }] of this.entries.entries()) {
      if (!inFolders.get(folder)?.push(handle)) inFolders.set(folder, [handle]);
    }
    const opened = inFolders.get(undefined) ?? [];
    const rest = [];
    for (const [folder, handles] of inFolders) {
      if (folder === undefined) continue;
      const { first, next, last } = await this.call((service) => service.plan(this.#files(folder, handles)));
      for (const handle of [...this.#sorted(first), ...this.#sorted(next)]) opened.push(handle);
      rest.push(this.#files(folder, last));
    }
    await this.#open(opened);
    for (const files of rest.filter(({ handles }) => handles.length > 0)) {
      if (await this.call((service) => service.passOverProjectData(files))) continue;
      await this.#open(files.handles);
      for (const handle of files.handles) opened.push(handle);
    }
    const look = await this.call((service) => service.secondLook("candidate", DROP));
    const again = new Set(look?.paths);
    await this.#open(
      opened.filter((handle) => again.has(this.#entry(handle).path)),
      look?.reason,
    );
    await this.call((service) => service.settleBuild());
  }

  async readSources(): Promise<void> {
    const handles = [...(await this.call((service) => service.wantedFiles()))];
    const files = await Promise.all(
      handles.map((handle) => bytesOf(this.#entry(handle)).catch(() => undefined)),
    );
    await this.call((service) => service.supply(handles, files));
  }

  async #open(handles: number[], secondLook?: string): Promise<void> {
    const originOf = async (handle: number): Promise<Origin> => {
      const { path, folder } = this.#entry(handle);
      const blob = await bytesOf(this.#entry(handle)).catch(() => {
        throw new Refusal({ ...UNREADABLE, file: path });
      });
      return { file: { path, blob }, folder, sourcesOnly: false, secondLook, drop: DROP, writtenAfter: 0 };
    };
    const origins = await Promise.all(handles.map(originOf));
    await this.call((service) => service.openInBuild(origins, this.keepsTimes));
  }

  #entry(handle: number): Entry {
    return this.entries[handle] as Entry;
  }

  #sorted(handles: number[]): number[] {
    return handles.sort((a, b) => byPath(this.#entry(a), this.#entry(b)));
  }

  #files(folder: string, handles: number[]): FolderFiles {
    const paths = handles.map((handle) => this.#entry(handle).path);
    return { side: "candidate", drop: DROP, folder, sourcesOnly: false, paths, handles };
  }
}
