// Saves each build of the open series, for a report that carries them all.

import type { ExportQuery, Message, NamedBlob } from "../../generated/profscope.js";
import { readableByWorkers } from "../browsers/blobs.ts";
import { series } from "./open.ts";
import { withBuild } from "./reading.ts";
import { leftOut } from "./totals.ts";

/** The builds that count as saved files, in their order, and what those could not hold. */
export async function saveBuilds(query: ExportQuery): Promise<{ builds: NamedBlob[]; notices: Message[] }> {
  const { builds = [], order = [] } = series.peek() ?? {};
  const stop = new AbortController();
  const notices = new Map<string, Message>();
  const counting = order.flatMap(
    (name) => builds.find((it) => it.name === name && !leftOut.peek().has(name)) ?? [],
  );
  const saving = counting.map(async (build) => {
    const { blob, exported } = await withBuild(build, stop.signal, {
      keepsTimes: true,
      needsSources: query.includeSources,
      work: (service) => service.saveBuild(query),
    });
    for (const notice of exported.notices) notices.set(notice.what, notice);
    return { path: build.name, blob: await readableByWorkers(blob) };
  });
  // One build that fails stops the others.
  const saved = await Promise.all(saving).finally(() => stop.abort());
  return { builds: saved, notices: [...notices.values()] };
}
