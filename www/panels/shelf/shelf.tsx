// What has been dropped, on which side, and what is still missing.

import { computed } from "@preact/signals";
import { engine, type ShelfSide, type Side } from "../../engine/index.ts";
import { runs, shelf, showsTrend, summary } from "../../state/overview.ts";
import { SIDE_NAMES, SIDES } from "../../state/sides.ts";
import { options } from "../../state/steps.ts";
import { counted } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";
import { SeriesSection } from "../series/builds.tsx";
import { chooseFiles } from "../start/inputs.tsx";
import { Binaries, isMinor } from "./binaries.tsx";
import { AtWork, Failures } from "./drops.tsx";
import { PassedOverFiles } from "./passed-over.tsx";
import { Rules } from "./rules.tsx";
import { needsALook, Runs } from "./runs.tsx";
import { chooseSeveral } from "./several.tsx";
import { Sources } from "./sources.tsx";

/** A key for each error on the shelf. */
export const failures = computed(() => [
  ...engine.drops.value.filter((drop) => drop.problem).map(({ id }) => `drop ${id}`),
  ...SIDES.flatMap((side) => shelf.value?.[side].damaged ?? []).map(({ item }) => `item ${item}`),
  ...SIDES.filter((side) => shelf.value?.[side].passedOver?.nothingElse),
]);

/** The number of warnings, which the header shows while the shelf is folded away. */
export const warningCount = computed(() => {
  const sides = SIDES.flatMap((side) => shelf.value?.[side] ?? []);
  const modules = sides.flatMap((files) => files.modules);
  return (
    failures.value.length +
    sides.flatMap((files) => files.misfitSources).length +
    runs.value.filter((run) => run.included && needsALook(run)).length +
    modules.filter((module) => module.warns && !isMinor(module)).length
  );
});

function holdsFiles(files: ShelfSide | undefined): boolean {
  return !!files && files.runs.length + files.binaries.length + files.sourcesDropped > 0;
}

function hasRemarks(files: ShelfSide | undefined): boolean {
  return !!files && (files.damaged.length > 0 || files.passedOver !== undefined);
}

/** Whether either side holds a file. */
export const shelfHoldsFiles = computed(() => SIDES.some((side) => holdsFiles(shelf.value?.[side])));

/** Whether the shelf has anything to show: files, work under way, errors or files passed over. */
export const shelfInUse = computed(
  () =>
    shelfHoldsFiles.value ||
    engine.drops.value.length > 0 ||
    SIDES.some((side) => hasRemarks(shelf.value?.[side])),
);

/** Whether anything is on the baseline's side, or on its way there. Until then the shelf speaks of no sides. */
const hasBaseline = computed(
  () =>
    holdsFiles(shelf.value?.baseline) ||
    hasRemarks(shelf.value?.baseline) ||
    engine.drops.value.some((drop) => drop.side === "baseline"),
);

function clear(): void {
  engine.cancelAll();
  for (const { id } of engine.drops.value) engine.dismiss(id);
  engine.edit("clear");
}

export function Shelf() {
  const series = engine.series.open.value;
  return (
    <>
      <div class="bar-line shelf-top">
        <strong>profscope</strong>
        <span class="spacer" />
        {hasBaseline.value && !series && (
          <button
            type="button"
            class="quiet"
            title="Exchange baseline and candidate"
            onClick={() => engine.edit("swap")}
          >
            <Icon name="swap" />
            Swap
          </button>
        )}
        <button type="button" class="quiet" title="Close all files" onClick={clear}>
          Clear
        </button>
      </div>
      <div class="shelf-body">
        {series && showsTrend.value ? (
          <SeriesSection {...series} />
        ) : (
          <>
            {hasBaseline.value && <SideSection side="baseline" />}
            <SideSection side="candidate" />
            {summary.value && !hasBaseline.value && <CompareOffer />}
          </>
        )}
        {((summary.value && hasBaseline.value) || options.value.rules.length > 0) && <Rules />}
      </div>
      <AtWork />
    </>
  );
}

/** The way from one profile to a comparison. */
function CompareOffer() {
  const openChoices = (event: MouseEvent) =>
    openMenu("Earlier runs", below(event.currentTarget), [
      [
        { label: "Choose files…", run: () => chooseFiles("baseline") },
        { label: "Choose a folder…", run: () => chooseFiles("baseline", "folder") },
      ],
    ]);
  return (
    <div class="shelf-offer">
      <button type="button" aria-haspopup="dialog" onClick={openChoices}>
        <Icon name="swap" />
        Compare with earlier runs…
      </button>
    </div>
  );
}

function SideSection({ side }: { side: Side }) {
  const files = shelf.value?.[side];
  const title = hasBaseline.value ? SIDE_NAMES[side] : "Profile";
  const included = files?.runs.filter((run) => run.included && !run.lacksMetric).length ?? 0;
  const openAdd = (event: MouseEvent) =>
    openMenu("Add", below(event.currentTarget), [
      [
        { label: "Add files…", run: () => chooseFiles(side) },
        { label: "Add a folder…", run: () => chooseFiles(side, "folder") },
        { label: "Add a source folder…", run: () => chooseFiles(side, "sources") },
      ],
      [
        files &&
          files.runs.length > 1 && {
            label: "Move or remove runs…",
            run: () => chooseSeveral(side, files.runs),
          },
      ],
    ]);
  return (
    <section class="shelf-section" aria-label={title}>
      <div class="shelf-heading">
        <h2>{title}</h2>
        {included > (hasBaseline.value ? 0 : 1) && <span class="dim">{counted(included, "run")}</span>}
        <span class="spacer" />
        <IconButton icon="plus" label={`Add to the ${title.toLowerCase()}`} onClick={openAdd} />
      </div>
      {hasBaseline.value && !holdsFiles(files) && (
        <p class="shelf-note dim">
          <button type="button" class="link" onClick={() => chooseFiles(side)}>
            {side === "baseline" ? "Add an earlier run" : "Add a later run"}
          </button>{" "}
          to compare.
        </p>
      )}
      <Failures side={side} damaged={files?.damaged ?? []} />
      {files && <Runs side={side} files={files} />}
      {files && <Binaries side={side} files={files} />}
      {files && <Sources side={side} files={files} />}
      {files?.passedOver && <PassedOverFiles side={side} passed={files.passedOver} />}
    </section>
  );
}
