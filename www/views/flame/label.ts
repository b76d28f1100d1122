import type { Subject } from "../../engine/index.ts";

const FEWEST_LETTERS = 3;

/** The parts of a short name that fit in `room` letters. Leading scopes go first; then the end is cut. */
export function fitLabel({ scope, name }: Subject, room: number): [scope: string, name: string] {
  if (room < FEWEST_LETTERS) return ["", ""];
  if (name.length > room) return ["", `${name.slice(0, room - 1)}…`];
  const excess = scope.length + name.length - room;
  if (excess <= 0) return [scope, name];
  let depth = 0;
  for (let at = 0; at < scope.length; at++) {
    const letter = scope.charAt(at);
    if ("<([{".includes(letter)) depth++;
    else if (">)]}".includes(letter)) depth--;
    else if (depth <= 0 && at + 1 >= excess && ":./".includes(letter) && scope.charAt(at + 1) !== ":") {
      return [scope.slice(at + 1), name];
    }
  }
  return ["", name];
}
