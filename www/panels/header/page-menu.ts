import { prefer, preferences, type Theme } from "../../state/preferences.ts";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";
import { savePage } from "../export/download.ts";
import { openAbout } from "./about.tsx";
import { openKeys } from "./keys.tsx";

const THEMES: [Theme, string][] = [
  ["system", "Theme of the system"],
  ["light", "Light"],
  ["dark", "Dark"],
];

/** Opens the menu of the page itself: the theme, the keys, saving it and its version. */
export function openPageMenu(event: MouseEvent): void {
  openMenu("Page", below(event.currentTarget), [
    THEMES.map(([theme, label]) => ({
      label,
      checked: preferences.value.theme === theme,
      run: () => prefer({ theme }),
    })),
    [
      { label: "Keys", keys: "?", run: openKeys },
      { label: "Save this page", run: savePage },
      { label: "Version and licences", run: openAbout },
    ],
  ]);
}
