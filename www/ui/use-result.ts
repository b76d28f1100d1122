import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

/** Gives what a promise gave, once it has. It suits facts about the page itself, which never change. */
export function useResult<Value>(start: () => Promise<Value>): Value | undefined {
  const result = useSignal<Value | undefined>(undefined);
  useLayoutEffect(() => {
    void start().then((value) => (result.value = value));
  }, []);
  return result.value;
}
