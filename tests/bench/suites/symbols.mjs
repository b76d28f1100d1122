// Names 100,000 addresses of a large binary, beside llvm-symbolizer.

import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { output, which } from "../../../scripts/shell.mjs";
import { choose, totalOnPage, withProfscope } from "../browser.mjs";
import { seeded } from "../generate/program.mjs";
import { scratch } from "../generate/workload.mjs";
import { printed, profscope, timed } from "../process.mjs";
import { checkTotal, medians, row, seconds, table, times } from "../report.mjs";
import { beside, cost } from "./command.mjs";

const ADDRESSES = 100_000;

/** `binary` is a shared library, whose addresses are also its file offsets. */
export async function symbols(files) {
  const [binary, debug = binary] = files;
  if (!binary)
    throw new Error("Name a library with debug info: npm run bench -- symbols LIBRARY [DEBUG_FILE]");
  const section = output("readelf", ["--section-headers", "--wide", binary]).match(
    / \.text +\w+ +(\w+) \w+ (\w+)/,
  );
  const [start, size] = section.slice(1).map((number) => Number.parseInt(number, 16));
  const random = seeded(1);
  const addresses = Array.from({ length: ADDRESSES }, () => start + Math.floor(random() * size));

  const list = join(scratch, "addresses");
  const profile = join(scratch, "addresses.prof");
  writeFileSync(list, addresses.map((address) => `0x${address.toString(16)}\n`).join(""));
  const base = 2 ** 40;
  const records = [0, 3, 0, 1000, 0, ...addresses.flatMap((address) => [1, 1, base + address]), 0, 1, 0];
  const mapping = `${base.toString(16)}-${(base + start + size).toString(16)} r-xp 00000000 08:01 1 /${basename(binary)}\n`;
  writeFileSync(
    profile,
    Buffer.concat([Buffer.from(BigUint64Array.from(records, BigInt).buffer), Buffer.from(mapping)]),
  );

  const peer = which("llvm-symbolizer", "llvm-symbolizer-22");
  const [own, other, onPage] = await medians(
    () => {
      const measured = timed([profscope, "symbolize", "--no-search", debug], list);
      checkTotal(printed().match(/^0x/gm).length, { path: list, total: ADDRESSES });
      return measured;
    },
    () => (peer ? timed([peer, "--obj", debug], list) : {}),
    () =>
      withProfscope(async (page) => {
        const time = await choose(page, [profile, ...files]);
        await page
          .getByRole("complementary")
          .getByText(/^lines/)
          .waitFor({ timeout: 10_000 });
        checkTotal(await totalOnPage(page, "samples"), { path: profile, total: ADDRESSES });
        return { time };
      }),
  );
  table("100,000 addresses", "profscope", "llvm-symbolizer", "ratio");
  row("the command", cost(own), ...beside(own, other));
  row("the page", seconds(onPage.time), "", peer ? times(other.time / onPage.time) : "");
}
