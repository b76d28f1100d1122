import type { ComponentChildren } from "preact";
import type { Message } from "../engine/index.ts";
import { adviceText } from "./advice.ts";

/** A problem in the core's words: where, what, and what to do. */
export function MessageText({ message }: { message: Message }) {
  const remedy = adviceText({ text: message.remedy ?? "", need: message.need });
  return (
    <div class="message">
      <p>
        {message.place && <span class="dim">{message.place}: </span>}
        {message.what}
      </p>
      {message.examples.length > 0 && <pre>{message.examples.join("\n")}</pre>}
      {remedy && <p class="dim">{remedy}</p>}
    </div>
  );
}

/** A note that stands where a view or a pane has nothing to draw. */
export function Placeholder({ children }: { children: ComponentChildren }) {
  return <div class="placeholder">{children}</div>;
}

/** An error that stands in place of a view or a pane, with `children` below it. */
export function Failure({ message, children }: { message: Message; children?: ComponentChildren }) {
  return (
    <Placeholder>
      <div role="alert">
        <MessageText message={message} />
      </div>
      {children}
    </Placeholder>
  );
}
