// What a user does with the page.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator, Page, TestInfo } from "@playwright/test";
import { exampleFiles, pageUrl } from "./files.ts";

type Side = "baseline" | "candidate";

export class App {
  /** Its title attribute is the exact total. */
  readonly headline: Locator;
  readonly shelf: Locator;
  readonly alerts: Locator;
  readonly inspector: Locator;
  /** The names of the runs on the shelf. */
  readonly runs: Locator;

  constructor(
    readonly page: Page,
    private readonly info: TestInfo,
  ) {
    this.headline = page.locator(".headline h1");
    this.shelf = page.getByRole("complementary", { name: "Files" });
    this.alerts = page.getByRole("alert");
    this.inspector = page.getByRole("region", { name: "Inspector" });
    this.runs = this.shelf.locator(".run .file-name");
  }

  async visit(url = pageUrl): Promise<void> {
    await this.page.goto(url);
  }

  /** Writes a file in this test's own folder, and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = this.info.outputPath(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Does `action`, and waits until a view has been painted with everything read and resolved. */
  async drawn(action?: () => Promise<unknown>): Promise<void> {
    if (action) await this.page.evaluate(() => performance.clearMarks("drawn"));
    await action?.();
    await this.page.evaluate(
      () =>
        new Promise<void>((resolve) => {
          const look = () => performance.getEntriesByName("drawn").length > 0 && resolve();
          new PerformanceObserver(look).observe({ type: "mark", buffered: true });
        }),
    );
  }

  /** Chooses files, and does not wait. */
  async choose(paths: string | string[], side: Side = "candidate"): Promise<void> {
    const label = side === "baseline" ? "Add baseline files" : "Open files";
    await this.page.getByLabel(label).setInputFiles(paths);
  }

  open(paths: string | string[], side?: Side): Promise<void> {
    return this.drawn(() => this.choose(paths, side));
  }

  openFolder(path: string, side: Side = "candidate"): Promise<void> {
    const label = side === "baseline" ? "Add baseline folder" : "Open folder";
    return this.drawn(() => this.page.getByLabel(label).setInputFiles(path));
  }

  /** Writes a tree of files in this test's own folder, and returns its path. */
  writeFolder(name: string, files: Record<string, string | Uint8Array>): string {
    for (const [path, content] of Object.entries(files)) this.write(join(name, path), content);
    return this.info.outputPath(name);
  }

  /** The names of the runs that are ticked, or of those that are not. */
  runsThatAre(state: "ticked" | "unticked"): Locator {
    return this.runs.filter({ has: this.page.getByRole("checkbox", { checked: state === "ticked" }) });
  }

  openExample(name: "profile" | "regression" | "timeline"): Promise<void> {
    return this.drawn(() => this.page.getByRole("button", { name: `Example: a ${name}` }).click());
  }

  /** Opens the later build of the regression example alone: five runs of C++, with binaries and sources. */
  openLogstat(): Promise<void> {
    return this.open(exampleFiles("after"));
  }

  /** Drags files and folders in from outside the browser, onto that side's half of the window. */
  drop(files: string[], side: Side = "candidate"): Promise<void> {
    return this.drawn(async () => {
      const session = await this.page.context().newCDPSession(this.page);
      const width = this.page.viewportSize()?.width ?? 0;
      const at = { x: width * (side === "baseline" ? 0.25 : 0.75), y: 300 };
      const data = { items: [], files, dragOperationsMask: 1 };
      await session.send("Input.dispatchDragEvent", { type: "dragEnter", ...at, data });
      await this.page.locator(`[data-side=${side}]`).first().waitFor();
      await session.send("Input.dispatchDragEvent", { type: "dragOver", ...at, data });
      await session.send("Input.dispatchDragEvent", { type: "drop", ...at, data });
    });
  }

  paste(text: string): Promise<void> {
    return this.drawn(() =>
      this.page.evaluate((text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      }, text),
    );
  }

  async showTab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  async pageMenu(item: string): Promise<void> {
    await this.page.getByRole("button", { name: "Theme, keys and more" }).click();
    await this.page.getByRole("menu").getByText(item).click();
  }

  /** The rows of the view, without those of the inspector. */
  rows(text?: string | RegExp): Locator {
    return this.page.getByRole("tabpanel").getByRole("row").filter({ hasText: text });
  }

  /** Does `action`, and returns the path of the file that it downloads. */
  async download(action: () => Promise<unknown>): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = this.info.outputPath("downloads", download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** Goes through the Export dialog. `to` is `report` or the name of a target; `tick` names its boxes. */
  async export(to: string, ...tick: string[]): Promise<string> {
    await this.page.getByRole("button", { name: "Export", exact: true }).click();
    const dialog = this.page.getByRole("dialog");
    await dialog.locator(`input[value="${to}"]`).check();
    for (const name of tick) await dialog.getByRole("checkbox", { name }).check();
    const path = await this.download(() => dialog.locator("button[type=submit]").click());
    if (await dialog.isVisible()) await this.page.keyboard.press("Escape");
    return path;
  }
}
