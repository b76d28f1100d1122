import { useRef } from "preact/hooks";

interface SplitterProps {
  label: string;
  /** Where the pane lies that the splitter sizes. */
  pane: "left" | "above" | "below";
  size: number;
  min: number;
  max: number;
  onResize(size: number): void;
  /** Is called on a double click, for a pane that can size itself. */
  onReset?(): void;
}

const KEY_STEP = 24;

/** For each place of a pane, the keys that size it, and the coordinate of the pointer that grows with it. */
const PANES = {
  left: { grow: "ArrowRight", shrink: "ArrowLeft", along: (event: PointerEvent) => event.clientX },
  above: { grow: "ArrowDown", shrink: "ArrowUp", along: (event: PointerEvent) => event.clientY },
  below: { grow: "ArrowUp", shrink: "ArrowDown", along: (event: PointerEvent) => -event.clientY },
};

/** The edge of a pane, which resizes it when dragged or moved with the arrow keys. */
export function Splitter({ label, pane, size, min, max, onResize, onReset }: SplitterProps) {
  const origin = useRef(0);
  const { grow, shrink, along } = PANES[pane];
  const resize = (wanted: number) => onResize(Math.round(Math.max(min, Math.min(max, wanted))));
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
      onDblClick={onReset}
      onKeyDown={({ key }) =>
        (key === grow || key === shrink) && resize(size + (key === grow ? KEY_STEP : -KEY_STEP))
      }
    />
  );
}
