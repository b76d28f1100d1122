import type { Timeline } from "../../engine/index.ts";

/** What the colours of the rows on screen mean, and how fine their times are. */
export function Legend({ timeline: { rows, heaps, lit, showsWaits, resolution } }: { timeline: Timeline }) {
  const entries = [
    { kind: showsWaits ? "lit-wait" : "lit", text: lit },
    { kind: "work", text: heaps.some((heap) => heap.hasGaps) && "snapshot with stacks" },
    { kind: "blocked", text: rows.some((row) => row.waiting.length > 0) && "blocked" },
    { kind: "preempted", text: rows.some((row) => row.preempted.some(Boolean)) && "preempted" },
  ];
  return (
    <ul class="legend" aria-label="Legend of the timeline">
      {entries.map(
        ({ kind, text }) =>
          text && (
            <li key={kind}>
              <span class={`swatch swatch-${kind}`} />
              <bdi class="shrinks">{text}</bdi>
            </li>
          ),
      )}
      {resolution && (
        <li title="The recording is so long that samples within this time were merged">
          resolution {resolution}
        </li>
      )}
    </ul>
  );
}
