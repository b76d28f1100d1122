// npm runs this before it packs, also for an install from a git URL, and after it installs in a checkout.

import { resolve } from "node:path";
import { root, run } from "./shell.mjs";

const { npm_command: command, npm_config_local_prefix: project = "" } = process.env;
const isOwnInstall = (command === "ci" || command === "install") && resolve(project) === root;

if (!isOwnInstall) {
  // `npm pack` prints the tarball's name, and callers read it: all else goes to standard error.
  for (const script of ["packages", "build"])
    run("node", [`scripts/${script}.mjs`], { stdio: ["ignore", 2, 2] });
}
