// Under the header: how much there is, what is left out, what changed and what to distrust.

import type { AnalysisOptions, Side, Summary } from "../../engine/index.ts";
import { changeOptions, jumpTo, removeFilter, showSide } from "../../state/actions.ts";
import { shelf, story, summaryAnswer } from "../../state/overview.ts";
import { setRange } from "../../state/range.ts";
import { SIDES } from "../../state/sides.ts";
import { options } from "../../state/steps.ts";
import { adviceText } from "../../ui/advice.ts";
import { Segments } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { FirstFinding, Recorded } from "./recording.tsx";
import { SearchResult } from "./search.tsx";
import { SWITCH_CHIPS, type Switch } from "./switches.ts";
import { Warnings } from "./warnings.tsx";

const SCALES = [
  { value: "perRun", label: "Per run", hint: "The mean of each side's runs" },
  { value: "sum", label: "Sum", hint: "Each side's runs added up" },
  { value: "share", label: "Share", hint: "The part of each side's total, for recordings of unequal length" },
] as const;

const SHOWN_SIDES = [
  { value: "baseline", label: "Baseline", hint: "The baseline alone (b)" },
  { value: "candidate", label: "Candidate", hint: "The candidate alone (b)" },
  { value: undefined, label: "Change", hint: "Candidate minus baseline (b)" },
] as const;

export function Headline({ summary }: { summary: Summary }) {
  const doubtfulSums = SIDES.flatMap((side) => shelf.value?.[side].warnings ?? []);
  const phrases = story.value?.phrases ?? [];
  return (
    <div class="overview">
      <div class="bar-line headline">
        <h1 title={summary.total.value.exact} aria-busy={!summaryAnswer.fresh.value}>
          {summary.headline}
        </h1>
        {summary.showing && <span class="caution">{summary.showing}</span>}
        <Chips summary={summary} />
        <Recorded recording={summary.recording} />
        <span class="spacer" />
        <SearchResult />
        {summary.comparing && (
          <Segments
            label="Scale"
            choices={SCALES}
            value={options.value.scale}
            onChoose={(scale) => changeOptions({ scale })}
          />
        )}
        {summary.comparing && (
          <Segments label="Side shown" choices={SHOWN_SIDES} value={options.value.only} onChoose={showSide} />
        )}
      </div>
      {summary.comparing && (
        <p class="story">
          {phrases.map(({ text, link }) =>
            link ? (
              <button type="button" class="link" onClick={() => jumpTo(link)}>
                {text}
              </button>
            ) : (
              text
            ),
          )}{" "}
          <span class="dim">{[summary.rangeNote, summary.noise].filter(Boolean).join(" ")}</span>
        </p>
      )}
      <FirstFinding summary={summary} />
      <Warnings warnings={[...doubtfulSums, ...summary.warnings.map(adviceText)]} />
    </div>
  );
}

/** A chip for each filter, which takes it off again. */
export function Chips({ summary }: { summary: Summary }) {
  const now = options.value;
  const chip = (text: string, change: AnalysisOptions) => ({ text, remove: () => changeOptions(change) });
  const rangeChip = (text: string | undefined, side: Side) =>
    text ? [{ text, remove: () => setRange(side, undefined) }] : [];
  const chips = [
    ...rangeChip(summary.timeChip, "candidate"),
    ...rangeChip(summary.baseTimeChip, "baseline"),
    ...summary.chips.map((text, index) => ({ text, remove: () => removeFilter(index) })),
    ...(Object.keys(SWITCH_CHIPS) as Switch[])
      .filter((name) => now[name])
      .map((name) => chip(SWITCH_CHIPS[name], { [name]: false })),
    ...(now.threadPattern ? [chip(`threads: ${now.threadPattern}`, { threadPattern: undefined })] : []),
    ...now.labels.map((label) =>
      chip(`${label.key}=${label.value}`, { labels: now.labels.filter((each) => each !== label) }),
    ),
  ];
  return (
    <>
      {chips.map(({ text, remove }) => (
        <span key={text} class="chip">
          <bdi title={text}>{text}</bdi>
          <IconButton icon="close" label={`Remove ${text}`} onClick={remove} />
        </span>
      ))}
    </>
  );
}
