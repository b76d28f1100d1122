// Keeps the answer to a query up to date as the files and the query's arguments change.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { engine, type Message, Refusal } from "../engine/index.ts";
import { afterPaint } from "./paint.ts";

/** The state of a query that is asked again whenever its question or the files change. */
export interface Answer<Question, Value> {
  /** The latest question that succeeded, with its answer. It stays while the next one is awaited. */
  latest: ReadonlySignal<{ question: Question; value: Value } | undefined>;
  /** Why the latest question failed. */
  problem: ReadonlySignal<Message | undefined>;
  /** Whether the present question has been answered or has failed. */
  fresh: ReadonlySignal<boolean>;
  /** Gives the answer to the present question, for a command that must not act on an older one. */
  present(): Promise<{ question: Question; value: Value } | undefined>;
  stop(): void;
}

/** When a query is sent. The core answers one at a time, so the view's goes first and all else waits. */
export type Urgency = "view" | "later";

const viewsAsking = signal(0);

/** Makes a string that is equal for equal questions. */
export function fingerprint(value: unknown): string {
  return JSON.stringify(value ?? null);
}

/** The core's refusal, or the text of another error. Unlike `messageOf`, it takes no such error for a crash. */
export function plainMessageOf(error: unknown): Message {
  if (error instanceof Refusal) return error.problem;
  const what = error instanceof Error ? error.message : String(error);
  return {
    kind: "invalid",
    file: undefined,
    place: undefined,
    what,
    examples: [],
    remedy: undefined,
    need: undefined,
  };
}

/**
 * Keeps the answer to `question` up to date. `question` reads signals, and gives nothing when there is
 * nothing to ask. One request is out at a time, so a drag or a held key skips the questions that were
 * overtaken. Nothing is sent while `isSettled` says that the question is about to change again.
 */
export function ask<Question, Value>(
  urgency: Urgency,
  question: () => Question | undefined,
  send: (question: Question) => Promise<Value>,
  isSettled: () => boolean = () => true,
): Answer<Question, Value> {
  const wanted = computed(question);
  const wantedPrint = computed(() => wanted.value && `${engine.revision.value} ${fingerprint(wanted.value)}`);
  const answeredPrint = signal<string>();
  const asking = signal(false);
  const latest = signal<{ question: Question; value: Value }>();
  const problem = signal<Message>();
  const fresh = computed(() => wantedPrint.value === answeredPrint.value);

  async function request(asked: Question, print: string): Promise<void> {
    asking.value = true;
    if (urgency === "view") viewsAsking.value = viewsAsking.peek() + 1;
    const outcome = await send(asked).then(
      (value) => ({ value }),
      (error) => ({ failure: plainMessageOf(error) }),
    );
    batch(() => {
      if ("value" in outcome) latest.value = { question: asked, value: outcome.value };
      problem.value = "failure" in outcome ? outcome.failure : undefined;
      answeredPrint.value = print;
      asking.value = false;
    });
    if (urgency === "view") afterPaint(() => viewsAsking.value--);
  }

  async function present() {
    const asked = wanted.peek();
    if (fresh.peek() || !asked) return problem.peek() ? undefined : latest.peek();
    return send(asked).then(
      (value) => ({ question: asked, value }),
      () => undefined,
    );
  }

  const stop = effect(() => {
    const asked = wanted.value;
    const print = wantedPrint.value;
    if (asking.value || fresh.value) return;
    if (!asked || !print) {
      answeredPrint.value = undefined;
      problem.value = undefined;
      latest.value = undefined;
    } else if ((urgency === "view" || viewsAsking.value === 0) && isSettled()) {
      void request(asked, print);
    }
  });
  return { latest, problem, fresh, present, stop };
}

/** Runs `ask` for as long as a component lives, with the functions of its first render. */
export function useAsk<Question, Value>(
  urgency: Urgency,
  question: () => Question | undefined,
  send: (question: Question) => Promise<Value>,
  isSettled?: () => boolean,
): Answer<Question, Value> {
  const answer = useMemo(() => ask(urgency, question, send, isSettled), []);
  useLayoutEffect(() => answer.stop, []);
  return answer;
}
