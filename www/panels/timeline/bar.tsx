// The timeline's top line: folding it away, and all that can be done with the range.

import type { ComponentChildren } from "preact";
import { COMMANDS } from "../../commands/commands.ts";
import { preferences } from "../../state/preferences.ts";
import {
  compareWithRest,
  compareWithSecondRange,
  leavesRest,
  nextRange,
  setRange,
  showSpan,
  time,
  zoomToRange,
} from "../../state/range.ts";
import { options, view } from "../../state/steps.ts";
import { Opener } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";
import { RangeField } from "./field.tsx";

/** `children` is the legend. */
export function TimelineBar({ children }: { children?: ComponentChildren }) {
  const { timelineOpen } = preferences.value;
  const { lengthText, range = "", baseRange } = time.value ?? {};
  return (
    <div class="bar-line timeline-bar">
      <button
        type="button"
        class="quiet timeline-toggle"
        title={`${COMMANDS.timeline.label} (${COMMANDS.timeline.keys[0]})`}
        aria-expanded={timelineOpen}
        onClick={COMMANDS.timeline.run}
      >
        <Icon name={timelineOpen ? "down" : "right"} />
        Timeline <span class="dim">{lengthText}</span>
      </button>
      {children}
      <span class="spacer" />
      {!options.value.time && timelineOpen && <span class="dim wide">Drag to choose a range</span>}
      {baseRange && <RangeField side="baseline" label="Baseline range" spelled={baseRange} />}
      <RangeField side="candidate" label="Range" spelled={range} />
      {options.value.time && <RangeControls />}
      {timelineOpen && view.value.timelineSpan && (
        <button type="button" class="quiet" onClick={() => showSpan(undefined)}>
          Zoom out
        </button>
      )}
    </div>
  );
}

function RangeControls() {
  const stepper = (direction: 1 | -1) => {
    const { label, keys, run } = direction > 0 ? COMMANDS.nextRange : COMMANDS.previousRange;
    const icon = direction > 0 ? "right" : "left";
    return (
      <IconButton
        icon={icon}
        label={`${label} (${keys[0]})`}
        disabled={!nextRange(direction)}
        onClick={run}
      />
    );
  };
  return (
    <>
      {stepper(-1)}
      {stepper(1)}
      <Opener onClick={openCompareMenu}>Compare</Opener>
      {preferences.value.timelineOpen && (
        <button type="button" class="quiet" onClick={zoomToRange}>
          Zoom to range
        </button>
      )}
    </>
  );
}

function openCompareMenu(event: MouseEvent): void {
  const { baseTime } = options.value;
  const disabled = leavesRest() ? undefined : "The range covers the whole recording.";
  const hasBuilds = time.value?.comparesBuilds;
  openMenu("Compare", below(event.currentTarget), [
    [
      !hasBuilds && { label: "Compare this range with the rest", disabled, run: compareWithRest },
      {
        label: hasBuilds ? "Give the baseline a range of its own" : "Compare it with a second range",
        disabled,
        run: compareWithSecondRange,
      },
    ],
    [
      baseTime && {
        label: hasBuilds ? "Use one range for both sides" : "Stop comparing",
        run: () => setRange("baseline", undefined),
      },
    ],
  ]);
}
