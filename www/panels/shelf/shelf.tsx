// What has been dropped, on which side, and what is still missing.

import { computed } from "@preact/signals";
import { engine, type ShelfSide, type Side } from "../../engine/index.ts";
import { runs, shelf, summary } from "../../state/overview.ts";
import { SIDE_NAMES, SIDES } from "../../state/sides.ts";
import { counted } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";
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

function clear(): void {
  engine.cancelAll();
  for (const { id } of engine.drops.value) engine.dismiss(id);
  engine.edit("clear");
}

export function Shelf() {
  return (
    <>
      <div class="bar-line shelf-top">
        <strong>profscope</strong>
        <span class="spacer" />
        <button
          type="button"
          class="quiet"
          title="Exchange baseline and candidate"
          onClick={() => engine.edit("swap")}
        >
          <Icon name="swap" />
          Swap
        </button>
        <button type="button" class="quiet" title="Close all files" onClick={clear}>
          Clear
        </button>
      </div>
      <div class="shelf-body">
        {SIDES.map((side) => (
          <SideSection key={side} side={side} />
        ))}
        {summary.value && <Rules />}
      </div>
      <AtWork />
    </>
  );
}

function SideSection({ side }: { side: Side }) {
  const files = shelf.value?.[side];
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
    <section class="shelf-section" aria-label={SIDE_NAMES[side]}>
      <div class="shelf-heading">
        <h2>{SIDE_NAMES[side]}</h2>
        {included > 0 && <span class="dim">{counted(included, "run")}</span>}
        <span class="spacer" />
        <IconButton icon="plus" label={`Add to the ${side}`} onClick={openAdd} />
      </div>
      {!holdsFiles(files) && (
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
