// Menus, pickers and dialogs. One is open at a time, as a modal <dialog>: the browser then keeps
// the keyboard inside it, closes it on Esc and gives the focus back.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon.tsx";

export interface Point {
  x: number;
  y: number;
}

interface Popup {
  title: string;
  /** Its top left corner. Without one it is a titled dialog in the middle of the window. */
  at?: Point;
  content: ComponentChildren;
}

const MARGIN = 8;

export const popup = signal<Popup>();

export function closePopup(): void {
  document.querySelector("dialog")?.close();
  popup.value = undefined;
}

export function below(element: EventTarget | null): Point | undefined {
  if (!(element instanceof Element)) return undefined;
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}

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
