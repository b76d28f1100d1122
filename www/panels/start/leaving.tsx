// Asks before open files are lost: to a saved report, or by leaving the page.

import { effect } from "@preact/signals";
import { engine, type Question } from "../../engine/index.ts";
import { baseName } from "../../ui/name.tsx";
import { closePopup, popup } from "../../ui/popup.tsx";
import { shelfHoldsFiles } from "../shelf/shelf.tsx";

export function guardOpenFiles(): void {
  addEventListener("beforeunload", (event) => {
    if (engine.wasGivenFiles() && (shelfHoldsFiles.peek() || engine.busy.peek())) event.preventDefault();
  });

  effect(() => {
    const question = engine.question.value;
    if (question) popup.value = { title: "Open a saved report", content: <ReplaceOrAdd {...question} /> };
  });
}

function ReplaceOrAdd({ path, replace, add }: Question) {
  const answer = (run: () => void) => () => {
    closePopup();
    run();
  };
  return (
    <div class="question">
      <p>
        <bdi>{baseName(path)}</bdi> has runs, filters and a view of its own, and other files are open.
      </p>
      <div class="answers">
        <button type="button" onClick={answer(replace)}>
          <strong>Replace</strong>{" "}
          <span class="dim">Close what is open, and show the report as it was saved</span>
        </button>
        <button type="button" onClick={answer(add)}>
          <strong>Add</strong>{" "}
          <span class="dim">Put its runs beside the open ones, and keep my filters and rules</span>
        </button>
      </div>
    </div>
  );
}
