// Menus, pickers and dialogs. One is open at a time, as a modal <dialog>: the browser then keeps
// the keyboard inside it, closes it on Esc and gives the focus back.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon.tsx";

/** A place in CSS pixels. */
export interface Point {
  x: number;
  y: number;
}

interface Popup {
  title: string;
  /** The popup's top left corner. Without one, the popup is a titled dialog in the middle of the window. */
  at?: Point;
  content: ComponentChildren;
}

const MARGIN = 8;

/** The popup that is open. Setting it replaces any other. */
export const popup = signal<Popup>();

/** Closes the open popup, which gives the focus back to what had it. */
export function closePopup(): void {
  document.querySelector("dialog")?.close();
  popup.value = undefined;
}

/** Gives the point under `element` at which its menu or picker opens. */
export function below(element: EventTarget | null): Point | undefined {
  if (!(element instanceof Element)) return undefined;
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}

/** Draws the popup that is open, if there is one. */
export function PopupHost() {
  const shown = popup.value;
  return shown ? <Dialog key={shown.title} {...shown} /> : null;
}

function Dialog({ title, at, content }: Popup) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    if (!at) return;
    const within = (wanted: number, room: number) => `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
    const place = () => {
      dialog.style.left = within(at.x, innerWidth - dialog.offsetWidth);
      dialog.style.top = within(at.y, innerHeight - dialog.offsetHeight);
    };
    const observer = new ResizeObserver(place);
    observer.observe(dialog);
    return () => observer.disconnect();
  }, []);

  return (
    <dialog
      ref={ref}
      class={at ? "popover" : "dialog"}
      aria-label={title}
      onCancel={closePopup}
      onPointerDown={(event) => event.target === ref.current && closePopup()}
      onContextMenu={(event) => at && event.preventDefault()}
    >
      <div class="popup-body">
        {!at && (
          <div class="dialog-title">
            <h2>{title}</h2>
            <IconButton icon="close" label="Close" onClick={closePopup} />
          </div>
        )}
        {content}
      </div>
    </dialog>
  );
}
