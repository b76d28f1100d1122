import { useSignal } from "@preact/signals";
import { engine, type SourceQuery } from "../../engine/index.ts";
import { fingerprint, useAsk } from "../../state/ask.ts";
import { selection } from "../../state/overview.ts";
import { options } from "../../state/steps.ts";
import { adviceText } from "../../ui/advice.ts";
import { Select } from "../../ui/controls.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Placeholder } from "../../ui/message.tsx";
import { SourceListing } from "./listing.tsx";
import { CodePane } from "./pane.tsx";

/** The selected function's source, with the cost of each line. */
export function SourcePane() {
  const chosen = useSignal<SourceQuery | undefined>(undefined);
  const answer = useAsk(
    "later",
    () => {
      const selected = selection.value;
      if (!selected) return undefined;
      // Only these rows say where to open, so moving among a function's call paths asks nothing anew.
      const row = "line" in selected.row || "file" in selected.row ? selected.row : undefined;
      const query = { function: selected.function, row, file: undefined };
      const isChosen = fingerprint({ ...chosen.value, file: undefined }) === fingerprint(query);
      return { options: options.value, query: { ...query, file: isChosen ? chosen.value?.file : undefined } };
    },
    (asked) => engine.source(asked.options, asked.query),
  );
  const latest = answer.latest.value;
  if (!latest) return <CodePane answer={answer} />;
  const { files, file, listings, warnings, ties } = latest.value;
  const { query } = latest.question;
  const advice = latest.value.advice.map(adviceText).join(" ");
  const hasRows = listings.some((listing) => listing.rows.length > 0);

  const bar = (
    <>
      {hasRows && advice && (
        <span class="caution shrinks" title={advice}>
          {advice}
        </span>
      )}
      <span class="spacer" />
      {files.length > 1 ? (
        <Select
          label="Source file"
          choices={files.map((path, index) => ({ value: `${index}`, label: path }))}
          value={`${file}`}
          onChoose={(index) => (chosen.value = { ...query, file: Number(index) })}
        />
      ) : (
        <span class="dim path" title={files[0]}>
          <bdi>{files[0]}</bdi>
        </span>
      )}
    </>
  );

  return (
    <CodePane answer={answer} subject={`${query.function} ${file}`} bar={bar}>
      {warnings.map((warning) => (
        <p key={warning} class="warning-strip" role="status">
          <Icon name="warning" />
          {warning}
        </p>
      ))}
      {ties.length > 0 && (
        <div class="ties">
          Which file is it?
          {ties.map(({ item, path }) => (
            <button key={item} type="button" onClick={() => engine.edit({ preferSource: { item } })}>
              {path}
            </button>
          ))}
        </div>
      )}
      {hasRows ? (
        <div class="listings">
          {listings.map((listing) => (
            <SourceListing
              key={`${listing.side} ${query.function} ${listing.path} ${listing.hasText}`}
              listing={listing}
            />
          ))}
        </div>
      ) : (
        <Placeholder>{advice || "The profile has no source lines for this function."}</Placeholder>
      )}
    </CodePane>
  );
}
