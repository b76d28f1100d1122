// What the HTML file holds besides scripts and styles, and how the page writes itself out again.

import { FILE_TYPE, splitPage } from "../../bin/embedding.mjs";
import type { Side } from "../generated/profscope.js";
import type { Entry } from "./input.ts";
import { decode, inflate, unpack } from "./unpack.ts";

export interface Licence {
  name: string;
  version: string;
  /** An SPDX expression. */
  licence: string;
}

const FILES = `script[type="${FILE_TYPE}"]`;

/** Taken before anything is drawn, so a saved page holds nothing of what was on screen. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;
for (const file of pristine.querySelectorAll(FILES)) file.remove();

const carried = (id: string) => document.getElementById(id)?.textContent ?? "";

/** Compiled once; every worker makes its own instance. */
export const compiled = WebAssembly.compileStreaming(
  inflate(carried("profscope-wasm"), { headers: { "Content-Type": "application/wasm" } }),
);

/** What the page bundles, and the full texts of their licences. */
export function licences(): Promise<{ packages: Licence[]; texts: string }> {
  return inflate(carried("profscope-licences")).json();
}

/** A saved report, or the files that `profscope-open` put in for `side`. */
export function embeddedFiles(side: Side): Entry[] {
  const elements = [...document.querySelectorAll<HTMLElement>(FILES)];
  return elements.filter(({ dataset }) => (dataset.side ?? "candidate") === side).map(takeOut);
}

function takeOut(element: HTMLElement): Entry {
  const { textContent, dataset, id } = element;
  element.remove();
  return {
    path: decodeURIComponent(dataset.path ?? id),
    folder: dataset.folder && decodeURIComponent(dataset.folder),
    open: () => (id === "report" ? new Response(decode(textContent)).blob() : unpack(textContent)),
  };
}

/** This page as it was opened, with no file inside but `report`. */
export function pageWith(): Blob;
export function pageWith(report: Blob): Promise<Blob>;
export function pageWith(report?: Blob): Blob | Promise<Blob> {
  const [before, after] = splitPage(`<!doctype html>\n${pristine.outerHTML}`);
  const page = (...inside: BlobPart[]) => new Blob([before, ...inside, after], { type: "text/html" });
  if (!report) return page();
  return encode(report).then((text) => page(`<script type="${FILE_TYPE}" id="report">`, text, "</script>"));
}

async function encode(blob: Blob): Promise<Blob> {
  // A multiple of 3, so that only the last piece is padded.
  const piece = 3 << 20;
  const pieces = [];
  for (let start = 0; start < blob.size; start += piece) {
    const reader = new FileReader();
    reader.readAsDataURL(blob.slice(start, start + piece));
    await new Promise((resolve, reject) => {
      reader.onload = resolve;
      reader.onerror = () => reject(reader.error);
    });
    const url = String(reader.result);
    pieces.push(new Blob([url.slice(url.indexOf(",") + 1)]));
  }
  return new Blob(pieces);
}
