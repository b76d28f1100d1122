// Checks the project's workflows, and the job that the manual offers, with actionlint.

import { join } from "node:path";
import { readText, settings } from "./settings.mjs";
import { attempt, prefer, which } from "./shell.mjs";
import { cache } from "./toolchain.mjs";

const version = settings.tools.actionlint;

export function lintWorkflows() {
  if (!setUpActionlint()) {
    console.error("The workflows were not checked: install actionlint, or micromamba or Go to fetch it.");
    // On one's own machine a missing tool need not stop the other checks from passing.
    return !process.env.CI;
  }
  const job = readText("docs/ci.md").match(/^```yaml\n(.*?)^```/ms)?.[1] ?? "";
  const inManual = attempt("actionlint", ["-stdin-filename", "docs/ci.md", "-"], {
    input: job,
    stdio: ["pipe", 1, 2],
  });
  const own = ["pages", "release"].map((name) => `.github/workflows/${name}.yml`);
  return attempt("actionlint", own) && inManual;
}

function setUpActionlint() {
  const folder = join(cache, `actionlint-${version}`);
  prefer(join(folder, "bin"));
  if (!which("actionlint") && which("micromamba")) {
    console.log(`Installing actionlint ${version} in ${folder}`);
    attempt("micromamba", [
      "create",
      "--yes",
      "--prefix",
      folder,
      "--channel",
      "conda-forge",
      `actionlint=${version}`,
    ]);
  }
  if (!which("actionlint") && which("go")) {
    console.log(`Installing actionlint ${version} in ${folder}`);
    const env = { ...process.env, GOBIN: join(folder, "bin") };
    attempt("go", ["install", `github.com/rhysd/actionlint/cmd/actionlint@v${version}`], { env });
  }
  return which("actionlint") !== undefined;
}
