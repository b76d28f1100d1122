// Which element has the keyboard.

/** The places that the keyboard is sent to. Each is the element with that `data-focus`. */
type Place = "view" | "code" | "search";

/** The place that is to get the keyboard once it is on screen, unless the user does something first. */
let awaited: string | undefined;

function focus(place: string): boolean {
  const element = document.querySelector<HTMLElement>(`[data-focus="${place}"]`);
  element?.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement) element.select();
  return element !== null;
}

/** Gives the keyboard to `place`, now or when the core's answer has put it on screen. */
export function focusOn(place: Place): void {
  awaited = focus(place) ? undefined : place;
}

/**
 * From now on, the keyboard is never left with nothing. When the element that has it goes, it passes to what
 * takes that one's place, or else to the view. New files send it to the view too.
 */
export function keepFocus(): void {
  let last: HTMLElement | undefined;
  addEventListener("focusin", ({ target }) => (last = target instanceof HTMLElement ? target : undefined));
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (awaited = undefined), true);
  addEventListener("drop", (event) => event.dataTransfer?.types.includes("Files") && focusOn("view"));
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "file") focusOn("view");
  });

  new MutationObserver(() => {
    const isLost = document.activeElement === document.body && !last?.isConnected;
    if ((!isLost && !awaited) || document.querySelector("dialog[open]")) return;
    if (isLost) awaited ??= last?.dataset.focus;
    if (awaited && focus(awaited)) awaited = undefined;
    else if (isLost) focus("view");
  }).observe(document.body, { childList: true, subtree: true });
}
