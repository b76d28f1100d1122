// Moves or removes several runs at once.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { type Edit, engine, type ItemId, type RunRow, type Side } from "../../engine/index.ts";
import { otherSide } from "../../state/sides.ts";
import { Check, counted, withOrWithout } from "../../ui/controls.tsx";
import { closePopup, popup } from "../../ui/popup.tsx";

/** Opens the dialog in which runs are picked to move or remove, with `first` already ticked. */
export function chooseSeveral(side: Side, runs: RunRow[], first: ItemId[] = []): void {
  popup.value = { title: "Move or remove runs", content: <Several side={side} runs={runs} first={first} /> };
}

function Several({ side, runs, first }: { side: Side; runs: RunRow[]; first: ItemId[] }) {
  const chosen = useSignal(first);
  const lastClicked = useRef(runs.findIndex((run) => first.includes(run.item)));
  const items = chosen.value;
  const all = runs.map((run) => run.item);

  const click = (index: number, { shiftKey }: MouseEvent) => {
    const from = shiftKey && lastClicked.current >= 0 ? lastClicked.current : index;
    const range = all.slice(Math.min(from, index), Math.max(from, index) + 1);
    chosen.value = withOrWithout(items, range, !items.includes(all[index] ?? 0));
    lastClicked.current = index;
  };
  const apply = (edit: Edit) => () => {
    closePopup();
    engine.edit(edit);
  };

  return (
    <div class="several">
      <Check
        checked={items.length === all.length}
        mixed={items.length > 0 && items.length < all.length}
        onChange={(checked) => (chosen.value = checked ? all : [])}
      >
        All <span class="dim">Shift-click chooses a range.</span>
      </Check>
      <div class="several-list">
        {runs.map((run, index) => (
          <label key={run.item} class="check">
            <input
              type="checkbox"
              checked={items.includes(run.item)}
              onClick={(event) => click(index, event)}
            />
            <bdi class="file-name">{run.path}</bdi>
            <span class="total dim">{run.total.text || 0}</span>
          </label>
        ))}
      </div>
      <div class="several-buttons">
        <button type="button" disabled={items.length === 0} onClick={apply({ remove: { items } })}>
          Remove
        </button>
        <button
          type="button"
          class="primary"
          disabled={items.length === 0}
          onClick={apply({ move: { items, to: otherSide(side) } })}
        >
          Move {items.length > 0 && counted(items.length, "run")} to the {otherSide(side)}
        </button>
      </div>
    </div>
  );
}
