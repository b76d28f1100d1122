import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { engine } from "../engine/index.ts";
import { openSubjectMenu } from "../panels/subject-menu.ts";
import { functionAlone, selecting } from "../state/actions.ts";
import { useAsk } from "../state/ask.ts";
import { isSelectionSettled, matchesAnswer, selection } from "../state/overview.ts";
import { amend, go, options, view } from "../state/steps.ts";
import { toneOf } from "../ui/costs.tsx";
import { isMenuKey } from "../ui/grid.tsx";
import { below } from "../ui/popup.tsx";
import { wheelFactor } from "../ui/wheel.ts";
import { ViewFrame, ZoomButtons } from "./frame.tsx";
import { layOut, NODE_HEIGHT } from "./graph-layout.ts";

type Layout = ReturnType<typeof layOut>;
type Node = Layout["nodes"][number];

/** A graph opens no smaller than this, where its text can still be read. */
const LEGIBLE = 0.85;

const DIRECTIONS: Record<string, [number, number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

function nearest(nodes: Node[], from: Node, [right, down]: [number, number]): Node | undefined {
  const distance = ({ box }: Node) => {
    const x = box.x - from.box.x;
    const y = box.y - from.box.y;
    const ahead = x * right + y * down;
    return ahead > 0 ? ahead + 2 * Math.abs(x * down + y * right) : Number.POSITIVE_INFINITY;
  };
  return nodes.filter((node) => Number.isFinite(distance(node))).sort((a, b) => distance(a) - distance(b))[0];
}

/** The Graph view: the call graph around the selected function. */
export function GraphView() {
  const selected = selection.value?.function;
  const answer = useAsk(
    "view",
    () => {
      const centre = view.value.centre ?? selection.value?.function;
      return centre === undefined ? undefined : { options: options.value, centre };
    },
    (asked) => engine.graph(asked.options, asked.centre),
    isSelectionSettled,
  );
  const latest = answer.latest.value;
  const layout = useMemo(() => latest && layOut(latest.value), [latest]);
  const scroller = useRef<HTMLDivElement>(null);
  const scale = useSignal(1);
  const current = layout?.nodes.find((node) => node.subject.key === selected) ?? layout?.nodes[0];
  const currentElement = () => scroller.current?.querySelector(".node.selected") ?? null;

  // The centre gives way to the selection once the options have parted them. A centre that is gone has no
  // neighbours, so it gives way too.
  const holdsSelection = !answer.problem.value && current?.subject.key === selected;
  const isParted = answer.fresh.value && !engine.busy.value && !holdsSelection;
  useLayoutEffect(() => {
    if (isParted && view.peek().centre !== undefined) amend({ view: { centre: undefined } });
  });

  const fitting = () => {
    const box = scroller.current;
    return box && layout ? Math.min(1, box.clientWidth / layout.width, box.clientHeight / layout.height) : 1;
  };
  const zoom = (factor: number) => {
    scale.value = factor === 0 ? fitting() : Math.max(0.1, Math.min(3, scale.value * factor));
  };
  useLayoutEffect(() => {
    scale.value = Math.max(LEGIBLE, fitting());
  }, [layout]);
  useLayoutEffect(
    () => currentElement()?.scrollIntoView({ block: "center", inline: "center" }),
    [layout, scale.value],
  );
  useLayoutEffect(
    () => currentElement()?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    [selected],
  );

  // A selection made here leaves the layout alone; one from elsewhere becomes the centre.
  const choose = ({ subject: { key } }: Node) =>
    amend({ view: { ...selecting(functionAlone(key)), centre: latest?.question.centre } });
  const recentre = () => {
    if (latest?.question.centre !== selection.value?.function) go({ view: { centre: undefined } });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const direction = DIRECTIONS[event.key];
    if (!layout || !current || event.altKey) return;
    if (direction) choose(nearest(layout.nodes, current, direction) ?? current);
    else if (event.key === "z") recentre();
    else if (isMenuKey(event)) openSubjectMenu(current.subject, below(currentElement()));
    else return;
    event.preventDefault();
  };

  const found = matchesAnswer.latest.value?.value.functions;
  const bar = (
    <>
      <span class="dim shrinks">{latest?.value.leftOut ?? "Callers above, callees below."} </span>
      <span class="spacer" />
      <span class="dim wide">Double-click a function to centre on it</span>
      <ZoomButtons zoom={zoom} fits={false} />
    </>
  );

  return (
    <ViewFrame answer={answer} bar={bar} controls={{ zoom }}>
      <div
        ref={scroller}
        class="graph"
        role="application"
        aria-label="Call graph. Arrow keys move between functions; the inspector lists callers and callees."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles its own keys
        tabIndex={0}
        data-focus="view"
        onKeyDown={onKeyDown}
        onPointerMove={(event) =>
          event.pointerType === "mouse" &&
          event.buttons === 1 &&
          event.currentTarget.scrollBy(-event.movementX, -event.movementY)
        }
        onWheel={(event) => {
          if (!event.ctrlKey && !event.metaKey) return;
          event.preventDefault();
          zoom(wheelFactor(event));
        }}
      >
        {layout && (
          <svg
            viewBox={`0 0 ${layout.width} ${layout.height}`}
            width={layout.width * scale.value}
            height={layout.height * scale.value}
            aria-hidden="true"
          >
            <marker
              id="arrow"
              viewBox="0 0 10 10"
              refX="8"
              refY="5"
              markerUnits="userSpaceOnUse"
              markerWidth="10"
              markerHeight="10"
              orient="auto"
            >
              <path d="M0 0L10 5L0 10z" />
            </marker>
            {layout.edges.map((edge) => (
              <Edge key={`${edge.caller} ${edge.callee}`} edge={edge} />
            ))}
            {layout.nodes.map((node) => (
              // biome-ignore lint/a11y/noStaticElementInteractions: the graph around it takes the keys
              <g
                key={node.subject.key}
                class={`node ${node === current ? "selected" : ""} ${found && !found.includes(node.subject.key) ? "faded" : ""}`}
                onClick={() => choose(node)}
                onDblClick={recentre}
                onContextMenu={(event) => {
                  event.preventDefault();
                  choose(node);
                  openSubjectMenu(node.subject, { x: event.clientX, y: event.clientY });
                }}
              >
                <NodeBox node={node} />
              </g>
            ))}
          </svg>
        )}
      </div>
      <div class="unseen" aria-live="polite">
        {current && `${current.label.join("")}, ${current.costs}`}
      </div>
    </ViewFrame>
  );
}

function Edge({ edge }: { edge: Layout["edges"][number] }) {
  return (
    <g class={`edge ${toneOf(edge.cost.comparison?.verdict)}`}>
      <path d={edge.path} stroke-width={1 + edge.weight * 3.5} marker-end="url(#arrow)" />
      <text x={edge.route.x} y={edge.route.y + 4}>
        {edge.text}
      </text>
    </g>
  );
}

function NodeBox({ node: { box, subject, label, costs, own } }: { node: Node }) {
  const left = box.x - box.width / 2;
  const top = box.y - NODE_HEIGHT / 2;
  const share = Math.min(1, Math.abs((own.comparison?.change ?? own.value).share));
  const tone = own.comparison ? toneOf(own.comparison.verdict) : "heat";
  return (
    <>
      <title>{subject.fullName}</title>
      <rect
        class={subject.inlined ? "box inlined" : "box"}
        x={left}
        y={top}
        width={box.width}
        height={NODE_HEIGHT}
        rx={3}
      />
      <rect
        class={`share ${tone}`}
        x={left + 1}
        y={top + 1}
        width={share * (box.width - 2)}
        height={NODE_HEIGHT - 2}
      />
      <text class="label" x={box.x} y={box.y - 3}>
        <tspan class="dim">{label[0]}</tspan>
        {label[1]}
      </text>
      <text class={tone === "heat" ? "dim" : tone} x={box.x} y={box.y + 13}>
        {costs}
      </text>
    </>
  );
}
