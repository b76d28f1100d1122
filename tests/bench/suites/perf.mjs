// perf.data with its binaries, beside `perf report`.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { output, run } from "../../../scripts/shell.mjs";
import { choose, totalOnPage, withProfscope } from "../browser.mjs";
import { scratch } from "../generate/workload.mjs";
import { printed, profscope, timed } from "../process.mjs";
import { checkTotal, medians, row, seconds, table, times } from "../report.mjs";
import { beside, cost } from "./command.mjs";

/** Python parses, compiles and packs its own library, for the seconds of CPU time that it is given. */
const WORK = `
import ast, itertools, json, pathlib, re, sys, time, zlib
for path in itertools.cycle(sorted(pathlib.Path(ast.__file__).parent.glob("*.py"))):
    if time.process_time() > int(sys.argv[1]):
        break
    text = path.read_text("utf8")
    tree = ast.parse(text)
    compile(tree, path, "exec")
    zlib.compress(ast.dump(tree).encode())
    json.loads(json.dumps(re.findall(r"\\w+", text)))
`;

const RECORDINGS = [
  { stacks: "fp", frequency: 8000, duration: 12 },
  { stacks: "dwarf", frequency: 2000, duration: 6 },
];

function record({ stacks, frequency, duration }) {
  const path = join(scratch, `python-${stacks}.data`);
  const flags = ["--quiet", "--event=cpu-clock", `--freq=${frequency}`, `--call-graph=${stacks}`];
  if (!existsSync(path)) run("perf", ["record", ...flags, "-o", path, "python3", "-c", WORK, `${duration}`]);
  return path;
}

/** `paths` are recordings of the user's own, made on this machine. */
export async function perf(paths) {
  table("recording", "samples", "the command", "perf report", "ratio", "the page", "ratio");
  for (const path of paths.length > 0 ? paths : RECORDINGS.map(record)) {
    const total = Number(output("perf", ["report", "--stats", "-i", path]).match(/SAMPLE events: +(\d+)/)[1]);
    const listed = output("perf", ["buildid-list", "-i", path]).match(/\/.*/g);
    const binaries = listed.filter((binary) => existsSync(binary));
    const [own, peer, onPage] = await medians(
      () => {
        const measured = timed([profscope, "top", "--json", "--metric", "samples", path]);
        checkTotal(JSON.parse(printed()).total, { path, total });
        return measured;
      },
      () => timed(["perf", "report", "--stdio", "--no-inline", "-i", path]),
      () =>
        withProfscope(async (page) => {
          const time = await choose(page, [path, ...binaries]);
          checkTotal(await totalOnPage(page, "samples"), { path, total });
          return { time };
        }),
    );
    const ofPage = [seconds(onPage.time), times(peer.time / onPage.time)];
    row(basename(path), total.toLocaleString("en-US"), cost(own), ...beside(own, peer), ...ofPage);
  }
}
