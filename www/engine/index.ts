// Everything that components may know of the core and its workers.

import type { ReadonlySignal } from "@preact/signals";
import type * as Core from "../generated/profscope.js";

export type * from "../generated/profscope.js";

/** A file under the path that the user knows it by. */
export interface NamedBlob {
  path: string;
  blob: Blob;
}

/** A file input's files, a drop or paste (pass it before the event's handler returns), or pasted text. */
export type Input = Iterable<File | NamedBlob> | DataTransfer | string;

/** A file that is on its way to the shelf, or that failed to get there. */
export interface Drop {
  id: number;
  path: string;
  side: Core.Side;
  phase: "waiting" | "reading" | "resolving" | "failed";
  bytesRead: number;
  size: number;
  /** Why it failed. */
  problem?: Core.Message;
  /** It failed, and `openAs` may help. */
  canReopen: boolean;
}

export interface Licence {
  name: string;
  version: string;
  /** An SPDX expression. */
  licence: string;
}

/** What a query, an export or a check rejects with when the core refuses it. */
export class Refusal extends Error {
  constructor(readonly problem: Core.Message) {
    super(problem.what);
  }
}

/**
 * Queries run one at a time. One whose `signal` is aborted before its turn is never run, and rejects
 * with the signal's reason; one that has started is still answered.
 */
type Query<Arguments extends unknown[], Answer> = (
  ...parameters: [lens: Core.Lens, ...Arguments, signal?: AbortSignal]
) => Promise<Answer>;

export interface Engine {
  add(input: Input, side: Core.Side): void;
  /** Those that failed, and those that have been at work for 200 ms. */
  drops: ReadonlySignal<readonly Drop[]>;
  /** Files still waiting behind those in `drops`. */
  backlog: ReadonlySignal<number>;
  cancel(id: number): void;
  cancelAll(): void;
  dismiss(id: number): void;
  openAs(id: number, format: string): void;
  edit(edit: Core.Edit): void;

  /** Changes whenever answers may have. */
  revision: ReadonlySignal<number>;
  /** Something is being read or resolved. It turns false together with the last change of `revision`. */
  busy: ReadonlySignal<boolean>;
  /** Set anew each time a saved file is opened. */
  restored: ReadonlySignal<Core.Restored | undefined>;

  shelf: Query<[], Core.Shelf>;
  summary: Query<[], Core.Summary>;
  story: Query<[], Core.Story>;
  contexts: Query<[], Core.Contexts>;
  matches: Query<[Core.Search], Core.Matches>;
  functions: Query<[Core.FunctionsQuery], Core.Functions>;
  tree: Query<[Core.TreeQuery], Core.Tree>;
  flame: Query<[Core.FlameQuery], Core.Flame>;
  node: Query<[Core.NodeQuery], Core.NodeDetails>;
  stackText: Query<[Core.Selection], string>;
  markdownRows: Query<[Core.Key[]], string>;
  graph: Query<[Core.Key], Core.Graph>;
  inspect: Query<[Core.Key], Core.Inspection>;
  source: Query<[Core.SourceQuery], Core.Source>;
  assembly: Query<[Core.AssemblyQuery], Core.Assembly>;
  branches: Query<[Core.BranchesQuery], Core.Branches>;
  find: Query<[string], Core.Key[]>;
  checkRule(rule: Core.Rule): Promise<void>;

  export(lens: Core.Lens, query: Core.ExportQuery): Promise<{ blob: Blob; exported: Core.Exported }>;
  /** This page with the runs inside. */
  saveReport(
    lens: Core.Lens,
    query: Omit<Core.ExportQuery, "to" | "side">,
  ): Promise<{ blob: Blob; exported: Core.Exported }>;
  /** This page, empty. */
  savePage(): Blob;

  formats(): Promise<Core.FormatRow[]>;
  exportTargets(): Promise<Core.ExportTarget[]>;
  version: string;
  /** What the page bundles, and the full texts of their licences. */
  licences(): Promise<{ packages: Licence[]; texts: string }>;
}

export declare const engine: Engine;
