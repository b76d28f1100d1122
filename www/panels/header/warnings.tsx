// The one strip for all that should make the reader doubt the view.

import { useSignal } from "@preact/signals";
import { Icon } from "../../ui/icon.tsx";

/** A warning starts with the fact, and goes on with what follows and what to do. */
const firstSentence = (warning: string) => warning.split(/(?<=\.) (?=[A-Z])/)[0];

/** Shows a lone warning whole. Of several it shows the facts, and the rest on request. */
export function Warnings({ warnings }: { warnings: string[] }) {
  const isOpen = useSignal(false);
  if (warnings.length === 0) return null;
  const canOpen = warnings.length > 1 && warnings.some((warning) => firstSentence(warning) !== warning);
  const isBrief = canOpen && !isOpen.value;
  return (
    <div class="warning-strip">
      <Icon name="warning" />
      <div role="status" class={isBrief ? "brief" : ""}>
        {warnings.map((warning) => (
          <p key={warning}>{isBrief ? firstSentence(warning) : warning} </p>
        ))}
      </div>
      {canOpen && (
        <button
          type="button"
          class="link"
          aria-expanded={isOpen.value}
          onClick={() => (isOpen.value = isBrief)}
        >
          What to do
        </button>
      )}
    </div>
  );
}
