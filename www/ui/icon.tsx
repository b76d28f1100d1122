/** The strokes of each icon, on a 16 by 16 grid. */
const PATHS = {
  check: "M3.5 8.5l3 3 6-7",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  down: "M4.5 6.5L8 10l3.5-3.5",
  left: "M9.5 4.5L6 8l3.5 3.5",
  more: "M3 8h.6M7.7 8h.6M12.4 8h.6",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  right: "M6.5 4.5L10 8l-3.5 3.5",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  shelf: "M2 3h12v10H2zM6 3v10",
  swap: "M5 13V3M2.5 5.5L5 3l2.5 2.5M11 3v10M8.5 10.5L11 13l2.5-2.5",
  up: "M4.5 9.5L8 6l3.5 3.5",
  warning: "M8 2.5l6 11H2zM8 6.8v3M8 11.6v.1",
};

export type IconName = keyof typeof PATHS;

/** A small picture in the colour of the text around it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick(event: MouseEvent): void;
}

/** A button that shows only an icon, and is named by `label`. */
export function IconButton({ icon, label, disabled, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="quiet square"
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
