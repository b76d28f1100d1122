// What a walk through a folder may leave out. The lists are the core's, which makes every other choice.

import names from "../crate/core/src/input/names.json" with { type: "json" };

const NEVER_READ = `${names.buildProducts} ${names.documents}`.split(" ").map((ending) => `.${ending}`);

/**
 * Whether a file or folder holds nothing to show, as `.git` does. Such a folder is listed, and not entered.
 * @param {string} name
 */
export function isHousekeeping(name) {
  return (
    names.housekeeping.includes(name) || names.housekeepingPrefixes.some((prefix) => name.startsWith(prefix))
  );
}

/**
 * Whether the core passes a file in a folder over by its name, and so never asks for its bytes.
 * @param {string} name
 */
export function isNeverRead(name) {
  const lower = name.toLowerCase();
  const suggestsProfile = names.profileWords.some((word) => lower.includes(word));
  return isHousekeeping(name) || (!suggestsProfile && NEVER_READ.some((ending) => lower.endsWith(ending)));
}
