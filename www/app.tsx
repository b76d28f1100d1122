// The window: the empty page, or the shelf beside a view above the inspector.

import { useComputed, useSignalEffect } from "@preact/signals";
import { COMMANDS } from "./commands/commands.ts";
import { engine } from "./engine/index.ts";
import { CoverBanner } from "./panels/header/cover.tsx";
import { Header } from "./panels/header/header.tsx";
import { Headline } from "./panels/header/headline.tsx";
import { Inspector } from "./panels/inspector/inspector.tsx";
import { SeriesOffer } from "./panels/series/offer.tsx";
import { PairBar } from "./panels/series/pair.tsx";
import { failures, Shelf, shelfInUse } from "./panels/shelf/shelf.tsx";
import { DropHalves, FileChoosers } from "./panels/start/inputs.tsx";
import { Start } from "./panels/start/start.tsx";
import { Timeline } from "./panels/timeline/timeline.tsx";
import { narrow, shelfOpen, viewHeight } from "./state/layout.ts";
import { runs, shelfAnswer, summary, summaryAnswer, tab } from "./state/overview.ts";
import { prefer, preferences } from "./state/preferences.ts";
import { setRange } from "./state/range.ts";
import { isPairComing } from "./state/series.ts";
import { FIRST_STEP, go, options } from "./state/steps.ts";
import { toast } from "./state/toast.ts";
import { Failure, Placeholder } from "./ui/message.tsx";
import { PopupHost } from "./ui/popup.tsx";
import { Splitter } from "./ui/splitter.tsx";
import { BranchesView } from "./views/branches.tsx";
import { FlameView } from "./views/flame/flame.tsx";
import { FunctionsView } from "./views/functions.tsx";
import { GraphView } from "./views/graph/graph.tsx";
import { TreeView } from "./views/tree.tsx";
import { TrendView } from "./views/trend/trend.tsx";

const VIEWS = {
  tree: TreeView,
  flame: FlameView,
  functions: FunctionsView,
  graph: GraphView,
  branches: BranchesView,
};

const isWorking = () => engine.busy.value || !summaryAnswer.fresh.value || !shelfAnswer.fresh.value;

/** The whole page: the start page or the workspace, with the dialogs and the toast above it. */
export function App() {
  const isEmpty = useComputed(
    () => !summary.value && !shelfInUse.value && !isWorking() && !engine.series.open.value,
  );
  return (
    <>
      <FileChoosers />
      {isEmpty.value ? <Start /> : <Workspace />}
      <DropHalves />
      <PopupHost />
      <div class="toast" role="status">
        {toast.value || null}
      </div>
    </>
  );
}

function Workspace() {
  const { shelfWidth } = preferences.value;

  // An error must be seen, also where the shelf was folded away.
  const lastFailure = useComputed(() => failures.value.at(-1));
  useSignalEffect(() => {
    if (lastFailure.value !== undefined) shelfOpen.value = true;
  });

  return (
    <div class="workspace">
      {shelfOpen.value && (
        <aside class="shelf" aria-label="Files" style={{ width: `${shelfWidth}px` }}>
          <Shelf />
          {!narrow.value && (
            <Splitter
              label="Shelf width"
              pane="left"
              size={shelfWidth}
              min={180}
              max={520}
              onResize={(size) => prefer({ shelfWidth: size })}
            />
          )}
        </aside>
      )}
      {shelfOpen.value && narrow.value && (
        <div class="scrim" aria-hidden="true" onClick={() => (shelfOpen.value = false)} />
      )}
      <main>
        <CoverBanner />
        <Header />
        <SeriesOffer />
        {tab.value === "trend" ? <TrendView /> : <OfRuns tab={tab.value} />}
      </main>
    </div>
  );
}

/** The view of the runs on the shelf, with all that is around it. */
function OfRuns({ tab }: { tab: keyof typeof VIEWS | undefined }) {
  const { inspectorFits, inspectorOpen } = preferences.value;
  const listHeight = inspectorFits && inspectorOpen && viewHeight.value;
  const shown = isPairComing.value ? undefined : summary.value;
  const View = shown && tab && VIEWS[tab];
  return (
    <>
      <PairBar />
      {!isPairComing.value && <Timeline />}
      {shown && <Headline summary={shown} />}
      {View && tab ? (
        <div
          class="view"
          role="tabpanel"
          aria-label={COMMANDS[tab].label}
          style={{ maxHeight: listHeight ? `${listHeight}px` : undefined }}
        >
          <View />
        </div>
      ) : (
        <NoView />
      )}
      {shown && <Inspector />}
    </>
  );
}

function NoView() {
  const problem = summaryAnswer.problem.value;
  const failed = failures.value.length > 0;
  const reason =
    runs.value.length > 0
      ? "Every run is left out. Tick one under Files."
      : `${failed ? "Nothing could be opened" : "No profile yet"}. Drop a profile anywhere.`;
  return (
    <div class="view view-body">
      <h1 class="unseen">profscope</h1>
      {!isWorking() && problem && runs.value.some((run) => run.included) ? (
        <Failure message={problem}>
          {options.value.time && (
            <button type="button" onClick={() => setRange("candidate", undefined)}>
              Remove the range of time
            </button>
          )}
          {options.value !== FIRST_STEP.options && (
            <button type="button" onClick={() => go(FIRST_STEP)}>
              Reset filters and rules
            </button>
          )}
        </Failure>
      ) : (
        <Placeholder>
          {engine.series.offer.value?.waits
            ? "Nothing has been read yet."
            : isWorking()
              ? "Reading…"
              : reason}
        </Placeholder>
      )}
    </div>
  );
}
