// The ways in: file choosers, a drop anywhere, and paste.

import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { isField } from "../../commands/commands.ts";
import { engine, type Side } from "../../engine/index.ts";
import { SIDE_NAMES, SIDES } from "../../state/sides.ts";
import { closePopup } from "../../ui/popup.tsx";

const CHOOSERS = [
  { side: "candidate", kind: "files", label: "Open files" },
  { side: "baseline", kind: "files", label: "Add baseline files" },
  { side: "candidate", kind: "folder", label: "Open folder" },
  { side: "baseline", kind: "folder", label: "Add baseline folder" },
  { side: "candidate", kind: "sources", label: "Add a source folder" },
  { side: "baseline", kind: "sources", label: "Add the baseline's sources" },
  { side: "candidate", kind: "series", label: "Open a folder of builds" },
] as const;

/** Opens the browser's chooser for files, a folder, a series or sources to add to `side`. */
export function chooseFiles(side: Side, kind: (typeof CHOOSERS)[number]["kind"] = "files"): void {
  document.getElementById(`${side}-${kind}`)?.click();
}

/** The hidden file inputs that `chooseFiles` clicks. */
export function FileChoosers() {
  return (
    <>
      {CHOOSERS.map(({ side, kind, label }) => (
        <input
          key={label}
          id={`${side}-${kind}`}
          type="file"
          hidden
          multiple
          aria-label={label}
          ref={(input) => void input?.toggleAttribute("webkitdirectory", kind !== "files")}
          onChange={({ currentTarget: input }) => {
            const files = [...(input.files ?? [])];
            if (kind === "series") engine.series.add(files);
            else engine.add(files, side, { sourcesOnly: kind === "sources" });
            // The input is emptied, so that the same file, rebuilt, can be chosen again.
            input.value = "";
          }}
        />
      ))}
    </>
  );
}

const HINTS: Record<Side, string> = {
  baseline: "The earlier build, to compare against",
  candidate: "What you want to look at",
};

/** Finds the side under a drag. The pointer's place counts too, since an open dialog takes all events. */
function sideUnder({ target, clientX }: DragEvent): Side {
  const half = target instanceof Element ? target.closest<HTMLElement>("[data-side]") : null;
  if (half) return half.dataset.side === "baseline" ? "baseline" : "candidate";
  const areHalvesShown = document.querySelector(".drop-halves") !== null;
  return areHalvesShown && clientX < innerWidth / 2 ? "baseline" : "candidate";
}

function showAboveAll(element: HTMLElement | null): void {
  // The element joins the document only after its ref is set.
  queueMicrotask(() => element?.isConnected && element.showPopover());
}

/** Takes drops and pastes anywhere in the window, and shows a half for each side during a drag. */
export function DropHalves() {
  const over = useSignal<Side | undefined>(undefined);

  useLayoutEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal };
    // Entering a child comes before leaving its parent, so the drag is over the window while this is above 0.
    let entered = 0;
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    const hover = (event: DragEvent) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      if (event.type === "dragenter") entered += 1;
      over.value = sideUnder(event);
    };
    const leave = (event: DragEvent) => {
      entered = event.type === "drop" ? 0 : Math.max(0, entered - 1);
      if (entered === 0) over.value = undefined;
    };
    const drop = (event: DragEvent) => {
      if (!hasFiles(event) || !event.dataTransfer) return;
      event.preventDefault();
      engine.add(event.dataTransfer, sideUnder(event));
      closePopup();
      leave(event);
    };
    const paste = (event: ClipboardEvent) => {
      if (event.clipboardData && !isField(event.target)) engine.add(event.clipboardData, "candidate");
    };
    addEventListener("dragenter", hover, options);
    addEventListener("dragover", hover, options);
    addEventListener("dragleave", leave, options);
    addEventListener("drop", drop, options);
    addEventListener("paste", paste, options);
    return () => stop.abort();
  }, []);

  if (!over.value) return null;
  return (
    // As a popover, this element lies above an open dialog.
    <div class="drop-halves" popover="manual" ref={showAboveAll}>
      {SIDES.map((side) => (
        <div key={side} data-side={side} class={side === over.value ? "over" : ""}>
          <strong>{SIDE_NAMES[side]}</strong>
          {HINTS[side]}
        </div>
      ))}
    </div>
  );
}
