// Rename rules, which pair the functions that nothing else does.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { engine, type Message, type Renames, type Rule } from "../../engine/index.ts";
import { changeOptions } from "../../state/actions.ts";
import { plainMessageOf } from "../../state/ask.ts";
import { story, summary } from "../../state/overview.ts";
import { options } from "../../state/steps.ts";
import { Select } from "../../ui/controls.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { MessageText } from "../../ui/message.tsx";

const KINDS = [
  { value: "functions", label: "Functions" },
  { value: "files", label: "Files" },
] as const;

const addRule = (rule: Rule) => changeOptions({ rules: [...options.value.rules, rule] });

/** Whether `event` is the second click of a double click, which lands on whatever the first has moved there. */
const isRepeated = (event: MouseEvent) => event.detail > 1;

export function Rules() {
  const adding = useSignal(false);
  const { rules } = options.value;
  return (
    <section class="shelf-section" aria-label="Rename rules">
      <div class="shelf-heading">
        <h2>Rename rules</h2>
        <span class="spacer" />
        <IconButton
          icon={adding.value ? "close" : "plus"}
          label={adding.value ? "Add no rule" : "Add a rule"}
          onClick={() => (adding.value = !adding.value)}
        />
      </div>
      {rules.map((rule, index) => (
        <div key={`${index} ${rule.expression}`} class="shelf-row">
          <code class="file-name" title={`Renames ${rule.renames}: ${rule.expression}`}>
            {rule.expression}
          </code>
          <span class="total dim">
            {rule.renames}
            {summary.value?.comparing && `, pairs ${story.value?.rulePairs[index] ?? ""}`}
          </span>
          <IconButton
            icon="close"
            label={`Remove ${rule.expression}`}
            onClick={(event) =>
              !isRepeated(event) && changeOptions({ rules: rules.filter((each) => each !== rule) })
            }
          />
        </div>
      ))}
      {adding.value && <RuleForm onDone={() => (adding.value = false)} />}
      {story.value?.suggestions.map(({ gone, new: arrived, rule }) => (
        <p key={rule.expression} class="shelf-note">
          Was <code>{gone.name}</code> renamed <code>{arrived.name}</code>?{" "}
          <button
            type="button"
            class="link"
            title={rule.expression}
            onClick={(event) => !isRepeated(event) && addRule(rule)}
          >
            Pair them
          </button>
        </p>
      ))}
    </section>
  );
}

function RuleForm({ onDone }: { onDone(): void }) {
  const renames = useSignal<Renames>("functions");
  const expression = useSignal("");
  const problem = useSignal<Message | undefined>(undefined);
  const field = useRef<HTMLInputElement>(null);
  const isTrying = useRef(false);
  useLayoutEffect(() => field.current?.focus(), []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isTrying.current) return;
    const rule = { renames: renames.value, expression: expression.value.trim() };
    isTrying.current = true;
    problem.value = await engine.tryRule(options.value, rule).then(() => undefined, plainMessageOf);
    // After a good rule the form closes, and takes no other.
    isTrying.current = !problem.value;
    if (problem.value) return;
    addRule(rule);
    onDone();
  }

  return (
    <form class="rule-form" onSubmit={submit}>
      <input
        ref={field}
        type="text"
        aria-label="Rule"
        placeholder="s/old_name/new_name/"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => (expression.value = event.currentTarget.value)}
      />
      <Select
        label="What it renames"
        choices={KINDS}
        value={renames.value}
        onChoose={(kind) => (renames.value = kind)}
      />
      <button type="submit">Add</button>
      {problem.value && (
        <div role="alert" class="error">
          <MessageText message={problem.value} />
        </div>
      )}
    </form>
  );
}
