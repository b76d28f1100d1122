// Workers really run out of memory here: the browser is started with 64 MiB for each, in place of 4 GiB.

import config from "../../../playwright.config.ts";
import { expect, test } from "../support/test.ts";
import { expectOneFailure } from "./recovery.ts";

const usual = config.use?.launchOptions;
test.use({
  launchOptions: { ...usual, args: [...(usual?.args ?? []), "--js-flags=--wasm-max-mem-pages=1024"] },
});

/** One sample each for 1,000 functions whose names, all different, make up `megabytes`. */
function longNames(prefix: string, megabytes: number): string {
  const name = (index: number) => `${prefix}_${index}_`.padEnd(megabytes * 1000, "x");
  return Array.from({ length: 1000 }, (_, index) => `main;${name(index)} 1\n`).join("");
}

test("a reader runs out of memory", async ({ app }) => {
  await app.open(app.write("good", "main;work 7\n"));
  await app.choose(app.write("huge", longNames("huge", 80)));
  await expectOneFailure(app, { file: "huge", says: "out of memory", total: 7 });
});

test("the analysis worker runs out of memory, though each file alone fits", async ({ app }) => {
  let fitted = -1;
  do {
    fitted += 1;
    await app.open(app.write(`part${fitted}`, longNames(`part${fitted}`, 4)));
  } while ((await app.alerts.count()) === 0 && fitted < 20);
  expect(fitted).toBeGreaterThan(0);
  await expectOneFailure(app, { file: `part${fitted}`, says: "out of memory", total: fitted * 1000 });
});
