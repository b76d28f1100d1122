// Says which two builds of a series are compared, and chooses others.

import { engine } from "../../engine/index.ts";
import { functionAlone } from "../../state/actions.ts";
import { compareBuilds } from "../../state/series.ts";
import { SIDE_NAMES, SIDES } from "../../state/sides.ts";
import { view } from "../../state/steps.ts";
import { Select } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";

/** It draws nothing outside a series. */
export function PairBar() {
  const pair = view.value.builds;
  const names = engine.series.open.value?.order.filter((name) => !engine.series.leftOut.value.has(name));
  if (!pair || !names) return null;
  const key = view.value.selection?.function;
  const kept = key ? functionAlone(key) : undefined;
  const choices = names.map((name) => ({
    value: name,
    label: name,
  }));
  const move = (by: number, icon: "left" | "right", label: string) => {
    const [baseline, candidate] = SIDES.map((side) => names[names.indexOf(pair[side]) + by]);
    const moved = baseline && candidate ? { baseline, candidate } : undefined;
    return (
      <IconButton
        icon={icon}
        label={label}
        disabled={!moved}
        onClick={() => moved && compareBuilds(moved, kept)}
      />
    );
  };
  return (
    <div class="bar-line pair-bar">
      {SIDES.map((side) => (
        <span key={side}>
          <span class="dim">{SIDE_NAMES[side]} </span>
          <Select
            label={`${SIDE_NAMES[side]} build`}
            choices={choices}
            value={pair[side]}
            onChoose={(name) => compareBuilds({ ...pair, [side]: name }, kept)}
          />
        </span>
      ))}
      <span class="zoom">
        {move(-1, "left", "One build earlier")}
        {move(1, "right", "One build later")}
      </span>
      {engine.series.onShelf.value?.hasOtherRuns ? (
        <span class="caution" role="status">
          You have added runs to this comparison. They are not part of the series.{" "}
          <button type="button" class="link" onClick={() => engine.series.showBuilds(pair)}>
            Take them out
          </button>
        </span>
      ) : (
        <span class="dim">A small step of the trend, which pools more runs, may pass for noise here.</span>
      )}
    </div>
  );
}
