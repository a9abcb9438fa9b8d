import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buildSync } from "esbuild";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

/** Only a failing test waits this long, so it can allow for a very busy machine. */
export const PATIENCE_MS = 120_000;

const [recorder] = buildSync({
  entryPoints: [join(import.meta.dirname, "recorder.ts")],
  bundle: true,
  write: false,
}).outputFiles;

/** `CHROMIUM` names another browser than the `chromium` on the path. */
function executable(): string {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return (
    process.env.CHROMIUM ??
    paths.find(existsSync) ??
    assert.fail("install chromium, or set CHROMIUM")
  );
}

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath: executable(),
    // Chromium refuses to run its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Runs `body` on `url`, and fails if the page threw, opened a dialog or asked for anything elsewhere. */
export async function visit<Value>(
  browser: Browser,
  url: string,
  options: BrowserContextOptions,
  body: (page: Page) => Promise<Value>,
): Promise<Value> {
  const context = await browser.newContext(options);
  try {
    context.setDefaultTimeout(PATIENCE_MS);
    await context.addInitScript(recorder?.text ?? "");
    const page = await context.newPage();
    const problems: string[] = [];
    const home = url.startsWith("file:") ? url : new URL(url).origin;
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("dialog", (dialog) => {
      problems.push(`a dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on("request", (request) => {
      const asked = request.url();
      if (!asked.startsWith(home) && !/^(blob|data):/.test(asked))
        problems.push(`a request: ${asked}`);
    });
    await page.goto(url);
    const value = await body(page);
    assert.deepEqual(problems, []);
    return value;
  } finally {
    await context.close();
  }
}
