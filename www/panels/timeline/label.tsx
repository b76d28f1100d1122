// The label of a row of the timeline, which picks its threads.

import type { TimelineRow } from "../../engine/index.ts";
import { changeOptions } from "../../state/actions.ts";
import { options } from "../../state/steps.ts";
import { withOrWithout } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";

interface RowLabelProps {
  row: TimelineRow;
  isUnfolded: boolean;
  onUnfold(group: string, wanted: boolean): void;
}

/** A click shows the row's threads alone, or all again. With Ctrl or Shift it adds them, or takes them away. */
export function RowLabel({ row, isUnfolded, onUnfold }: RowLabelProps) {
  const { group } = row;
  const own = [...new Set(row.threads)].filter(Boolean);
  const { threads } = options.value;
  const chosen = new Set(threads);
  const isPicked = own.length > 0 && own.every((label) => chosen.has(label));
  const canBePicked = own.length > 0 && !!row.cost.text;
  const pick = ({ ctrlKey, metaKey, shiftKey }: MouseEvent) => {
    if (ctrlKey || metaKey || shiftKey) changeOptions({ threads: withOrWithout(threads, own, !isPicked) });
    else changeOptions({ threads: isPicked && chosen.size === own.length ? [] : own });
  };
  const content = (
    <>
      <bdi class={row.isChosen ? "shrinks" : "shrinks dim"}>{row.text}</bdi>
      <span class="dim">{row.cost.text || "-"}</span>
    </>
  );
  return (
    <li class={row.isMember ? "member" : undefined}>
      {group !== undefined && (
        <IconButton
          icon={isUnfolded ? "down" : "right"}
          label={`${isUnfolded ? "Fold" : "List"} ${row.text}`}
          onClick={() => onUnfold(group, !isUnfolded)}
        />
      )}
      {canBePicked ? (
        <button
          type="button"
          class="quiet thread"
          title={`${row.text}\nClick to show only this, and Ctrl+click to add it`}
          aria-pressed={isPicked}
          onClick={pick}
        >
          {content}
        </button>
      ) : (
        <span class="thread" title={row.text}>
          {content}
        </span>
      )}
    </li>
  );
}
