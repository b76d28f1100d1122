// The selected function up close.

import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { engine, type Inspection, type RowKey } from "../../engine/index.ts";
import { useAsk } from "../../state/ask.ts";
import { copyName } from "../../state/clipboard.ts";
import { codeTab } from "../../state/layout.ts";
import { choice, selection, summaryAnswer, tab } from "../../state/overview.ts";
import { prefer, preferences } from "../../state/preferences.ts";
import { amend, options, view } from "../../state/steps.ts";
import { LabelledCost } from "../../ui/costs.tsx";
import { CYCLE_NOTE, CycleTag, doubtOf } from "../../ui/cycles.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { Placeholder } from "../../ui/message.tsx";
import { baseName, Tag, Whereabouts } from "../../ui/name.tsx";
import { below } from "../../ui/popup.tsx";
import { useSize } from "../../ui/size.ts";
import { Splitter } from "../../ui/splitter.tsx";
import { AssemblyPane } from "./assembly.tsx";
import { Neighbours } from "./neighbours.tsx";
import { KindControl } from "./pane.tsx";
import { SourcePane } from "./source.tsx";

export function Inspector() {
  const { inspectorOpen, inspectorFits, inspectorHeight, neighboursWidth } = preferences.value;
  const section = useRef<HTMLElement>(null);
  const size = useSize(section);
  const answer = useAsk(
    "later",
    () =>
      selection.value && {
        options: options.value,
        key: selection.value.function,
        caption: captionFor(selection.value.row),
      },
    (asked) => engine.inspect(asked.options, asked.key),
  );
  const inspection = answer.latest.value?.value;

  // The options or a removed file have taken the function away. Earlier steps keep their selection.
  useSignalEffect(() => {
    if (!answer.fresh.value || !summaryAnswer.fresh.value || engine.busy.value) return;
    const chosen = view.peek().selection;
    // A trace lists a branch whether or not its function has cost.
    const isListed = tab.value === "branches" && chosen && "branch" in chosen.row;
    const isGone = answer.problem.value || (answer.latest.value?.value.isGone && !isListed);
    if (isGone && chosen) amend({ view: { selection: undefined } });
  });

  return (
    <section
      ref={section}
      class={inspectorOpen && inspectorFits ? "inspector fits" : "inspector"}
      aria-label="Inspector"
      style={{ height: inspectorOpen && !inspectorFits ? `${inspectorHeight}px` : undefined }}
    >
      {inspectorOpen && (
        <Splitter
          label="Inspector height"
          pane="below"
          size={size.value?.height ?? inspectorHeight}
          min={120}
          max={Math.max(120, innerHeight - 200)}
          onResize={(height) => prefer({ inspectorHeight: height, inspectorFits: false })}
          onReset={() => prefer({ inspectorFits: true })}
        />
      )}
      <div class="inspector-title" aria-busy={!answer.fresh.value}>
        {inspection ? (
          <Title inspection={inspection} caption={answer.latest.value?.question.caption} />
        ) : (
          <span class="spacer" />
        )}
        <IconButton
          icon={inspectorOpen ? "down" : "up"}
          label={inspectorOpen ? "Fold the inspector" : "Open the inspector"}
          onClick={() => prefer({ inspectorOpen: !inspectorOpen })}
        />
      </div>
      {inspectorOpen && !selection.value && (
        <Placeholder>
          {choice.value
            ? "No function is known at this address."
            : "Select a function to see its callers and its source."}
        </Placeholder>
      )}
      {inspectorOpen && selection.value && (
        <div class="inspector-panes">
          <div class="neighbours" style={{ width: `${neighboursWidth}px` }} aria-busy={!answer.fresh.value}>
            {inspection && (
              <Neighbours
                label="Callers"
                of={inspection.subject}
                rows={inspection.callers}
                more={inspection.moreCallers}
              />
            )}
            {inspection && (
              <Neighbours
                label="Callees"
                of={inspection.subject}
                rows={inspection.callees}
                more={inspection.moreCallees}
              />
            )}
            {inspection && <NeighboursNote inspection={inspection} />}
          </div>
          <Splitter
            label="Callers width"
            pane="left"
            size={neighboursWidth}
            min={200}
            max={900}
            onResize={(size) => prefer({ neighboursWidth: size })}
          />
          <div class="code-pane">
            <KindControl />
            {codeTab.value === "source" ? <SourcePane /> : <AssemblyPane />}
          </div>
        </div>
      )}
    </section>
  );
}

/** Says which costs of the callers and callees are not what they seem. */
function NeighboursNote({
  inspection: { callers, callees, inCycle, estimated },
}: {
  inspection: Inspection;
}) {
  const hasCycles = inCycle || [...callers, ...callees].some(({ cost }) => !cost);
  const notes = [
    estimated && "These costs are estimated. Numbers of calls are of the whole run.",
    hasCycles && CYCLE_NOTE,
  ];
  return estimated || hasCycles ? <p class="view-note">{notes.filter(Boolean).join(" ")}</p> : null;
}

/** Says how the function that is shown stands to `row`, if that is a row of several functions. */
function captionFor(row: RowKey): string | undefined {
  if ("file" in row)
    return row.file ? `Heaviest function of ${baseName(row.file)}:` : "Heaviest function with no file:";
  if ("binary" in row)
    return row.binary ? `Heaviest function of ${row.binary}:` : "Heaviest function with no binary:";
  return "unnamed" in row ? `Heaviest unresolved frame of ${row.unnamed}:` : undefined;
}

function Title({ inspection, caption }: { inspection: Inspection; caption: string | undefined }) {
  const { subject, wholeName, mangledName } = inspection;
  const expanded = useSignal(false);
  const onCopy = (event: MouseEvent) => {
    if (!mangledName) return copyName("full");
    const items = [
      { label: "Copy full name", run: () => copyName("full") },
      { label: "Copy mangled name", run: () => copyName("mangled") },
    ];
    openMenu("Copy name", below(event.currentTarget), [items]);
  };
  return (
    <>
      <div class="inspector-name">
        {caption && (
          <span class="caption dim" title={caption}>
            {caption}
          </span>
        )}
        <h2
          class={expanded.value ? "full-name expanded" : "full-name"}
          tabIndex={expanded.value ? 0 : undefined}
        >
          {subject.fullName}
        </h2>
        {wholeName.length > 120 && (
          <button
            type="button"
            class="link"
            aria-expanded={expanded.value}
            onClick={() => (expanded.value = !expanded.value)}
          >
            {expanded.value ? "less" : "more"}
          </button>
        )}
        <IconButton icon="copy" label="Copy name" onClick={onCopy} />
        {subject.inlined && <Tag>inlined</Tag>}
        {inspection.inCycle && <CycleTag />}
        <Whereabouts subject={subject} />
      </div>
      <div class="figures">
        <LabelledCost label="Self" cost={inspection.own} />
        <LabelledCost
          label="Total"
          cost={inspection.total}
          doubt={doubtOf(inspection.inCycle, inspection.estimated)}
        />
        {inspection.calls && (
          <LabelledCost
            label={inspection.estimated ? "Calls, whole run" : "Calls"}
            cost={inspection.calls}
            bare
          />
        )}
      </div>
    </>
  );
}
