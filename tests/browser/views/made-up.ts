// Profiles that the tests make up.

import type { App } from "../support/app.ts";

/** A Callgrind file of 1,000 instructions, in which `fib` calls itself, and `ping` and `pong` call each other. */
export const RECURSION = `events: Ir
fl=a.c
fn=main
1 10
cfn=fib
calls=1 1
2 700
cfn=ping
calls=1 1
3 290
fn=fib
5 500
cfn=fib
calls=176 1
6 4321
cfn=leaf
calls=89 1
7 200
fn=leaf
9 200
fn=ping
11 150
cfn=pong
calls=20 1
12 2345
fn=pong
14 140
cfn=ping
calls=19 1
15 2222
`;

/** Stacks with a long start-up, 8 stages and 5 steps in each: 61 functions, of which `step_7_4` is the hottest. */
export function program(): string {
  const start = Array.from({ length: 12 }, (_, level) => `start_${level}`).join(";");
  const lines = [];
  for (let stage = 0; stage < 8; stage++) {
    for (let step = 0; step < 5; step++) {
      lines.push(`${start};main;stage_${stage};step_${stage}_${step} ${(1 + stage) ** 2 * (1 + step) ** 2}`);
    }
  }
  return lines.join("\n");
}

const LONG_REMARK = `// ${"a remark that is wider than half of the inspector ".repeat(4)}`;

function source(sum: string): string {
  return `int parse(int a) {
  ${LONG_REMARK}
  return a + 1;
}
int add(int a) {
  int b = ${sum};
  return b;
}
int emit(int a) {
  return a;
}
`;
}

/** Opens two builds with their sources. Only `add` was edited, on a line that has no cost. */
export async function openEditedBuilds(app: App): Promise<void> {
  const profile = (parse: number, add: number) =>
    `cmd: app\nevents: Ir\nfl=a.c\nfn=parse\n3 ${parse}\nfn=add\n7 ${add}\nfn=emit\n10 50\nsummary: ${parse + add + 50}\n`;
  const files = (build: string, costs: string, text: string) => [
    app.write(`${build}/run.out`, costs),
    app.write(`${build}/a.c`, text),
  ];
  await app.open(files("old", profile(2_000_000, 100), source("a + a")), "baseline");
  await app.open(files("new", profile(2_000_003, 900), source("a * a")));
}

/** Folded stacks of at least so many `megabytes`, and their total. No two lines have the same count. */
export function largeFolded(megabytes: number): { text: string; total: string } {
  const stack = "main;serve;handle_request;".repeat(8);
  const count = Math.ceil((megabytes << 20) / stack.length);
  const lines = Array.from({ length: count }, (_, index) => `${stack}f${index % 97} ${index + 1}\n`);
  return { text: lines.join(""), total: String((count * (count + 1)) / 2) };
}

/** Files of the first size are read whole, and those of the second in parts. Both take several blocks. */
export const LARGE_MEGABYTES = [12, 34];
