// The part of the export dialog that only a report and a saved file have: their words, sources and code.

import type { Cover } from "../../engine/index.ts";
import { NO_COVER, cover as openCover, shelf } from "../../state/overview.ts";
import { SIDE_NAMES, SIDES } from "../../state/sides.ts";
import { Check, counted } from "../../ui/controls.tsx";

/** What goes into a report beside its runs. */
export interface Contents {
  includeSources: boolean;
  wholeFiles: boolean;
  includeCode: boolean;
}

/** What was typed, over what the open report says. With names hidden only the former counts. */
export function coverOf(typed: Partial<Cover>, hideNames: boolean): Cover {
  return { ...(hideNames ? NO_COVER : openCover.value), ...typed };
}

interface CoverProps {
  cover: Cover;
  /** The builds of a series have their names already. */
  withSeries: boolean;
  onType(change: Partial<Cover>): void;
}

/** The fields for the title, the note and the name of each build that has runs. */
export function CoverFields({ cover, withSeries, onType }: CoverProps) {
  const sides = SIDES.filter((side) => !withSeries && shelf.value?.[side].runs.length);
  const field = (part: keyof Cover, label: string, hint: string) => (
    <label key={part} class={part}>
      {label}
      <input
        type="text"
        // The browser would keep what is typed, and may sync it.
        autocomplete="off"
        spellcheck={false}
        placeholder={hint}
        value={cover[part]}
        onInput={({ currentTarget }) => onType({ [part]: currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="cover-fields">
      {field("title", "Title", "What this is about")}
      {field("note", "Note", "What the reader should know")}
      {sides.map((side) =>
        field(
          `${side}Name`,
          `${sides.length > 1 ? SIDE_NAMES[side] : "Build"} name`,
          "A commit or a version",
        ),
      )}
    </div>
  );
}

interface ContentsProps {
  contents: Contents;
  hideNames: boolean;
  /** A series takes whole files or none. */
  withSeries: boolean;
  onChange(change: Partial<Contents>): void;
}

/** The boxes for source text and code. Each says what the reader gets with it, and without. */
export function ContentChecks({ contents, hideNames, withSeries, onChange }: ContentsProps) {
  const hasSources = contents.includeSources && !hideNames;
  const files = Math.max(...SIDES.map((side) => shelf.value?.[side].sourcesFound ?? 0));
  const part = withSeries
    ? "in each build, all of about"
    : contents.wholeFiles && hasSources
      ? "all of"
      : "only the lines around the cost, from";
  return (
    <>
      <div class="choice">
        <Check
          checked={hasSources}
          disabled={hideNames}
          onChange={(includeSources) => onChange({ includeSources })}
        >
          Include source text{" "}
          <span class="dim">{files > 0 ? `${part} ${counted(files, "file")}` : "none is open"}</span>
        </Check>
        {files > 0 && !hasSources && !hideNames && (
          <p class="caution">Without it, the reader sees the hot line's number, and not the line.</p>
        )}
        {files > 0 && hasSources && !withSeries && (
          <Check checked={contents.wholeFiles} onChange={(wholeFiles) => onChange({ wholeFiles })}>
            Whole files
          </Check>
        )}
      </div>
      <Check
        checked={contents.includeCode && !hideNames}
        disabled={hideNames}
        onChange={(includeCode) => onChange({ includeCode })}
      >
        Include machine code <span class="dim">for Assembly, of the functions that have cost</span>
      </Check>
    </>
  );
}
