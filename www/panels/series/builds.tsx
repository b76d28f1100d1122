// The builds of a series on the shelf: which of them count, and in which order.

import { useSignal } from "@preact/signals";
import { type Build, engine } from "../../engine/index.ts";
import { say } from "../../state/toast.ts";
import { Check, counted, Opener, withOrWithout } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { MessageText } from "../../ui/message.tsx";
import { below, closePopup, popup } from "../../ui/popup.tsx";

const { setOrder } = engine.series;

export function SeriesSection({ builds, order }: { builds: Build[]; order: string[] }) {
  const names = builds.map(({ name }) => name);
  const counting = new Set(order);
  const openOrders = (event: MouseEvent) =>
    openMenu("Order", below(event.currentTarget), [
      [
        { label: "By name", run: () => setOrder(names.filter((name) => counting.has(name))) },
        { label: "Reverse", run: () => setOrder(order.toReversed()) },
        { label: "From a list…", run: () => askForList(names, order) },
      ],
    ]);
  /** A build that is ticked again goes back behind the one that it came after. */
  const tick = (name: string, counts: boolean) => {
    const before = names.slice(0, names.indexOf(name)).findLast((earlier) => counting.has(earlier));
    setOrder(
      counts
        ? order.toSpliced(order.indexOf(before ?? "") + 1, 0, name)
        : withOrWithout(order, [name], false),
    );
  };
  const move = (name: string, to: number) =>
    setOrder(withOrWithout(order, [name], false).toSpliced(to, 0, name));
  return (
    <section class="shelf-section" aria-label="Series">
      <div class="shelf-heading">
        <h2>Series</h2>
        <span class="dim" title="The oldest first">
          {counted(order.length, "build")}
        </span>
        <span class="spacer" />
        <Opener onClick={openOrders}>Order</Opener>
      </div>
      {[...order, ...names.filter((name) => !counting.has(name))].map((name, place) => {
        const problem = engine.series.leftOut.value.get(name);
        return (
          <div key={name} class={problem && "drop error"}>
            <div class="shelf-row series-build">
              <Check
                checked={counting.has(name) && !problem}
                disabled={!!problem}
                onChange={(counts) => tick(name, counts)}
              >
                <bdi class="file-name" title={name}>
                  {name}
                </bdi>
              </Check>
              <span class="spacer" />
              <IconButton
                icon="up"
                label={`Move ${name} earlier`}
                disabled={place === 0 || place >= order.length}
                onClick={() => move(name, place - 1)}
              />
              <IconButton
                icon="down"
                label={`Move ${name} later`}
                disabled={place >= order.length - 1}
                onClick={() => move(name, place + 1)}
              />
            </div>
            {problem && (
              <MessageText
                message={{
                  ...problem,
                  place: [problem.file, problem.place].filter((it) => it && it !== name).join(", "),
                }}
              />
            )}
          </div>
        );
      })}
    </section>
  );
}

function askForList(names: string[], order: string[]): void {
  popup.value = { title: "Order of the builds", content: <OrderList names={names} order={order} /> };
}

/** The build that a line starts with. A commit's id may be longer or shorter than the folder's name. */
function buildOf(line: string, names: string[]): string | undefined {
  const [word = ""] = line.split(/\s/, 1);
  const alike = names.filter(
    (name) => Math.min(name.length, word.length) >= 6 && (name.includes(word) || word.startsWith(name)),
  );
  return names.find((name) => name === line || name === word) ?? (alike.length === 1 ? alike[0] : undefined);
}

function OrderList({ names, order }: { names: string[]; order: string[] }) {
  const text = useSignal(order.join("\n"));
  const lines = text.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const listed = [...new Set(lines.flatMap((line) => buildOf(line, names) ?? []))];
  const apply = () => {
    closePopup();
    setOrder(listed);
    if (listed.length < names.length) say(`${counted(names.length - listed.length, "build")} left out`);
  };
  return (
    <div class="order-list">
      <p class="dim">
        One build a line, the oldest first. You can paste <code>git log --oneline --reverse</code>.
      </p>
      <textarea
        aria-label="Builds"
        rows={12}
        spellcheck={false}
        autocomplete="off"
        value={text.value}
        onInput={({ currentTarget }) => (text.value = currentTarget.value)}
      />
      <div class="bar-line">
        <span role="status" class={listed.length < names.length ? "caution" : "dim"}>
          It names {listed.length} of {counted(names.length, "build")}.
        </span>
        <span class="spacer" />
        <button type="button" class="primary" disabled={listed.length < 2} onClick={apply}>
          Use this order
        </button>
      </div>
    </div>
  );
}
