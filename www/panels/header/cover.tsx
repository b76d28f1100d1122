// What the author of a report says to its reader: a title, the names of the builds, and a note.

import { cover, shelf } from "../../state/overview.ts";

/** It draws nothing unless the open runs came with such words. */
export function CoverBanner() {
  if (!shelf.value) return null;
  const { title, note, baselineName, candidateName } = cover.value;
  if (!(title || note || baselineName || candidateName)) return null;
  const hasBoth = shelf.value.baseline.runs.length > 0 && shelf.value.candidate.runs.length > 0;
  const build = (role: string, name: string) =>
    name && (
      <span class="build">
        <span class="dim">{hasBoth ? role : "Build"}</span> <bdi>{name}</bdi>
      </span>
    );
  return (
    <section class="cover" aria-label="Report">
      <div class="cover-line">
        {title && <h2 dir="auto">{title}</h2>}
        {build("Baseline", baselineName)}
        {build("Candidate", candidateName)}
      </div>
      {note && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long note scrolls, also by keyboard
        <p dir="auto" tabIndex={0}>
          {note}
        </p>
      )}
    </section>
  );
}
