// What has been dropped, on which side, and what is still missing.

import { computed } from "@preact/signals";
import { engine, type ShelfSide, type Side } from "../engine/index.ts";
import { counted } from "../parts/controls.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { below } from "../parts/popup.tsx";
import { chooseFiles } from "../start/inputs.tsx";
import { runs, shelf, summary } from "../state/overview.ts";
import { SIDE_NAMES, SIDES } from "../state/sides.ts";
import { Binaries, isMinor } from "./binaries.tsx";
import { Backlog, DropRow } from "./drops.tsx";
import { Rules } from "./rules.tsx";
import { ownNotices, Runs } from "./runs.tsx";

/** What the header shows while the shelf is folded away. */
export const warningCount = computed(() => {
  const modules = SIDES.flatMap((side) => shelf.value?.[side].modules ?? []);
  return (
    engine.drops.value.filter((drop) => drop.problem).length +
    runs.value.filter((run) => run.conflict || run.outlier || ownNotices(run).length > 0).length +
    modules.filter((module) => module.warns && !isMinor(module)).length
  );
});

function holdsFiles(files: ShelfSide | undefined): boolean {
  return !!files && files.runs.length + files.binaries.length + files.sourcesDropped > 0;
}

function inUse(side: Side): boolean {
  return holdsFiles(shelf.value?.[side]) || engine.drops.value.some((drop) => drop.side === side);
}

export const shelfInUse = computed(() => SIDES.some(inUse));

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
        <Backlog />
        {SIDES.map((side) => (
          <SideSection key={side} side={side} />
        ))}
        {summary.value && <Rules />}
      </div>
    </>
  );
}

function SideSection({ side }: { side: Side }) {
  const files = shelf.value?.[side];
  const included = files?.runs.filter((run) => run.included).length ?? 0;
  const openAdd = (event: MouseEvent) =>
    openMenu("Add", below(event.currentTarget), [
      [
        { label: "Add files…", run: () => chooseFiles(side) },
        { label: "Add a folder…", run: () => chooseFiles(side, "folder") },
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
      {!inUse(side) && !engine.busy.value && (
        <p class="shelf-note dim">
          <button type="button" class="link" onClick={() => chooseFiles(side)}>
            {side === "baseline" ? "Add an earlier run" : "Add a later run"}
          </button>{" "}
          to compare.
        </p>
      )}
      {engine.drops.value
        .filter((drop) => drop.side === side)
        .map((drop) => (
          <DropRow key={drop.id} drop={drop} />
        ))}
      {files && <Runs side={side} runs={files.runs} />}
      {files && <Binaries side={side} files={files} />}
      {files && <Sources side={side} files={files} />}
    </section>
  );
}

function Sources({
  side,
  files: { sourcesDropped, sourcesFound, sourcesWanted },
}: {
  side: Side;
  files: ShelfSide;
}) {
  if (sourcesDropped + sourcesWanted === 0) return null;
  const openItems = (event: MouseEvent) =>
    openMenu("Sources", below(event.currentTarget), [
      [
        { label: "Add a source folder…", run: () => chooseFiles(side, "folder") },
        sourcesDropped > 0 && {
          label: `Remove ${counted(sourcesDropped, "source file")}`,
          run: () => engine.edit({ removeSources: { side } }),
        },
      ],
    ]);
  return (
    <div class="shelf-heading minor">
      <h3>Sources</h3>
      <span class="dim" title="Of the files that the runs have lines in">
        {sourcesWanted > 0 ? `${sourcesFound} of ${sourcesWanted}` : counted(sourcesDropped, "file")}
      </span>
      <span class="spacer" />
      <IconButton icon="more" label={`Sources of the ${side}`} onClick={openItems} />
    </div>
  );
}
