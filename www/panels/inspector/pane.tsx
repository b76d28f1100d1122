// What the source and the assembly share.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Answer } from "../../state/ask.ts";
import { codeTab } from "../../state/layout.ts";
import { Segments } from "../../ui/controls.tsx";
import type { List } from "../../ui/grid.tsx";
import { Failure } from "../../ui/message.tsx";

const KINDS = [
  { value: "source", label: "Source" },
  { value: "assembly", label: "Assembly" },
] as const;

interface PaneProps {
  answer: Answer<unknown, unknown>;
  /** What is listed. Something else starts at the left edge again. */
  subject?: string;
  bar?: ComponentChildren;
  children?: ComponentChildren;
}

/** The frame around source or assembly: its bar, its sideways movement and its failure. */
export function CodePane({ answer, subject, bar, children }: PaneProps) {
  const problem = answer.problem.value;
  const shift = useSignal(0);
  useLayoutEffect(() => {
    shift.value = 0;
  }, [subject]);
  // Code moves sideways under a gutter that stays.
  const shiftBy = (pixels: number) => (shift.value = Math.max(0, Math.min(2000, shift.value + pixels)));
  return (
    <>
      <div class="bar-line code-bar">{bar}</div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the events come from the list inside */}
      <div
        class="code-body"
        aria-busy={!answer.fresh.value}
        style={{ "--shift": `${-shift.value}px` }}
        onWheel={({ deltaX, deltaY, shiftKey }) =>
          shiftBy(shiftKey ? deltaX || deltaY : Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : 0)
        }
        onKeyDown={({ key, shiftKey }) => shiftKey && shiftBy({ ArrowRight: 80, ArrowLeft: -80 }[key] ?? 0)}
      >
        {problem ? <Failure message={problem} /> : children}
      </div>
    </>
  );
}

/** The switch between source and assembly. */
export function KindControl() {
  return (
    <Segments
      label="Code"
      choices={KINDS}
      value={codeTab.value}
      onChoose={(kind) => (codeTab.value = kind)}
    />
  );
}

/** Puts the cursor on the hottest row, whenever `subject` is another. */
export function useOpenAt({ cursor, scroll }: List, row: number, subject: string): void {
  useLayoutEffect(() => {
    cursor.value = row;
    scroll.centre(row);
  }, [subject]);
}

const MARKS = 100;

/** Marks beside a long listing's scrollbar that show where its cost is. `heats` has a value for every row. */
export function HeatMarks({ heats, list }: { heats: number[]; list: List }) {
  const hottest = new Map<number, number>();
  heats.forEach((heat, row) => {
    const mark = Math.floor((row / heats.length) * MARKS);
    if (heat > (heats[hottest.get(mark) ?? -1] ?? 0)) hottest.set(mark, row);
  });
  return (
    <div class="heat-marks">
      {[...hottest].map(([mark, row]) => (
        <span
          key={mark}
          aria-hidden="true"
          style={{ top: `${mark}%`, opacity: 0.3 + 0.7 * (heats[row] ?? 0) }}
          onClick={() => {
            list.cursor.value = row;
            list.scroll.centre(row);
          }}
        />
      ))}
    </div>
  );
}
