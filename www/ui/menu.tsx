import { Icon } from "./icon.tsx";
import { closePopup, type Point, popup } from "./popup.tsx";

/** One line of a menu. */
export interface MenuItem {
  label: string;
  keys?: string;
  /** A colour to show before the label. */
  swatch?: string;
  /** Whether the item is on. Only an item that is a switch has this. */
  checked?: boolean;
  /** Why the item cannot be chosen, if it cannot. */
  disabled?: string;
  run(): void;
}

/** Groups of items, with a line between. Items that do not apply are given as `false`. */
type Groups = (MenuItem | false | undefined)[][];

/** Opens a menu with its top left corner `at` a point. Groups with no item are left out. */
export function openMenu(title: string, at: Point | undefined, groups: Groups): void {
  const filled = groups.map((group) => group.filter((item) => !!item)).filter((group) => group.length > 0);
  popup.value = { title, at, content: <Menu title={title} groups={filled} /> };
}

function moveFocus(event: KeyboardEvent): void {
  const items = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const at = items.indexOf(document.activeElement as HTMLButtonElement);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}

function Menu({ title, groups }: { title: string; groups: MenuItem[][] }) {
  const choose = (item: MenuItem) => {
    if (item.disabled) return;
    closePopup();
    item.run();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const item = groups.flat().find(({ keys }) => keys === event.key && keys.length === 1);
    if (!item) return moveFocus(event);
    event.stopPropagation();
    choose(item);
  };
  return (
    <div role="menu" class="menu" aria-label={title} onKeyDown={onKeyDown}>
      {groups.map((group, index) => (
        <>
          {index > 0 && <hr />}
          {group.map((item) => (
            <button
              key={item.label}
              type="button"
              {...(item.checked === undefined
                ? { role: "menuitem" }
                : { role: "menuitemcheckbox", "aria-checked": item.checked })}
              aria-disabled={item.disabled ? true : undefined}
              title={item.disabled}
              onClick={() => choose(item)}
              onPointerMove={(event) => event.currentTarget.focus()}
            >
              <span class="menu-check">
                {item.checked && <Icon name="check" />}
                {item.swatch && <span class="swatch" style={{ background: item.swatch }} />}
              </span>
              <span class="menu-label">{item.label}</span>
              {item.keys && <kbd>{item.keys}</kbd>}
            </button>
          ))}
        </>
      ))}
    </div>
  );
}
