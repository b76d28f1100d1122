// What the heading says of one profile: what was recorded, and where to look first.

import type { Recording, Summary } from "../../engine/index.ts";
import { changeOptions, jumpTo } from "../../state/actions.ts";

/** The command, and the length, samples and threads of the runs. */
export function Recorded({ recording: { command, facts } }: { recording: Recording }) {
  if (!command && facts.length === 0) return null;
  return (
    <p class="recorded dim">
      {command && (
        <code title={command}>
          <bdi>{command}</bdi>
        </code>
      )}
      <span>{facts.join(" · ")}</span>
    </p>
  );
}

/** Says that the threads mostly wait, or else which of the program's own functions is hottest. */
export function FirstFinding({ summary }: { summary: Summary }) {
  const { waiting } = summary.recording;
  const { ownHottest, defaultSelection } = summary;
  if (waiting) {
    return (
      <p class="finding">
        {waiting.text}{" "}
        {waiting.hasIdleThreads && (
          <button type="button" class="link" onClick={() => changeOptions({ hideIdleThreads: true })}>
            Leave out the idle threads
          </button>
        )}
      </p>
    );
  }
  if (!ownHottest || !defaultSelection) return null;
  return (
    <p class="finding">
      Hottest in what looks like your code:{" "}
      <button type="button" class="link" onClick={() => jumpTo(defaultSelection)}>
        <bdi>{ownHottest.name}</bdi>
      </button>
      , {ownHottest.cost}.
    </p>
  );
}
