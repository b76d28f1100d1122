// What the colours of the flame graph mean.

import type { ColourBy, LegendEntry, Owner } from "../../engine/index.ts";
import { addFilter } from "../../state/actions.ts";
import { appliedTheme } from "../../state/preferences.ts";
import { go, view } from "../../state/steps.ts";
import { Opener, Select } from "../../ui/controls.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { below, type Point } from "../../ui/popup.tsx";

const COLOURINGS = [
  { value: "package", label: "Colour by package" },
  { value: "binary", label: "Colour by binary" },
  { value: "cost", label: "Colour by self cost" },
] as const;

/** The owners in the order of the legend, each with its caption. The kernel's one entry speaks for itself. */
const OWNERS: [Owner, caption: string][] = [
  ["own", "Yours"],
  ["unnamed", "No symbols"],
  ["library", "Libraries"],
  ["system", "System"],
  ["kernel", ""],
];

const GUESS = "Whose code a package is, is guessed from names and paths.";

/** Generous widths in pixels, for choosing how many entries fit on the line. */
const WIDTHS = { controls: 290, letter: 6.8, entry: 30, caption: 55 };

/** The first entries that fit in `room` pixels. */
function fitting(entries: LegendEntry[], room: number): LegendEntry[] {
  const owners = new Set<Owner | undefined>();
  let used = WIDTHS.controls;
  const tooMany = entries.findIndex(({ text, package: part }) => {
    used += WIDTHS.entry + WIDTHS.letter * (text.length + (part?.ownShare.length ?? 0));
    if (!owners.has(part?.owner)) used += WIDTHS.caption;
    owners.add(part?.owner);
    return used > room;
  });
  return tooMany < 0 ? entries : entries.slice(0, tooMany);
}

function openPackageMenu({ text, package: part }: LegendEntry, at: Point | undefined): void {
  if (!part) return;
  openMenu(text, at, [
    [
      { label: `Hide ${text}: give its cost to the callers`, run: () => addFilter("hide", part.target) },
      { label: `Collapse ${text} into one frame`, run: () => addFilter("squash", part.target) },
    ],
  ]);
}

function openRest(rest: LegendEntry[], at: Point | undefined): void {
  const groups = OWNERS.map(([owner]) => rest.filter((entry) => entry.package?.owner === owner));
  const item = (entry: LegendEntry) => ({
    label: `${entry.text}, ${entry.package?.ownShare} self`,
    swatch: entry.fill[appliedTheme.value],
    run: () => openPackageMenu(entry, at),
  });
  openMenu(
    "Packages",
    at,
    groups.map((group) => group.map(item)),
  );
}

function Swatch({ entry }: { entry: LegendEntry }) {
  return <span class="swatch" style={{ background: entry.fill[appliedTheme.value] }} />;
}

function Packages({ entries, caption }: { entries: LegendEntry[]; caption: string }) {
  if (entries.length === 0) return null;
  return (
    <li>
      {caption && <span title={GUESS}>{caption}</span>}
      {entries.map((entry) => (
        <button
          key={entry.package?.name}
          type="button"
          class="quiet"
          aria-haspopup="dialog"
          title={`${entry.package?.name || entry.text}\n${entry.package?.ownShare} of the total is its self cost.\n${GUESS}`}
          onClick={(event) => openPackageMenu(entry, below(event.currentTarget))}
        >
          <Swatch entry={entry} />
          <bdi>{entry.text}</bdi> <span class="dim">{entry.package?.ownShare}</span>
        </button>
      ))}
    </li>
  );
}

/** The line under the graph of one profile: the choice of colours, and their meaning. It is `width` pixels wide. */
export function ColourLegend({ entries, width }: { entries: LegendEntry[]; width: number }) {
  const steps = entries.filter((entry) => !entry.package);
  const packages = entries.filter((entry) => entry.package);
  const listed = fitting(packages, width);
  const rest = packages.slice(listed.length);
  return (
    <div class="bar-line colour-legend">
      <Select<ColourBy>
        label="Colour"
        choices={COLOURINGS}
        value={view.value.colourBy}
        onChoose={(colourBy) => go({ view: { colourBy } })}
      />
      <ul class="legend" aria-label="Legend">
        {steps.map((entry) => (
          <li key={entry.text}>
            <Swatch entry={entry} />
            {entry.text}
          </li>
        ))}
        {OWNERS.map(([owner, caption]) => (
          <Packages
            key={owner}
            caption={caption}
            entries={listed.filter((entry) => entry.package?.owner === owner)}
          />
        ))}
      </ul>
      {listed.length > 0 && <span class="dim">(self cost)</span>}
      {rest.length > 0 && (
        <Opener onClick={(event) => openRest(rest, below(event.currentTarget))}>More</Opener>
      )}
    </div>
  );
}

/** The legend of a comparison. */
export function ChangeLegend() {
  return (
    <ul class="legend" aria-label="Legend">
      <li class="wide">width: baseline + candidate</li>
      <li>
        <span class="swatch swatch-more" />▲ more
      </li>
      <li>
        <span class="swatch swatch-less" />▼ less
      </li>
      <li>
        <span class="swatch swatch-more swatch-new" />
        new
      </li>
      <li>
        <span class="swatch swatch-less swatch-gone" />
        gone
      </li>
      <li>
        <span class="swatch" />
        same or noise
      </li>
    </ul>
  );
}
