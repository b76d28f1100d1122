// A policy cannot stop navigation or WebRTC, and markup made from a name could use both. So our own
// code has no way to turn a string into markup, code or a request.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, root, test } from "../support/test.ts";

/** What is forbidden, how it is found, and a line that must be found. */
const SINKS: [string, RegExp, string][] = [
  ["code from a string", /\beval\b|\bFunction\(|set(Timeout|Interval)\(\s*["'`]/, "new Function(text)"],
  ["markup by assignment", /innerHTML|outerHTML\s*\+?=[^=]|srcdoc/i, "<p dangerouslySetInnerHTML={name} />"],
  ["markup by a call", /insertAdjacentHTML|setHTML|parseHTML|document\.write/, "document.write(name)"],
  ["markup by a parser", /DOMParser|createContextualFragment/, "new DOMParser()"],
  ["a request", /\b(fetch|sendBeacon|importScripts)\(|XMLHttpRequest|WebSocket|EventSource/, "fetch(url)"],
  ["a connection outside the policy", /RTCPeerConnection|WebTransport/, "new RTCPeerConnection()"],
  ["navigation", /window\.open|\blocation(\.(href|assign|replace|hash|search)\b| = )/, "location.href = url"],
  ["a link or source in markup", /\b(href|src|action|ping)=\{/, "<a href={name}>"],
  [
    "an external address",
    /(https?|wss?):\/\/(?!www\.w3\.org\/2000\/svg)|["'(]\/\/\w|@import/,
    "url(//cdn.test/a)",
  ],
];

test("each rule finds what it is for", () => {
  for (const [what, pattern, line] of SINKS) expect(line, what).toMatch(pattern);
});

test("the page's sources have none of them", () => {
  const paths = readdirSync(join(root, "www"), { recursive: true, encoding: "utf8" }).filter(
    (path) => /\.(tsx?|js|css|html)$/.test(path) && !path.startsWith("generated"),
  );
  expect(paths).toContain("main.tsx");
  const found = paths.flatMap((path) =>
    readFileSync(join(root, "www", path), "utf8")
      .split("\n")
      .flatMap((line, index) =>
        SINKS.filter(([, pattern]) => pattern.test(line)).map(([what]) => `${path}:${index + 1}: ${what}`),
      ),
  );
  expect(found).toEqual([]);
});

test("no element or style of the built page points outside it", async ({ app, page }) => {
  await app.openExample("regression");
  const addresses = await page.evaluate(() => [
    ...[...document.querySelectorAll("*")].flatMap((element) =>
      ["href", "src", "srcset", "action", "data", "poster"].flatMap(
        (name) => element.getAttribute(name) ?? [],
      ),
    ),
    ...[...document.querySelectorAll("style")].flatMap(
      (style) => style.textContent.match(/(?<=url\(["']?)[^"')]+|@import/g) ?? [],
    ),
  ]);
  expect(addresses.filter((address) => !/^(data:|#)/.test(address))).toEqual([]);
});
