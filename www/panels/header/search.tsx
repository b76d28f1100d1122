import { searchFor, stepThroughMatches, typeSearch } from "../../state/actions.ts";
import { focusOn } from "../../state/focus.ts";
import { matchesAnswer } from "../../state/overview.ts";
import { endGesture, view } from "../../state/steps.ts";
import { Icon } from "../../ui/icon.tsx";

/** The field in which the user searches for functions. */
export function SearchField() {
  const { text, regex } = view.value.search;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") stepThroughMatches(event.shiftKey ? -1 : 1);
    else if (event.key === "ArrowDown") focusOn("view");
    else if (event.key === "Escape") text ? searchFor({ text: "" }) : focusOn("view");
    else return;
    event.preventDefault();
  };
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Search"
        aria-invalid={matchesAnswer.problem.value !== undefined}
        placeholder="Search"
        data-focus="search"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => typeSearch({ text: event.currentTarget.value })}
        onBlur={endGesture}
        onKeyDown={onKeyDown}
      />
      <button
        type="button"
        aria-label="Regular expression"
        title="Regular expression"
        aria-pressed={regex}
        onClick={() => searchFor({ regex: !regex })}
      >
        .*
      </button>
    </div>
  );
}

/** The search's result, as in `14 matches, 31% of total`, or what is wrong with the regular expression. */
export function SearchResult() {
  const problem = matchesAnswer.problem.value?.what;
  const text = problem ?? matchesAnswer.latest.value?.value.text;
  return (
    <span role="status" class={problem ? "caution shrinks" : "shrinks"} title={text}>
      {text}
    </span>
  );
}
