// The built-in examples: five gperftools runs each of two builds of one program.

import { engine, type NamedBlob, unpack } from "../engine/index.ts";

const PACKED = import.meta.glob<string>("../examples/*/*", {
  query: "?gzip",
  import: "default",
  eager: true,
});

function filesOf(build: "before" | "after"): Promise<NamedBlob[]> {
  const files = Object.entries(PACKED)
    .map(([path, packed]) => ({ path: path.replace("../examples/", ""), packed }))
    .filter(({ path }) => path.startsWith(`${build}/`));
  return Promise.all(files.map(async ({ path, packed }) => ({ path, blob: await unpack(packed) })));
}

export async function openProfileExample(): Promise<void> {
  engine.add(await filesOf("after"), "candidate");
}

export async function openRegressionExample(): Promise<void> {
  const [before, after] = await Promise.all([filesOf("before"), filesOf("after")]);
  engine.add(before, "baseline");
  engine.add(after, "candidate");
}
