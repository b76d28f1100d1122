// Files that are being read, and files that failed.

import { useSignal } from "@preact/signals";
import { type DamagedRow, type Drop, engine, type Message, type Side } from "../../engine/index.ts";
import { counted, Opener } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { openMenu } from "../../ui/menu.tsx";
import { MessageText } from "../../ui/message.tsx";
import { baseName } from "../../ui/name.tsx";
import { below } from "../../ui/popup.tsx";

/** Beyond this many, errors are listed only when asked for. */
const FIRST_FAILURES = 5;

interface FailedFile {
  key: string;
  path: string;
  problem: Message;
  dismiss(): void;
  /** Reads the file again as `format`. This is present only where another format may help. */
  openAs?(format: string): void;
}

/** The errors of one side's files that failed or are damaged. */
export function Failures({ side, damaged }: { side: Side; damaged: DamagedRow[] }) {
  const showsAll = useSignal(false);
  const failed: FailedFile[] = [
    ...engine.drops.value.filter((drop) => drop.side === side).flatMap(ofDrop),
    ...damaged.map(ofDamaged),
  ];
  const listed = showsAll.value ? failed : failed.slice(0, FIRST_FAILURES);
  return (
    <>
      {listed.map((file) => (
        <Failure key={file.key} file={file} />
      ))}
      {listed.length < failed.length && (
        <p class="shelf-note">
          <button type="button" class="link" onClick={() => (showsAll.value = true)}>
            {counted(failed.length - listed.length, "more error")}
          </button>
        </p>
      )}
    </>
  );
}

function ofDrop({ id, path, problem, canReopen }: Drop): FailedFile[] {
  const openAs = canReopen ? (format: string) => engine.openAs(id, format) : undefined;
  return problem ? [{ key: `drop ${id}`, path, problem, dismiss: () => engine.dismiss(id), openAs }] : [];
}

function ofDamaged({ item, path, problem }: DamagedRow): FailedFile {
  return { key: `item ${item}`, path, problem, dismiss: () => engine.edit({ remove: { items: [item] } }) };
}

function FileName({ path }: { path: string }) {
  return (
    <bdi class="file-name" title={path}>
      {baseName(path)}
    </bdi>
  );
}

function Failure({ file: { path, problem, dismiss, openAs } }: { file: FailedFile }) {
  const chooseFormat = async (event: MouseEvent) => {
    const at = below(event.currentTarget);
    const formats = await engine.formats();
    openMenu("Open as", at, [
      formats.map((format) => ({ label: format.title, run: () => openAs?.(format.name) })),
    ]);
  };
  return (
    <div class="drop error" role="alert">
      <div class="shelf-row">
        <FileName path={path} />
        <IconButton icon="close" label={`Dismiss ${baseName(path)}`} onClick={dismiss} />
      </div>
      <MessageText message={problem} />
      {openAs && <Opener onClick={chooseFormat}>Open as…</Opener>}
    </div>
  );
}

/** The files at work. They stand at the foot of the shelf, where coming and going moves no other row. */
export function AtWork() {
  const working = engine.drops.value.filter((drop) => !drop.problem);
  const waiting = engine.backlog.value;
  if (working.length + waiting === 0) return null;
  return (
    <div class="shelf-foot">
      {working.map((drop) => (
        <Progress key={drop.id} drop={drop} />
      ))}
      {waiting > 0 && (
        <div class="shelf-row">
          <span class="file-name dim">{counted(waiting, "more file")} waiting</span>
          <button type="button" class="quiet" onClick={() => engine.cancelAll()}>
            Cancel all
          </button>
        </div>
      )}
    </div>
  );
}

const megabytes = (bytes: number) =>
  (bytes / 1e6).toLocaleString("en-US", { maximumFractionDigits: bytes < 1e7 ? 1 : 0 });

function Progress({ drop: { id, path, phase, bytesRead, size } }: { drop: Drop }) {
  const reading = phase === "reading";
  return (
    <div class="drop">
      <div class="shelf-row">
        <FileName path={path} />
        <button type="button" class="quiet" onClick={() => engine.cancel(id)}>
          Cancel
        </button>
      </div>
      {reading ? (
        <progress aria-label={baseName(path)} max={size} value={bytesRead} />
      ) : (
        <progress key={phase} aria-label={baseName(path)} />
      )}
      <p class="dim">{reading ? `reading, ${megabytes(bytesRead)} of ${megabytes(size)} MB` : phase}</p>
    </div>
  );
}
