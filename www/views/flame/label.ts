import type { Subject, Trunk } from "../../engine/index.ts";
import { counted } from "../../ui/controls.tsx";

const FEWEST_LETTERS = 3;

/** What stands before the name that Go's own code calls a package by: `example.com/shop/` in `example.com/shop/cart.`. */
const IMPORT_PATH = /^[^./([<]*\.[^([<]*\//;

/** The parts of a short name that fit in `room` letters. Leading scopes go first; then the end is cut. */
export function fitLabel({ scope: wholeScope, name }: Subject, room: number): [scope: string, name: string] {
  if (room < FEWEST_LETTERS) return ["", ""];
  if (name.length > room) return ["", `${name.slice(0, room - 1)}…`];
  const scope = wholeScope.replace(IMPORT_PATH, "");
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

/** The text of a folded trunk in `room` letters: its length, and as many of its last calls as fit. */
export function trunkLabel({ calls, names }: Trunk, room: number): [count: string, names: string] {
  const count = `▸ ${counted(calls, "frame")}  `;
  if (count.length > room + 2) return [room > 0 ? "▸" : "", ""];
  for (let first = 0; first < names.length; first++) {
    const listed = names.slice(first);
    const text = (listed.length < calls ? ["…", ...listed] : listed).join(" › ");
    if (count.length + text.length <= room) return [count, text];
  }
  return [count, ""];
}
