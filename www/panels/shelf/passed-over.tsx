// The files of dropped folders that are of no use, as one line that unfolds.

import { engine, type PassedGroup, type PassedOver, type Side } from "../../engine/index.ts";
import { grouped } from "../../ui/controls.tsx";
import { Icon } from "../../ui/icon.tsx";
import { MessageText } from "../../ui/message.tsx";
import { baseName } from "../../ui/name.tsx";

const FILES_SHOWN_AT_ONCE = 5;

export function PassedOverFiles({ side, passed }: { side: Side; passed: PassedOver }) {
  const warning = passed.groups.find((group) => group.warns);
  return (
    <>
      {passed.nothingElse && (
        <div class="drop error sentence" role="alert">
          <MessageText message={passed.nothingElse} />
        </div>
      )}
      <details class="fold-out passed-over" open={passed.nothingElse !== undefined}>
        <summary class="shelf-row dim">
          <Icon name="right" />
          <span class="file-name">{passed.title}</span>
          {warning && <span class="caution">{warning.title}</span>}
        </summary>
        {passed.groups.map((group) => (
          <Group key={group.title} side={side} group={group} />
        ))}
        <p class="shelf-note indented">
          <button type="button" class="link" onClick={() => engine.edit({ forgetPassedOver: { side } })}>
            Dismiss
          </button>
        </p>
      </details>
    </>
  );
}

function Group({ side, group }: { side: Side; group: PassedGroup }) {
  const { title, files, more, mayHideAProfile } = group;
  return (
    <details class="fold-out" open={files.length <= FILES_SHOWN_AT_ONCE}>
      <summary class={`shelf-row ${group.warns ? "caution" : ""}`}>
        <Icon name="right" />
        <span class="file-name">{title}</span>
      </summary>
      <ul>
        {files.map(({ path, cause, handle }) => (
          <li key={path} class="shelf-note">
            <bdi>{path}</bdi>
            {cause && <span class="dim">: {cause}</span>}{" "}
            {mayHideAProfile && handle !== undefined && (
              <button
                type="button"
                class="link"
                aria-label={`Open ${baseName(path)}`}
                onClick={() => engine.openPassedOver(handle, side)}
              >
                Open
              </button>
            )}
          </li>
        ))}
        {more > 0 && <li class="shelf-note dim">and {grouped(more)} more</li>}
      </ul>
    </details>
  );
}
