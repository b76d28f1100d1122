// How many of the source files are there, and which are not the version that was profiled.

import { engine, type MisfitSource, type ShelfSide, type Side } from "../../engine/index.ts";
import { counted, grouped } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";
import { chooseFiles } from "../start/inputs.tsx";

/** Beyond this many, the files that do not fit are folded away. */
const FIRST_MISFITS = 3;

export function Sources({ side, files }: { side: Side; files: ShelfSide }) {
  const { sourcesDropped, sourcesFound, sourcesWanted, misfitSources } = files;
  if (sourcesDropped + sourcesWanted === 0) return null;
  const openItems = (event: MouseEvent) =>
    openMenu("Sources", below(event.currentTarget), [
      [
        { label: "Add a source folder…", run: () => chooseFiles(side, "sources") },
        sourcesDropped > 0 && {
          label: `Remove ${counted(sourcesDropped, "source file")}`,
          run: () => engine.edit({ removeSources: { side } }),
        },
      ],
    ]);
  const rowOf = (misfit: MisfitSource) => <Misfit key={misfit.warning} {...misfit} />;
  const folded = misfitSources.slice(FIRST_MISFITS);
  return (
    <>
      <div class="shelf-heading minor">
        <h3>Sources</h3>
        <span class="dim" title="Of the files that the runs have lines in">
          {sourcesWanted > 0
            ? `${grouped(sourcesFound)} of ${grouped(sourcesWanted)}`
            : counted(sourcesDropped, "file")}
        </span>
        <span class="spacer" />
        <IconButton icon="more" label={`Sources of the ${side}`} onClick={openItems} />
      </div>
      {misfitSources.slice(0, FIRST_MISFITS).map(rowOf)}
      {folded.length > 0 && (
        <details class="fold-out">
          <summary class="shelf-row caution">
            <Icon name="right" />
            {grouped(folded.length)} more that do not fit
          </summary>
          {folded.map(rowOf)}
        </details>
      )}
    </>
  );
}

function Misfit({ name, warning }: MisfitSource) {
  return (
    <details class="module">
      <summary class="shelf-row" title={warning}>
        <span class="caution">
          <Icon name="warning" />
        </span>
        <bdi class="file-name">{name}</bdi>
        <span class="total dim">does not fit</span>
      </summary>
      <p class="shelf-note indented">{warning}</p>
    </details>
  );
}
