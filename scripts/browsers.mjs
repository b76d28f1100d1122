// Finds the browsers that tests and benchmarks drive, and gets those that are missing.

import { existsSync } from "node:fs";
import { chromium, firefox } from "@playwright/test";
import { attempt, fail, output, which } from "./shell.mjs";

/** Keeps Chromium from calling its maker's services while it runs tests. */
export const QUIET_CHROMIUM = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

/** @param {string} path */
const ifThere = (path) => (existsSync(path) ? path : undefined);

export function findChromium() {
  return (
    process.env.PROFSCOPE_CHROMIUM ??
    which("google-chrome", "chromium", "chromium-browser") ??
    ifThere("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome") ??
    ifThere(chromium.executablePath())
  );
}

export function findFirefox() {
  return (
    process.env.PROFSCOPE_FIREFOX ??
    which("firefox-esr", "firefox") ??
    ifThere("/Applications/Firefox.app/Contents/MacOS/firefox") ??
    ifThere(firefox.executablePath())
  );
}

export function setUpChromium() {
  if (!findChromium()) installFromDebian(["chromium", "chromium-driver"]);
  return findChromium() ?? installFromPlaywright("chromium", findChromium);
}

export function setUpFirefox() {
  if (!findFirefox()) installFromDebian(["firefox-esr"]);
  return findFirefox() ?? installFromPlaywright("firefox", findFirefox);
}

/** @param {string[]} packages */
function installFromDebian(packages) {
  // Ubuntu's packages of these names only point to snaps.
  if (output("sh", ["-c", '. /etc/os-release && echo "$ID"']) !== "debian") return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && output("sudo", ["--non-interactive", "true"]) === undefined) return;
  const apt = (/** @type {string[]} */ ...args) =>
    isRoot ? attempt("apt-get", args) : attempt("sudo", ["apt-get", ...args]);
  console.log(`Installing Debian's ${packages.join(", ")}`);
  if (apt("update")) apt("install", "--yes", "--no-install-recommends", ...packages);
}

/**
 * @param {string} name
 * @param {() => string | undefined} find
 */
function installFromPlaywright(name, find) {
  console.log(`Installing Playwright's ${name} in its cache folder`);
  attempt("npx", ["playwright", "install", name]);
  return (
    find() ?? fail(`The tests need ${name}. Install it, or set PROFSCOPE_${name.toUpperCase()} to its path.`)
  );
}
