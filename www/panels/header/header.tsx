// The top line: which view, of what, and what to do with it.

import { COMMANDS } from "../../commands/commands.ts";
import { engine, type Summary, type TabState } from "../../engine/index.ts";
import { showMetric, showTab } from "../../state/actions.ts";
import { shelfOpen } from "../../state/layout.ts";
import { summary, tab } from "../../state/overview.ts";
import { counted, Opener, Select } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { below } from "../../ui/popup.tsx";
import { openExport } from "../export/export.tsx";
import { warningCount } from "../shelf/shelf.tsx";
import { openPageMenu } from "./page-menu.ts";
import { SearchField } from "./search.tsx";
import { openSwitches } from "./switches.ts";
import { ThreadsControl } from "./threads.tsx";

export function Header() {
  const shown = summary.value;
  const warnings = shelfOpen.value ? 0 : warningCount.value;
  const copies = [COMMANDS.copyRows, COMMANDS.copyStack, COMMANDS.copyName].map(({ label, run }) => ({
    label,
    run,
  }));
  return (
    <div class="bar-line header">
      <button
        type="button"
        class="quiet shelf-toggle"
        aria-label={warnings > 0 ? `Files, ${counted(warnings, "warning")}` : "Files"}
        title="Show or hide the files"
        aria-expanded={shelfOpen.value}
        onClick={() => (shelfOpen.value = !shelfOpen.value)}
      >
        <Icon name="shelf" />
        {warnings > 0 && <span class="badge">{warnings}</span>}
      </button>
      {(shown || engine.series.open.value) && <Tabs tabs={shown?.tabs ?? []} />}
      {shown && <MetricControl summary={shown} />}
      {shown && <ThreadsControl />}
      {shown && <Opener onClick={openSwitches}>Frames</Opener>}
      <span class="spacer" />
      {shown && <SearchField />}
      {shown && tab.value !== "trend" && (
        <Opener onClick={(event) => openMenu("Copy", below(event.currentTarget), [copies])}>Copy</Opener>
      )}
      {shown && (
        <button type="button" class="quiet" onClick={openExport}>
          Export
        </button>
      )}
      <IconButton icon="more" label="Theme, keys and more" onClick={openPageMenu} />
    </div>
  );
}

function Tabs({ tabs }: { tabs: TabState[] }) {
  // Few profiles have branch records, so that view is not even offered to the others.
  const offered = tabs.filter((each) => each.tab !== "branches" || !each.disabled);
  if (engine.series.open.value) offered.unshift({ tab: "trend", disabled: undefined });
  const onKeyDown = (event: KeyboardEvent) => {
    const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step && !event.altKey)
      buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
  };
  return (
    <div role="tablist" class="tabs" aria-label="View" onKeyDown={onKeyDown}>
      {offered.map(({ tab: each, disabled }) => (
        <button
          key={each}
          type="button"
          role="tab"
          aria-selected={each === tab.value}
          aria-disabled={disabled !== undefined}
          tabIndex={each === tab.value ? 0 : -1}
          title={disabled ?? `${COMMANDS[each].label} (${COMMANDS[each].keys[0]})`}
          onClick={() => showTab(each)}
        >
          {COMMANDS[each].label}
        </button>
      ))}
    </div>
  );
}

/** Where the runs measure different things, each metric stands under the runs that have it. */
function MetricControl({ summary: { metric, metricGroups } }: { summary: Summary }) {
  const choices = metricGroups.flatMap(({ runs, metrics }) =>
    metrics.map(({ name, title }) => ({
      value: name,
      label: title ? `${name}: ${title}` : name,
      group: metricGroups.length > 1 ? runs : undefined,
    })),
  );
  if (choices.length < 2) return null;
  return <Select label="Metric" choices={choices} value={metric} onChoose={showMetric} />;
}
