// Offers to open a drop as a series, where its runs lie in a folder for each build.

import { computed, signal } from "@preact/signals";
import type { Entry } from "../input.ts";
import { buildsAround, pathsInAlikeFolders } from "./folders.ts";
import type { Build } from "./open.ts";

/** A drop that may be a series. */
interface Offer {
  builds: Build[];
  /** Nothing has been read, and the drop waits for the answer. Withdrawing the offer reads it as one build. */
  waits: boolean;
}

/** So many runs are not worth adding up before the user has said that they are one build. */
const MOST_READ_UNASKED = 250;

const offered = signal<Offer>();
let goOn = () => {};

/** The latest drop that may be a series, until the user has answered. */
export const offer = computed(() => offered.value);

/** Takes the offer back, and lets a drop that waits go on. */
export function withdrawOffer(): void {
  offered.value = undefined;
  goOn();
}

/** Makes the offer for a drop whose `runs` have been read, if they lie as those of a series do. */
export function offerSeries(entries: Entry[], runs: string[]): void {
  const builds = buildsAround(entries, runs);
  if (builds) offered.value = { builds, waits: false };
}

/** Makes the offer for a large drop before `toRead` are read, and waits until it is over. Says whether it did. */
export async function askBeforeReading(
  entries: Entry[],
  toRead: Entry[],
  stop: AbortSignal,
): Promise<boolean> {
  if (entries.length === 0 || toRead.length <= MOST_READ_UNASKED || stop.aborted) return false;
  const likely = pathsInAlikeFolders(toRead.map(({ path }) => path));
  const builds =
    likely.length > Math.max(MOST_READ_UNASKED, toRead.length / 2) && buildsAround(entries, likely);
  if (!builds) return false;
  withdrawOffer();
  const asked = { builds, waits: true };
  offered.value = asked;
  stop.addEventListener("abort", () => offered.peek() === asked && withdrawOffer());
  await new Promise<void>((resolve) => (goOn = resolve));
  return true;
}
