// Files that are being read, and files that failed.

import { type Drop, engine } from "../engine/index.ts";
import { counted, Opener } from "../parts/controls.tsx";
import { IconButton } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { MessageText } from "../parts/message.tsx";
import { baseName } from "../parts/name.tsx";
import { below } from "../parts/popup.tsx";

const megabytes = (bytes: number) =>
  (bytes / 1e6).toLocaleString("en-US", { maximumFractionDigits: bytes < 1e7 ? 1 : 0 });

export function DropRow({ drop: { id, path, phase, bytesRead, size, problem, canReopen } }: { drop: Drop }) {
  const name = baseName(path);
  const title = (
    <bdi class="file-name" title={path}>
      {name}
    </bdi>
  );

  if (problem) {
    const openAs = async (event: MouseEvent) => {
      const at = below(event.currentTarget);
      const formats = await engine.formats();
      openMenu("Open as", at, [
        formats.map((format) => ({ label: format.title, run: () => engine.openAs(id, format.name) })),
      ]);
    };
    return (
      <div class="drop error" role="alert">
        <div class="shelf-row">
          {title}
          <IconButton icon="close" label={`Dismiss ${name}`} onClick={() => engine.dismiss(id)} />
        </div>
        <MessageText message={problem} />
        {canReopen && <Opener onClick={openAs}>Open as…</Opener>}
      </div>
    );
  }

  const reading = phase === "reading";
  return (
    <div class="drop">
      <div class="shelf-row">
        {title}
        <button type="button" class="quiet" onClick={() => engine.cancel(id)}>
          Cancel
        </button>
      </div>
      {reading ? (
        <progress aria-label={name} max={size} value={bytesRead} />
      ) : (
        <progress key={phase} aria-label={name} />
      )}
      <p class="dim">{reading ? `reading, ${megabytes(bytesRead)} of ${megabytes(size)} MB` : phase}</p>
    </div>
  );
}

export function Backlog() {
  if (engine.backlog.value === 0) return null;
  return (
    <div class="shelf-row">
      <span class="file-name dim">{counted(engine.backlog.value, "more file")} waiting</span>
      <button type="button" class="quiet" onClick={() => engine.cancelAll()}>
        Cancel all
      </button>
    </div>
  );
}
