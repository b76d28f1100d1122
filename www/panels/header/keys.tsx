import { COMMANDS, keysText } from "../../commands/commands.ts";
import { popup } from "../../ui/popup.tsx";

/** The keys that a list, the canvas or the search field handles itself. */
const LOCAL_KEYS = [
  { label: "Move through rows or frames", keys: ["↑", "↓", "←", "→"] },
  { label: "Expand all below", keys: ["*"] },
  { label: "Zoom to, or centre on, the selection", keys: ["z"] },
  { label: "Mark rows to copy", keys: ["Shift+↑", "Shift+↓"] },
  { label: "Next and previous match", keys: ["Enter", "Shift+Enter"] },
  { label: "Menu of the selection", keys: ["Shift+F10"] },
];

/** Opens the dialog that lists every key. */
export function openKeys(): void {
  const rows = [...Object.values(COMMANDS).filter(({ keys }) => keys.length > 0), ...LOCAL_KEYS];
  const content = (
    <dl class="keys">
      {rows.map(({ label, keys }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {keys.map((key) => (
              <kbd key={key}>{keysText(key)}</kbd>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
  popup.value = { title: "Keys", content };
}
