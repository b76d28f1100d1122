// A table that draws only the rows on screen, with one cursor that the keys move.

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { below, type Point } from "./popup.tsx";
import { type Scroll, useMeasured, useScroll } from "./scroll.ts";

/** The height of every row of a grid, in CSS pixels. */
export const ROW_HEIGHT = 22;

/** So many rows are drawn beyond each edge, so that the compositor has rows to scroll in. */
const SPARE_ROWS = 6;

/** The state of a grid that its owner can read and move: the scrolling and the cursor's row. */
export interface List {
  scroll: Scroll;
  cursor: Signal<number | undefined>;
}

/** Makes the state of a grid, for as long as the component lives. */
export function useList(): List {
  return { scroll: useScroll(ROW_HEIGHT, ROW_HEIGHT), cursor: useSignal<number | undefined>(undefined) };
}

/** What a grid draws for one row. */
export interface RowLook {
  cells: ComponentChildren;
  class?: string;
  /** The row's depth, if the grid is a tree. */
  level?: number;
  expanded?: boolean;
  /** Whether the row is part of a range that has the cursor at one end. */
  marked?: boolean;
}

interface GridProps {
  label: string;
  list: List;
  count: number;
  head: ComponentChildren;
  /** Gives the look of a row, or nothing if the row has not arrived. */
  row(index: number): RowLook | undefined;
  tree?: boolean;
  focusName?: "view" | "code";
  /** Is called when a key or the pointer puts the cursor on a row. */
  onMove?(index: number, event: KeyboardEvent | MouseEvent): void;
  onClick?(index: number): void;
  onDoubleClick?(index: number): void;
  onEnter?(index: number): void;
  onMenu?(index: number, at: Point | undefined): void;
  /** Handles a key, and says whether it was used. `move` puts the cursor on another row. */
  onKey?(key: string, index: number, move: (to: number) => void): boolean;
}

/** Whether `event` is of a key that opens the context menu. */
export function isMenuKey(event: KeyboardEvent): boolean {
  return event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey);
}

/** A table or a tree of `count` rows, of which it asks only for those on screen. */
export function Grid(props: GridProps) {
  const { list, count, onEnter, onMenu } = props;
  const { scroll, cursor } = list;
  const id = useId();
  useMeasured(scroll, count);

  const moveTo = (wanted: number, event: KeyboardEvent | MouseEvent) => {
    const index = Math.max(0, Math.min(count - 1, wanted));
    props.onMove?.(index, event);
    cursor.value = index;
    if (event instanceof KeyboardEvent) scroll.reveal(index, "nearest");
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey || count === 0)
      return;
    const at = cursor.value ?? -1;
    const page = Math.max(1, scroll.fitting.value - 2);
    const next = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: count,
    }[event.key];
    if (next !== undefined) moveTo(next, event);
    else if (at < 0) return;
    else if (event.key === "Enter" && onEnter) onEnter(at);
    else if (isMenuKey(event) && onMenu)
      onMenu(at, below(document.getElementById(`${id}-${at}`) ?? event.target));
    else if (
      (event.shiftKey && event.key.startsWith("Arrow")) ||
      !props.onKey?.(event.key, at, (to) => moveTo(to, event))
    )
      return;
    event.preventDefault();
    event.stopPropagation();
  };

  const start = Math.max(0, scroll.first.value - SPARE_ROWS);
  const end = Math.min(count, scroll.first.value + scroll.fitting.value + SPARE_ROWS);
  const top = scroll.scrollTop.value - scroll.offset.value + start * ROW_HEIGHT;
  const rows = [];
  let activeId: string | undefined;
  for (let index = start; index < end; index++) {
    const look = props.row(index);
    const current = index === cursor.value;
    if (look && current) activeId = `${id}-${index}`;
    rows.push(
      look ? (
        <div
          key={index}
          id={`${id}-${index}`}
          role="row"
          class={`row ${look.class ?? ""}`}
          aria-rowindex={index + 2}
          aria-selected={current || look.marked === true}
          aria-level={look.level}
          aria-expanded={look.expanded}
          onClick={(event) => {
            moveTo(index, event);
            props.onClick?.(index);
          }}
          onDblClick={() => props.onDoubleClick?.(index)}
          onContextMenu={(event) => {
            if (!onMenu) return;
            event.preventDefault();
            if (!look.marked) moveTo(index, event);
            onMenu(index, { x: event.clientX, y: event.clientY });
          }}
        >
          {look.cells}
        </div>
      ) : (
        <div key={index} class="row" />
      ),
    );
  }

  return (
    <div
      ref={scroll.element}
      role={props.tree ? "treegrid" : "grid"}
      class="grid"
      tabIndex={0}
      data-focus={props.focusName}
      aria-label={props.label}
      aria-rowcount={count + 1}
      aria-activedescendant={activeId}
      onScroll={scroll.measure}
      onKeyDown={onKeyDown}
    >
      <div role="row" class="row head" aria-rowindex={1}>
        {props.head}
      </div>
      <div class="grid-body" style={{ height: `${scroll.contentHeight.value}px` }}>
        <div style={{ transform: `translateY(${Math.round(top)}px)` }}>{rows}</div>
      </div>
    </div>
  );
}

interface CellProps {
  /** The column's class. */
  kind: string;
  title?: string;
  children?: ComponentChildren;
}

/** One cell of a row. It ends in a blank, which keeps neighbouring cells apart in the row's text. */
export function Cell({ kind, title, children }: CellProps) {
  return (
    <div role="gridcell" class={`cell ${kind}`} title={title}>
      {children}{" "}
    </div>
  );
}

/** The heading of one column. */
export function Heading({
  kind,
  title,
  sorted,
  children,
}: CellProps & { sorted?: "ascending" | "descending" }) {
  return (
    <div role="columnheader" class={`cell ${kind}`} title={title} aria-sort={sorted}>
      {children}{" "}
    </div>
  );
}
