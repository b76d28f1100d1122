// The selected function up close.

import { useSignal, useSignalEffect } from "@preact/signals";
import { engine, type Inspection } from "../../engine/index.ts";
import { useAsk } from "../../state/ask.ts";
import { copyName } from "../../state/clipboard.ts";
import { codeTab } from "../../state/layout.ts";
import { selection, summaryAnswer } from "../../state/overview.ts";
import { prefer, preferences } from "../../state/preferences.ts";
import { amend, options, view } from "../../state/steps.ts";
import { LabelledCost } from "../../ui/costs.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { Placeholder } from "../../ui/message.tsx";
import { Tag, Whereabouts } from "../../ui/name.tsx";
import { below } from "../../ui/popup.tsx";
import { Splitter } from "../../ui/splitter.tsx";
import { AssemblyPane } from "./assembly.tsx";
import { Neighbours } from "./neighbours.tsx";
import { KindControl } from "./pane.tsx";
import { SourcePane } from "./source.tsx";

export function Inspector() {
  const { inspectorOpen, inspectorHeight, neighboursWidth } = preferences.value;
  const answer = useAsk(
    "later",
    () => selection.value && { options: options.value, key: selection.value.function },
    (asked) => engine.inspect(asked.options, asked.key),
  );
  const inspection = answer.latest.value?.value;

  // A filter or a removed file has taken the function away.
  useSignalEffect(() => {
    const isGone = answer.fresh.value && answer.problem.value && summaryAnswer.fresh.value;
    if (isGone && view.peek().selection) amend({ view: { selection: undefined } });
  });

  return (
    <section
      class="inspector"
      aria-label="Inspector"
      style={{ height: inspectorOpen ? `${inspectorHeight}px` : "auto" }}
    >
      {inspectorOpen && (
        <Splitter
          label="Inspector height"
          pane="below"
          size={inspectorHeight}
          min={120}
          max={Math.max(120, innerHeight - 200)}
          onResize={(size) => prefer({ inspectorHeight: size })}
        />
      )}
      <div class="inspector-title" aria-busy={!answer.fresh.value}>
        {inspection ? <Title inspection={inspection} /> : <span class="spacer" />}
        <IconButton
          icon={inspectorOpen ? "down" : "up"}
          label={inspectorOpen ? "Fold the inspector" : "Open the inspector"}
          onClick={() => prefer({ inspectorOpen: !inspectorOpen })}
        />
      </div>
      {inspectorOpen && !selection.value && (
        <Placeholder>Select a function to see its callers and its source.</Placeholder>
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

function Title({ inspection }: { inspection: Inspection }) {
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
        {inspection.inCycle && (
          <Tag title="Part of a cycle of calls, so its total is a lower bound">cycle</Tag>
        )}
        <Whereabouts subject={subject} />
      </div>
      <div class="figures">
        <LabelledCost label="Self" cost={inspection.own} />
        <LabelledCost label="Total" cost={inspection.total} />
        {inspection.calls && <LabelledCost label="Calls" cost={inspection.calls} bare />}
      </div>
    </>
  );
}
