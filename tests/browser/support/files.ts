// The files that tests open.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pageFile } from "../../../scripts/settings.mjs";
import { root } from "../../../scripts/shell.mjs";

export { pageFile, root };
export const pageUrl = pathToFileURL(pageFile).href;

export const fixture = (path: string) => join(root, "tests", "fixtures", path);

export const exampleFolder = (build: "before" | "after") => join(root, "www", "examples", build);

/** Five runs, two binaries and three sources, or those of them that match. */
export function exampleFiles(build: "before" | "after", only = /./): string[] {
  const names = readdirSync(exampleFolder(build)).filter((name) => only.test(name));
  return names.map((name) => join(exampleFolder(build), name));
}

/** Each format's plain fixture. */
export function samples(): { format: string; path: string }[] {
  return readdirSync(fixture("."), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name: format }) =>
      readdirSync(fixture(format))
        .filter((name) => name.startsWith("sample."))
        .map((name) => ({ format, path: fixture(join(format, name)) })),
    );
}

/** The command, which `npm test` builds with the page inside. */
export const commandFile = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", "profscope");
