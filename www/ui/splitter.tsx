import { useRef } from "preact/hooks";

interface SplitterProps {
  label: string;
  /** Where the pane lies that the splitter sizes. */
  pane: "left" | "below";
  size: number;
  min: number;
  max: number;
  onResize(size: number): void;
}

const KEY_STEP = 24;

/** The edge of a pane, which resizes it when dragged or moved with the arrow keys. */
export function Splitter({ label, pane, size, min, max, onResize }: SplitterProps) {
  const origin = useRef(0);
  const along = (event: PointerEvent) => (pane === "left" ? event.clientX : -event.clientY);
  const resize = (wanted: number) => onResize(Math.round(Math.max(min, Math.min(max, wanted))));
  const grow = pane === "left" ? "ArrowRight" : "ArrowUp";
  const shrink = pane === "left" ? "ArrowLeft" : "ArrowDown";
  return (
    <hr
      class={`splitter splitter-${pane}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={pane === "left" ? "vertical" : "horizontal"}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        origin.current = along(event) - size;
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && resize(along(event) - origin.current)
      }
      onKeyDown={({ key }) =>
        (key === grow || key === shrink) && resize(size + (key === grow ? KEY_STEP : -KEY_STEP))
      }
    />
  );
}
