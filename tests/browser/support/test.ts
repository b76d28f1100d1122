// Playwright's `test`, with `app`: the built page, opened from file://.

import { test as base, expect } from "@playwright/test";
import { App } from "./app.ts";

export * from "./files.ts";
export { expect };

export const test = base.extend<{ app: App }>({
  // Whatever a test does, the page must log no error, break no rule of its policy and request nothing.
  app: async ({ page, context }, use, info) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const url = request.url();
      const isVisit = request.isNavigationRequest() && /^(file:|http:\/\/127\.0\.0\.1:)/.test(url);
      if (!isVisit && !/^(blob|data):/.test(url)) faults.push(`requested ${url}`);
    });
    const app = new App(page, info);
    await app.visit();
    await use(app);
    expect(faults).toEqual([]);
  },
});
