// The only things that the page stores. None of them comes from a profile.

import { effect, signal } from "@preact/signals";

/** The colours that the user chose. `system` follows the operating system. */
export type Theme = "system" | "light" | "dark";

const DEFAULTS = {
  theme: "system" as Theme,
  shelfWidth: 248,
  inspectorHeight: 264,
  /** Whether the inspector sizes itself, and not by `inspectorHeight`. */
  inspectorFits: true,
  neighboursWidth: 340,
  inspectorOpen: true,
  timelineHeight: 132,
  timelineOpen: true,
};

type Preferences = typeof DEFAULTS;

const STORAGE_KEY = "profscope.preferences";

function stored(): Preferences {
  try {
    const found: Record<string, unknown> = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
    const entries = Object.entries(DEFAULTS).map(([name, usual]) => [
      name,
      typeof found[name] === typeof usual ? found[name] : usual,
    ]);
    return Object.fromEntries(entries);
  } catch {
    return DEFAULTS;
  }
}

/** The present preferences, which start as those that were stored. */
export const preferences = signal(stored());

/** Changes some preferences, and stores them all. */
export function prefer(change: Partial<Preferences>): void {
  preferences.value = { ...preferences.value, ...change };
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(preferences.value));
  } catch {
    // Where storage is refused, a preference lasts as long as the page.
  }
}

/** Makes a signal that says whether a media query matches. */
export function media(query: string) {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}

/** The theme in force. It changes after the styles have, so that a canvas can read them. */
export const appliedTheme = signal<"light" | "dark">("light");

/** From now on, applies the chosen theme, or the system's, to the document. */
export function followTheme(): void {
  const systemIsDark = media("(prefers-color-scheme: dark)");
  effect(() => {
    const chosen = preferences.value.theme;
    const theme = chosen === "dark" || (chosen !== "light" && systemIsDark.value) ? "dark" : "light";
    document.documentElement.dataset.theme = theme;
    appliedTheme.value = theme;
  });
}
