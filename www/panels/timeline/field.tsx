// A range as text, in the spelling of `--time`.

import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { engine, type Side } from "../../engine/index.ts";
import { plainMessageOf } from "../../state/ask.ts";
import { time as openTime, setRange, withRange } from "../../state/range.ts";
import { options } from "../../state/steps.ts";
import { say } from "../../state/toast.ts";

interface RangeFieldProps {
  side: Side;
  label: string;
  /** The present range, as the core spells it. */
  spelled: string;
}

/** Shows the range of `side`, and takes another on Enter. One that the core refuses changes nothing. */
export function RangeField({ side, label, spelled }: RangeFieldProps) {
  const typed = useSignal<string | undefined>(undefined);
  const isRefused = useSignal(false);
  const reset = () => {
    typed.value = undefined;
    isRefused.value = false;
  };
  useLayoutEffect(reset, [spelled]);

  async function apply(text: string): Promise<void> {
    try {
      const range = text.trim() ? await engine.timeRange(text) : undefined;
      const { time } = await engine.summary({ ...options.value, ...withRange(side, range) });
      const isSame = (side === "candidate" ? time?.range : time?.baseRange) === spelled;
      if (isSame) reset();
      else setRange(side, range);
    } catch (error) {
      const { what, remedy = "" } = plainMessageOf(error);
      isRefused.value = true;
      say(`${what.charAt(0).toUpperCase()}${what.slice(1)}. ${remedy}`);
    }
  }

  const clock = openTime.value?.clock ?? "nanoseconds";
  return (
    <input
      type="text"
      class={`range-field range-field-${side}`}
      aria-label={label}
      title={
        clock === "nanoseconds"
          ? `${label} in seconds, or with ms or us: 1.5..2, 300ms.. or ..0.7`
          : `${label} in ${clock}, with k, M or G: 300k..1.5M`
      }
      placeholder="start..end"
      autocomplete="off"
      spellcheck={false}
      aria-invalid={isRefused.value}
      value={typed.value ?? spelled}
      onInput={(event) => {
        typed.value = event.currentTarget.value;
        isRefused.value = false;
      }}
      onChange={(event) => apply(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Escape" && reset()}
    />
  );
}
