// Splits source text into tokens, a block of lines at a time, as lines come on screen.

import c from "refractor/c";
import { refractor } from "refractor/core";
import cpp from "refractor/cpp";
import go from "refractor/go";
import java from "refractor/java";
import python from "refractor/python";
import rust from "refractor/rust";
import typescript from "refractor/typescript";

for (const language of [c, cpp, go, java, python, rust, typescript]) refractor.register(language);

const EXTENSIONS: [language: string, RegExp][] = [
  ["c", /\.c$/],
  ["go", /\.go$/],
  ["java", /\.(java|kt|scala|cs)$/],
  ["python", /\.py[ix]?$/],
  ["rust", /\.rs$/],
  ["typescript", /\.[cm]?[jt]sx?$/],
  // The headers of the C++ library have no extension.
  ["cpp", /\.([ch](c|h|pp|xx|\+\+)?|tcc|inl|ipp|cuh?)$|(^|\/)[^./]+$/i],
];

const KINDS = ["comment", "string", "char", "keyword", "number", "boolean"];

const BLOCK_LINES = 64;

/** Longer lines stay plain: the grammars are regular expressions, some of them slow on minified code. */
const LONGEST_LINE = 400;

/** A piece of a line, with the kind that colours it. */
export interface Token {
  text: string;
  kind: string | undefined;
}

type Nodes = ReturnType<typeof refractor.highlight>["children"];

function flatten(nodes: Nodes, kind: string | undefined): Token[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return [{ text: node.value, kind }];
    if (node.type !== "element") return [];
    const classes = node.properties.className as string[];
    return flatten(node.children, KINDS.find((each) => classes.includes(each)) ?? kind);
  });
}

function endsInComment(lines: string[]): boolean {
  const last = lines.findLast((line) => /^\s*\/\*|\*\//.test(line)) ?? "";
  return last.lastIndexOf("/*") > last.lastIndexOf("*/");
}

/** Makes a function that gives the tokens of each of `lines`, by its index. */
export function highlighter(path: string, lines: string[]): (index: number) => Token[] {
  const language = EXTENSIONS.find(([, pattern]) => pattern.test(path))?.[0];
  const blocks = new Map<number, Token[][]>();

  function tokenize(start: number, grammar: string): Token[][] {
    const opening = endsInComment(lines.slice(Math.max(0, start - 4 * BLOCK_LINES), start)) ? "/*" : "";
    const block = lines
      .slice(start, start + BLOCK_LINES)
      .map((line) => (line.length > LONGEST_LINE ? "" : line));
    const split: Token[][] = [[]];
    for (const { text, kind } of flatten(
      refractor.highlight([opening, ...block].join("\n"), grammar).children,
      undefined,
    )) {
      text.split("\n").forEach((piece, index) => {
        if (index > 0) split.push([]);
        if (piece) split.at(-1)?.push({ text: piece, kind });
      });
    }
    return split.slice(1);
  }

  return (index) => {
    const start = index - (index % BLOCK_LINES);
    if (language && !blocks.has(start)) blocks.set(start, tokenize(start, language));
    const tokens = blocks.get(start)?.[index - start];
    return tokens?.length ? tokens : [{ text: lines[index] ?? "", kind: undefined }];
  };
}
