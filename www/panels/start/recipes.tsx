// The commands that record a profile, by language.

import { engine, type FormatRow, type Language } from "../../engine/index.ts";
import { copy } from "../../state/clipboard.ts";
import { IconButton } from "../../ui/icon.tsx";
import { useResult } from "../../ui/use-result.ts";

const LANGUAGES: Record<Language, string> = {
  native: "C, C++ and Rust",
  go: "Go",
  python: "Python",
  javaScript: "JavaScript",
  java: "Java",
  any: "Any running process",
};

function Commands({ formats }: { formats: FormatRow[] }) {
  return (
    <dl class="formats">
      {formats.map(({ name, title, madeBy }) => (
        <div key={name}>
          <dt class="dim">{title}</dt>
          <dd>
            <code>
              {madeBy.split(/( )/).map((word) => (word === " " ? word : <span key={word}>{word}</span>))}
            </code>
            <IconButton
              icon="copy"
              label={`Copy the command for ${title}`}
              onClick={() => copy("the command", madeBy)}
            />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** For each language the usual command, and the other formats on request. */
export function Recipes() {
  const formats = useResult(() => engine.formats());
  if (!formats) return null;
  return (
    <>
      {Object.entries(LANGUAGES).map(([language, title]) => {
        const all = formats.filter((format) => format.language === language);
        const others = all.filter((format) => !format.isUsual);
        return (
          <section key={language} class="recipes" aria-label={title}>
            <h3>{title}</h3>
            <div>
              <Commands formats={all.filter((format) => format.isUsual)} />
              {others.length > 0 && (
                <details>
                  <summary class="dim">Also {others.map((format) => format.title).join(", ")}</summary>
                  <Commands formats={others} />
                </details>
              )}
            </div>
          </section>
        );
      })}
    </>
  );
}
