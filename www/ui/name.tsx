import type { Subject } from "../engine/index.ts";

/** A short name on one line. As room shrinks the scope gives way from its start, then the end is cut. */
export function Name({ subject }: { subject: Subject }) {
  return (
    <span class={subject.unresolved ? "name dim" : "name"} title={subject.fullName}>
      {subject.scope && (
        <span class="scope" style={{ maxWidth: `max(0px, 100% - ${subject.name.length}ch)` }}>
          <bdi>{subject.scope}</bdi>
        </span>
      )}
      {subject.name}
    </span>
  );
}

/** A word beside a name: `inlined`, `cycle`. */
export function Tag({ children, title }: { children: string; title?: string }) {
  return (
    <span class="tag" title={title}>
      {" "}
      {children}
    </span>
  );
}

/** Gives the last part of a path, after either kind of slash. */
export function baseName(path: string): string {
  return path.slice(path.search(/[^/\\]*$/));
}

/** The binary and the source file that a function lies in. */
export function Whereabouts({ subject }: { subject: Subject }) {
  return (
    <span class="whereabouts dim" title={subject.file}>
      {[subject.module, baseName(subject.file)].filter(Boolean).join(" · ")}
    </span>
  );
}
