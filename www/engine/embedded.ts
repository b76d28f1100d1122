// What the HTML file holds besides scripts and styles, and how the page writes itself out again.

import { FILE_TYPE, splitPage } from "../../bin/embedding.mjs";
import type { Side } from "../generated/profscope.js";
import type { Entry } from "./input.ts";
import { carried, decode, unpack } from "./unpack.ts";

/** A package that the page bundles, with its licence. */
export interface Licence {
  name: string;
  version: string;
  /** The licence, as an SPDX expression. */
  licence: string;
}

const FILES = `script[type="${FILE_TYPE}"]`;

/** This copy is taken before anything is drawn, so a saved page holds nothing that was on screen. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;
for (const file of pristine.querySelectorAll(FILES)) file.remove();

/** The WebAssembly module, compiled once. Every worker makes its own instance of it. */
export const compiled = WebAssembly.compileStreaming(
  carried("profscope-wasm", { headers: { "Content-Type": "application/wasm" } }),
);

/** Lists the packages that the page bundles, with the full texts of their licences. */
export function licences(): Promise<{ packages: Licence[]; texts: string }> {
  return carried("profscope-licences").json();
}

/** Takes out of the page a saved report, or the files that `profscope-open` put in for `side`. */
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

/** Writes this page as it was opened, with no file inside but `report`. */
export function pageWith(): Blob;
export function pageWith(report: Blob): Promise<Blob>;
export function pageWith(report?: Blob): Blob | Promise<Blob> {
  const [before, after] = splitPage(`<!doctype html>\n${pristine.outerHTML}`);
  const page = (...inside: BlobPart[]) => new Blob([before, ...inside, after], { type: "text/html" });
  if (!report) return page();
  return encode(report).then((text) => page(`<script type="${FILE_TYPE}" id="report">`, text, "</script>"));
}

async function encode(blob: Blob): Promise<Blob> {
  // The size is a multiple of 3, so that only the last piece is padded.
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
