import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { engine } from "../../engine/index.ts";
import { openSubjectMenu } from "../../panels/subject-menu.ts";
import { functionAlone, select } from "../../state/actions.ts";
import { useAsk } from "../../state/ask.ts";
import { isSelectionSettled, matchesAnswer, selection } from "../../state/overview.ts";
import { amend, options, view } from "../../state/steps.ts";
import { isMenuKey } from "../../ui/grid.tsx";
import { below } from "../../ui/popup.tsx";
import { useSize } from "../../ui/size.ts";
import { NothingLeft } from "../empty.tsx";
import { ViewFrame, ZoomButtons } from "../frame.tsx";
import { centreOnSelection, GraphControls, GraphKey } from "./bar.tsx";
import { useCamera } from "./camera.ts";
import { fetchGraph } from "./choice.ts";
import type { PlacedEdge, PlacedNode } from "./layout.ts";
import { EdgeLabel, EdgeShape, NodeShape } from "./shapes.tsx";

/** The graph is laid out anew only when its room changes by this many pixels. In between it is scaled. */
const ROOM_STEP = 60;

const DIRECTIONS: Record<string, [number, number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

function nearest(nodes: PlacedNode[], from: PlacedNode, [right, down]: [number, number]): PlacedNode {
  const distance = ({ box }: PlacedNode) => {
    const x = box.x - from.box.x;
    const y = box.y - from.box.y;
    const ahead = x * right + y * down;
    return ahead > 0 ? ahead + 2 * Math.abs(x * down + y * right) : Number.POSITIVE_INFINITY;
  };
  const reachable = nodes.filter((node) => Number.isFinite(distance(node)));
  return reachable.sort((a, b) => distance(a) - distance(b))[0] ?? from;
}

/** The Graph view: the call graph of the whole program, or around one function. */
export function GraphView() {
  const scroller = useRef<HTMLDivElement>(null);
  const room = useSize(scroller);
  const coarse = (pixels = 0) => Math.ceil(pixels / ROOM_STEP) * ROOM_STEP;
  const width = useComputed(() => coarse(room.value?.width));
  const height = useComputed(() => coarse(room.value?.height));
  /** A selection from elsewhere, which the whole program's graph takes in however light it is. */
  const guest = useSignal(selection.peek()?.function);
  const answer = useAsk(
    "view",
    () => {
      const { centre, graphSize: size } = view.value;
      const including = centre === undefined ? guest.value : undefined;
      return {
        options: options.value,
        centre,
        including,
        size,
        room: { width: width.value, height: height.value },
      };
    },
    fetchGraph,
    () => room.value !== undefined && isSelectionSettled(),
  );
  const { graph, layout, size } = answer.latest.value?.value ?? {};
  const selected = selection.value?.function;
  const current = layout?.nodes.find((node) => node.subject.key === selected);
  const currentElement = () => scroller.current?.querySelector(".node.selected") ?? null;

  // The selection is always on screen. One that is made here leaves the layout alone.
  const isParted = answer.fresh.value && !engine.busy.value && (!current || !!answer.problem.value);
  useLayoutEffect(() => {
    if (!isParted) return;
    const { centre } = view.peek();
    if (centre === undefined) guest.value = selected;
    else if (centre !== selected) amend({ view: { centre: selected } });
  });

  const camera = useCamera(scroller, layout, room.value);
  useLayoutEffect(() => camera.reveal(currentElement()), [selected]);
  const zoom = (factor: number) => {
    const pivot = (currentElement() ?? scroller.current)?.getBoundingClientRect();
    if (pivot) camera.zoom(factor, { x: pivot.x + pivot.width / 2, y: pivot.y + pivot.height / 2 });
  };

  const choose = (node: PlacedNode) => select(functionAlone(node.subject.key));
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = DIRECTIONS[event.key];
    const first = layout?.nodes[0];
    if (!first || event.altKey || event.ctrlKey || event.metaKey) return;
    if (direction) choose(current ? nearest(layout.nodes, current, direction) : first);
    else if (event.key === "z") centreOnSelection();
    else if (isMenuKey(event) && current) openSubjectMenu(current.subject, below(currentElement()));
    else return;
    event.preventDefault();
  };

  const hovered = useSignal<string | undefined>(undefined);
  const hoveredIndex = layout?.nodes.findIndex((node) => node.subject.key === hovered.value) ?? -1;
  const standing = ({ caller, callee }: PlacedEdge) => {
    if (hoveredIndex < 0) return undefined;
    return caller === hoveredIndex || callee === hoveredIndex ? "out" : "back";
  };

  const found = matchesAnswer.latest.value?.value.functions;
  const bar = (
    <>
      <GraphControls graph={graph} size={size} />
      <span class="spacer" />
      <ZoomButtons zoom={zoom} fits={camera.fits} />
    </>
  );

  return (
    <ViewFrame answer={answer} bar={bar} controls={{ zoom }}>
      <div
        ref={scroller}
        class={camera.fits ? "graph fitted" : "graph"}
        role="application"
        aria-label="Call graph. Arrow keys move between functions; the inspector lists callers and callees."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles its own keys
        tabIndex={0}
        data-focus="view"
        onKeyDown={onKeyDown}
        {...camera.handlers}
      >
        {layout && (
          <svg
            viewBox={`0 0 ${layout.width} ${layout.height}`}
            width={layout.width * camera.scale}
            height={layout.height * camera.scale}
            aria-hidden="true"
          >
            {[EdgeShape, EdgeLabel].map((Part) =>
              layout.edges.map((edge) => (
                <Part key={`${edge.caller} ${edge.callee}`} edge={edge} stands={standing(edge)} />
              )),
            )}
            {layout.nodes.map((node) => (
              // biome-ignore lint/a11y/noStaticElementInteractions: the graph around it takes the keys
              <g
                key={node.subject.key}
                class={`node ${node === current ? "selected" : ""} ${found && !found.includes(node.subject.key) ? "faded" : ""}`}
                onPointerEnter={() => (hovered.value = node.subject.key)}
                onPointerLeave={() => (hovered.value = undefined)}
                onClick={() => !camera.dragged() && choose(node)}
                onDblClick={() => {
                  hovered.value = undefined;
                  centreOnSelection();
                }}
                onContextMenu={(event) => {
                  event.preventDefault();
                  choose(node);
                  openSubjectMenu(node.subject, { x: event.clientX, y: event.clientY });
                }}
              >
                <NodeShape node={node} />
              </g>
            ))}
          </svg>
        )}
      </div>
      <GraphKey graph={graph} />
      {layout?.nodes.length === 0 && <NothingLeft />}
      <div class="unseen" aria-live="polite">
        {current && `${current.label.join("")}, ${current.costs}`}
      </div>
    </ViewFrame>
  );
}
