// Has reader workers name the frames of every run whose binaries have changed.

import { transfer } from "comlink";
import type { Job } from "../generated/profscope.js";
import * as analysis from "./analysis.ts";
import { messageOf } from "./messages.ts";
import { withReader } from "./pool.ts";
import { changed, Task } from "./status.ts";

/** Binaries larger than this are not worth parsing in several workers at once. */
const SHARED_BYTES = 32 << 20;

/** Runs the jobs of resolving that are due. Jobs that share large binaries run one after another. */
export async function resolveRuns(): Promise<void> {
  const { jobs, generation } = await analysis.takeJobs();
  const lanes = new Map<string, { job: Job; task: Task }[]>();
  for (const [index, job] of jobs.entries()) {
    const large = job.binaries.filter(({ file }) => file.blob.size > SHARED_BYTES);
    const name = large.length > 0 ? large.map(({ id }) => id).join() : `job ${index}`;
    lanes.set(name, [...(lanes.get(name) ?? []), { job, task: new Task(job.path, job.side) }]);
  }
  await Promise.all(
    [...lanes.values()].map(async (lane) => {
      for (const { job, task } of lane) await resolve(job, task, generation);
    }),
  );
}

async function resolve(job: Job, task: Task, generation: number): Promise<void> {
  const { ticket } = job;
  const outcome = await withReader(task.controller.signal, (thread) => {
    task.enter("resolving");
    return thread.call((service) => service.resolve(transfer(job, [job.raw.buffer]), generation));
  }).catch(messageOf);
  task.finish();
  await analysis.settle(generation, (service) =>
    outcome instanceof Uint8Array
      ? service.finish(ticket, transfer(outcome, [outcome.buffer]))
      : service.abandon(ticket, outcome.what),
  );
  changed();
}
