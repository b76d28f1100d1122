// The JavaScript half of pausing.rs.

/** @typedef {() => unknown} Export */

/** @type {{ Suspending?: new (wait: () => Promise<void>) => unknown, promising?: (entry: Export) => Export }} */
const { Suspending, promising } = /** @type {object} */ (WebAssembly);

/** @type {unknown} */
let held;

export const canPause = () => Suspending !== undefined;

/**
 * Runs `entry` so that it may pause. It starts only after the present call has left WebAssembly, since the two
 * share one stack in memory.
 * @param {Export} entry
 */
export const enter = (entry) => Promise.resolve().then(promising?.(entry) ?? entry);

/**
 * Leaves `value` here, and gives what was here before.
 * @param {unknown} value
 */
export function swap(value) {
  const before = held;
  held = value;
  return before;
}

async function settle() {
  held = await held;
}

/** Waits for the promise that was left here, and leaves its value. The module must import this with no wrapper. */
export const pause = Suspending ? new Suspending(settle) : settle;
