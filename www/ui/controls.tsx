// The small controls that bars and dialogs are made of.

import type { ComponentChildren } from "preact";
import { Icon } from "./icon.tsx";

/** One of the values that a `Segments` or a `Select` offers. */
export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
  /** The heading that the choice stands under in a `Select`. */
  group?: string;
}

interface ChooserProps<Value> {
  label: string;
  choices: readonly Choice<Value>[];
  value: Value;
  onChoose(value: Value): void;
}

/** A row of buttons for a few choices, all in sight. */
export function Segments<Value>({ label, choices, value, onChoose }: ChooserProps<Value>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map((choice) => (
        <button
          key={choice.label}
          type="button"
          title={choice.hint}
          aria-pressed={choice.value === value}
          onClick={() => choice.value !== value && onChoose(choice.value)}
        >
          {choice.label}
        </button>
      ))}
    </fieldset>
  );
}

/** A drop-down list of choices, under their groups' headings. */
export function Select<Value extends string>({ label, choices, value, onChoose }: ChooserProps<Value>) {
  const optionsOf = (group: string | undefined) =>
    choices
      .filter((choice) => choice.group === group)
      .map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ));
  const groups = new Set(choices.flatMap((choice) => choice.group ?? []));
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChoose(event.currentTarget.value as Value)}
    >
      {optionsOf(undefined)}
      {[...groups].map((group) => (
        <optgroup key={group} label={group}>
          {optionsOf(group)}
        </optgroup>
      ))}
    </select>
  );
}

interface CheckProps {
  checked: boolean;
  onChange(checked: boolean): void;
  /** Whether some, but not all, of what the box stands for is checked. */
  mixed?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A checkbox with its label. */
export function Check({ checked, onChange, mixed = false, disabled, children }: CheckProps) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        indeterminate={mixed}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

/** A button that opens a menu or a picker. */
export function Opener({
  children,
  onClick,
  id,
}: {
  children: string;
  onClick(event: MouseEvent): void;
  id?: string;
}) {
  return (
    <button type="button" id={id} class="quiet opener" aria-haspopup="dialog" onClick={onClick}>
      <span>{children}</span>
      <Icon name="down" />
    </button>
  );
}

/** Copies `list` with `items` at its end if they are `wanted`, and otherwise without them. */
export function withOrWithout<Item>(list: Item[], items: Item[], wanted: boolean): Item[] {
  const leaving = new Set(items);
  return [...list.filter((item) => !leaving.has(item)), ...(wanted ? items : [])];
}

/** Writes a count with its digits in groups, such as `1,200`. */
export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

/** Writes a count with its noun, such as `1 run` or `1,200 runs`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}
