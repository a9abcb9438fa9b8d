// The page as a person uses it: from the disk, with no network.

import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch, visit } from "./browser.js";
import { PAGE } from "./paths.js";

export const browser = await launch();
after(() => browser.close());

export function pageTest(
  name: string,
  body: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, () => visit(browser, pathToFileURL(PAGE).href, { offline: true, ...options }, body));
}

/** Gives files to the first file input, and waits for the verdict. */
export async function open(page: Page, ...files: string[]): Promise<void> {
  await page.locator("input[type=file]").first().setInputFiles(files);
  await verdict(page);
}

export async function verdict(page: Page): Promise<string> {
  return page.locator("#verdict:not(.busy) > header").innerText();
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export async function pressed(page: Page, name: string, isPressed = true): Promise<void> {
  await page.getByRole("button", { name, exact: true, pressed: isPressed }).waitFor();
}

export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText: text }).first().waitFor();
}

/** Presses a button, and gives the file that it saves. */
export async function downloaded(
  page: Page,
  name: string,
): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export function foundIds(page: Page): Promise<string[]> {
  return page.locator("#findings h3 code").allInnerTexts();
}
