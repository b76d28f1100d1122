import type { App } from "../support/app.ts";
import { expect } from "../support/test.ts";

/** `file` alone has a message, the other files still make `total`, and one more can be added. */
export async function expectOneFailure(app: App, expected: { file: string; says: string; total: number }) {
  await expect(app.alerts).toHaveText([new RegExp(`^${expected.file}.*${expected.says}`, "i")]);
  await expect(app.headline).toHaveAttribute("title", String(expected.total));
  await app.open(app.write("next", "main;more 1000\n"));
  await expect(app.headline).toHaveAttribute("title", String(expected.total + 1000));
}
