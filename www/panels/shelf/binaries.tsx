import {
  type BinaryRow,
  engine,
  type ModuleRow,
  type ModuleStatus,
  type ShelfSide,
  type Side,
} from "../../engine/index.ts";
import { copy } from "../../state/clipboard.ts";
import { isReport } from "../../state/overview.ts";
import { otherSide } from "../../state/sides.ts";
import { adviceText } from "../../ui/advice.ts";
import { counted } from "../../ui/controls.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { chooseFiles } from "../start/inputs.tsx";

const STATUS_TEXTS: Record<ModuleStatus, string> = {
  lines: "lines",
  namesOnly: "names only",
  missing: "missing",
  mismatched: "mismatched",
};

const MINOR_SHARE = 0.01;
const FILES_SHOWN_AT_ONCE = 10;

/** Whether `module` costs too little to need attention. One with the wrong binary never is minor. */
export function isMinor(module: ModuleRow): boolean {
  return module.cost.share < MINOR_SHARE && module.status !== "mismatched";
}

/** The modules that one side's runs name, and the binaries that were given for them. */
export function Binaries({ side, files: { modules, binaries } }: { side: Side; files: ShelfSide }) {
  if (modules.length + binaries.length === 0) return null;
  const minor = modules.filter(isMinor);
  const rowOf = (module: ModuleRow) => (
    <Module key={`${module.path} ${module.buildId}`} side={side} module={module} />
  );
  const unused = binaries.filter((binary) => !binary.used).length;
  return (
    <>
      <div class="shelf-heading minor">
        <h3>Binaries</h3>
      </div>
      {modules.filter((module) => !isMinor(module)).map(rowOf)}
      {minor.length > 0 && (
        <details class="fold-out">
          <summary class="shelf-row dim">
            <Icon name="right" />
            {minor.length} under 1%
          </summary>
          {minor.map(rowOf)}
        </details>
      )}
      {binaries.length > 0 && (
        <details class="fold-out" open={modules.length === 0 && binaries.length <= FILES_SHOWN_AT_ONCE}>
          <summary class="shelf-row dim">
            <Icon name="right" />
            {counted(binaries.length, "file")} dropped{unused > 0 && `, ${unused} unused`}
          </summary>
          {binaries.map((binary) => (
            <Binary key={binary.item} side={side} binary={binary} />
          ))}
        </details>
      )}
    </>
  );
}

/** Above this unresolved share, the advice shows without being asked for. */
const URGENT_SHARE = 0.2;

function Module({ side, module }: { side: Side; module: ModuleRow }) {
  const { name, status, unresolved, warns } = module;
  const advice = adviceText(module.advice);
  const lacks = status === "missing" || status === "mismatched";
  return (
    <details class="module" open={status === "mismatched" || unresolved.share > URGENT_SHARE}>
      <summary class="shelf-row" title={advice}>
        <span class={warns || lacks ? "caution" : "dim"}>
          <Icon name={warns || lacks ? "warning" : "check"} />
        </span>
        <bdi class="file-name">{name}</bdi>
        <span class="total dim">{statusText(module, lacks)}</span>
      </summary>
      <div class="shelf-note indented">
        <p>{advice}</p>
        <Copyable what="the path" text={module.path} />
        <Copyable what="the build id" text={module.buildId} />
        {status !== "lines" && !isReport.value && (
          <button type="button" class="link" onClick={() => chooseFiles(side)}>
            Add file…
          </button>
        )}
      </div>
    </details>
  );
}

/** The share is that of the cost without a name. Beside "names only" it would read as the cost that has one. */
function statusText({ status, unresolved }: ModuleRow, lacks: boolean): string {
  if (!unresolved.text || (!lacks && unresolved.share < MINOR_SHARE)) return STATUS_TEXTS[status];
  return `${lacks ? STATUS_TEXTS[status] : "unnamed"} ${unresolved.percent}`;
}

function Copyable({ what, text }: { what: string; text: string }) {
  if (!text) return null;
  return (
    <div class="copyable">
      <code class="dim">{text}</code>
      <IconButton icon="copy" label={`Copy ${what}`} onClick={() => copy(what, text)} />
    </div>
  );
}

function Binary({ side, binary: { item, name, path, buildId, used } }: { side: Side; binary: BinaryRow }) {
  return (
    <div class="shelf-row indented">
      <bdi class="file-name" title={`${path}\n${buildId}`}>
        {name}
      </bdi>
      {!used && <span class="dim">unused</span>}
      <IconButton
        icon="swap"
        label={`Move ${name} to the ${otherSide(side)}`}
        onClick={() => engine.edit({ move: { items: [item], to: otherSide(side) } })}
      />
      <IconButton
        icon="close"
        label={`Remove ${name}`}
        onClick={() => engine.edit({ remove: { items: [item] } })}
      />
    </div>
  );
}
