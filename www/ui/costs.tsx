// Numbers as the core wrote them, in cells and in running text.

import type { Comparison, CostCell, CostText, Verdict } from "../engine/index.ts";
import type { Doubt } from "./cycles.tsx";
import { Cell } from "./grid.tsx";

/** The class that colours a change. Noise has no colour. */
export function toneOf(verdict: Verdict | undefined): "more" | "less" | "noise" {
  if (verdict === "more" || verdict === "new") return "more";
  return verdict === "less" || verdict === "gone" ? "less" : "noise";
}

const ARROWS = { more: "▲", less: "▼", noise: "" };

function Text({ text }: { text: string }) {
  return text ? text : <span class="dim">–</span>;
}

function Bar({ share, tone = "" }: { share: number; tone?: string }) {
  return <span class={`bar ${tone}`} style={{ width: `${Math.min(1, Math.abs(share)) * 100}%` }} />;
}

function describe({ base, change, low, high, verdict }: Comparison, value: CostText): string {
  const interval = low && high ? `\n95% interval: ${low.text || 0} to ${high.text || 0}` : "";
  return `${base.exact} → ${value.exact} (${change.exact})${interval}${verdict === "noise" ? "\nWithin noise" : ""}`;
}

/** A cell with an amount alone, and its exact value as the tooltip. */
export function AmountCell({ amount, kind = "" }: { amount: CostText | undefined; kind?: string }) {
  return (
    <Cell kind={`number ${kind}`} title={amount?.exact}>
      {amount && <Text text={amount.text} />}
    </Cell>
  );
}

/** A cell with an amount and its percentage, over a bar. */
export function ShareCell({
  amount,
  percent = amount.percent,
  kind = "",
  doubt,
}: {
  amount: CostText;
  percent?: string;
  kind?: string;
  doubt?: Doubt;
}) {
  return (
    <Cell kind={`number pair ${kind} ${doubt ? "doubted" : ""}`} title={amount.exact}>
      <Bar share={amount.share} />
      <span>
        {amount.text && doubt}
        <Text text={amount.text} />
      </span>{" "}
      <span class="second dim">{amount.text && percent}</span>
    </Cell>
  );
}

/** A cell with a change and its size relative to the baseline, over a bar. */
function ChangeCell({
  comparison,
  value,
  kind = "",
}: {
  comparison: Comparison;
  value: CostText;
  kind?: string;
}) {
  const tone = toneOf(comparison.verdict);
  return (
    <Cell kind={`number pair change ${tone} ${kind}`} title={describe(comparison, value)}>
      <Bar share={comparison.change.share} tone={tone} />
      <span>
        <Text text={comparison.change.text} />
      </span>{" "}
      <span class="second">{comparison.change.text && comparison.relative}</span>{" "}
      <span class="arrow">{ARROWS[tone]}</span>
    </Cell>
  );
}

/** A cell with a cost and its share, or in a comparison its change. */
export function CostGridCell({
  cost: { value, comparison },
  percent,
  kind,
  doubt,
}: {
  cost: CostCell;
  percent?: string;
  kind?: string;
  doubt?: Doubt;
}) {
  return comparison ? (
    <ChangeCell comparison={comparison} value={value} kind={kind} />
  ) : (
    <ShareCell amount={value} percent={percent} kind={kind} doubt={doubt} />
  );
}

/** The cells for the baseline, the candidate and the change; outside a comparison, one for the cost. */
export function SideCells({ cost, kind, doubt }: { cost: CostCell; kind?: string; doubt?: Doubt }) {
  return (
    <>
      {cost.comparison && <AmountCell amount={cost.comparison.base} kind={kind} />}
      {cost.comparison && <AmountCell amount={cost.value} kind={kind} />}
      <CostGridCell cost={cost} doubt={doubt} />
    </>
  );
}

/** A cell with one number: the cost, or in a comparison its change. It is blank for zero. */
export function BriefCell({
  cost,
  heat,
  kind = "",
}: {
  cost: CostCell | undefined;
  heat?: number;
  kind?: string;
}) {
  const comparison = cost?.comparison;
  const tone = comparison ? toneOf(comparison.verdict) : "";
  return (
    <Cell
      kind={`number ${tone} ${kind}`}
      title={comparison ? describe(comparison, cost.value) : cost?.value.exact}
    >
      {heat !== undefined && <Bar share={heat} tone={tone || "heat"} />}
      <span>{(comparison?.change ?? cost?.value)?.text}</span>
    </Cell>
  );
}

/** Writes a cost as its percentage, or in a comparison as its change with an arrow. */
export function briefText({ value, comparison }: CostCell): string {
  if (comparison)
    return comparison.change.text
      ? `${comparison.change.text} ${ARROWS[toneOf(comparison.verdict)]}`.trim()
      : "0";
  return value.text ? value.percent : "0";
}

/** A cost in running text: `Self 445 ms 33.0%`, or in a comparison `Self 445 ms → 919 ms +107% ▲`. */
export function LabelledCost({
  label,
  cost,
  bare,
  doubt = "",
}: {
  label: string;
  cost: CostCell;
  bare?: boolean;
  doubt?: Doubt;
}) {
  const { value, comparison } = cost;
  const tone = toneOf(comparison?.verdict);
  return (
    <span class="figure" title={comparison ? describe(comparison, value) : value.exact}>
      <span class="dim">{label}</span> {comparison && `${doubt}${comparison.base.text || 0} → `}
      {doubt}
      {value.text || 0}{" "}
      {comparison ? (
        <span class={tone}>
          {comparison.change.text && `${comparison.relative} ${ARROWS[tone] || "(noise)"}`}
        </span>
      ) : (
        !bare && value.text && <span class="dim">{value.percent}</span>
      )}
    </span>
  );
}
