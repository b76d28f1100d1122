// What can go wrong around the core, in the shape of the core's own messages.

import type { Message } from "../generated/profscope.js";

/** What a query or an export rejects with. */
export class Refusal extends Error {
  constructor(readonly problem: Message) {
    super(problem.what);
  }
}

/** A refusal which says that the worker that was asked is gone, with all that it held. */
export class Crash extends Refusal {
  constructor(cause: Error) {
    super(isOutOfMemory(cause) ? OUT_OF_MEMORY : message("io", `profscope failed: ${cause.message}`, REPORT));
  }
}

function message(kind: Message["kind"], what: string, remedy: string): Message {
  return { kind, file: undefined, place: undefined, what, examples: [], remedy, need: undefined };
}

const REPORT = "Your other files are still open. If it happens again, please report it as a bug.";

const OUT_OF_MEMORY = message(
  "tooLarge",
  "out of memory: this needs more than the browser gives a worker, which is 4 GiB at most",
  "Remove other files or record less at a time. The profscope command has no such limit.",
);

/** The message for a file whose reading the user stopped. */
export const CANCELLED = message("io", "cancelled", "Drop the file again to start over.");

/** The message for a dropped folder that holds no file. */
export const EMPTY_FOLDER = message(
  "empty",
  "there is no file in it",
  "Drop a profile, or a folder that has one.",
);

/** The message for a file that the browser would not open. */
export const UNREADABLE = message(
  "io",
  "the browser could not open this",
  "Check that it still exists and that you may read it, then drop it again.",
);

/** A panic throws its text, so a bare trap is the abort that follows a failed allocation. */
function isOutOfMemory({ name, message }: Error): boolean {
  return (
    (name === "RuntimeError" && /unreachable/i.test(message)) || /out of memory|allocation/i.test(message)
  );
}

/** The message for whatever a piece of work was rejected with. */
export function messageOf(reason: unknown): Message {
  if (reason instanceof Refusal) return reason.problem;
  return new Crash(reason instanceof Error ? reason : new Error(String(reason))).problem;
}
