// Asks whether a drop whose runs lie in many folders is a series of builds.

import { engine } from "../../engine/index.ts";
import { counted } from "../../ui/controls.tsx";

/** It draws nothing unless there is such a drop. */
export function SeriesOffer() {
  const offer = engine.series.offer.value;
  if (!offer) return null;
  const { builds, waits } = offer;
  return (
    <section class="bar-line series-offer" aria-label="A series of builds">
      <p role="status">
        <strong>Is this a series of builds?</strong> The runs lie in {counted(builds.length, "folder")}, from{" "}
        <bdi>{builds[0]?.name}</bdi> to <bdi>{builds.at(-1)?.name}</bdi>.{" "}
        {!waits && "They are shown here as one build."}
      </p>
      <button type="button" class="primary" onClick={() => engine.series.start(builds)}>
        Open as a series
      </button>
      <button type="button" onClick={engine.series.withdrawOffer}>
        {waits ? "Add them up" : "Keep as one"}
      </button>
    </section>
  );
}
