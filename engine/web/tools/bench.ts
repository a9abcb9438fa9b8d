// The page's size, and its check of a long song against the native player's. `scripts/bench-web`
// runs it on one core. An argument names another bank to check.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { song } from "../tests/rig/banks.js";
import { launch, visit } from "../tests/rig/browser.js";
import { fsbplay } from "../tests/rig/native.js";
import { PAGE } from "../tests/rig/paths.js";

const RUNS = 7;
const STEMS = ["drums", "bass", "melody", "chords", "voice", "effects"];

const bank = process.argv[2] ?? song("song.fsb", STEMS, 300);
const browser = await launch();
const inNewPage = <Value>(body: (page: Page) => Promise<Value>) =>
  visit(browser, pathToFileURL(PAGE).href, {}, body);

function nativeMs(): number {
  const start = performance.now();
  fsbplay("check", bank);
  return performance.now() - start;
}

/** From choosing the file to the verdict, so it includes compiling the engine and starting its workers. */
async function pageMs(page: Page): Promise<number> {
  // Lets the browser finish starting, and ending the page before.
  await page.waitForTimeout(2000);
  const timing = await page.evaluateHandle(() => ({
    ms: new Promise<number>((resolve) => {
      addEventListener("input", ({ timeStamp }) => {
        const verdict = document.getElementById("verdict") as HTMLElement;
        const observer = new MutationObserver(
          () => verdict.matches(".busy") || resolve(performance.now() - timeStamp),
        );
        observer.observe(verdict, { attributes: true });
      });
    }),
  }));
  await page.setInputFiles("#files", bank);
  return timing.evaluate(({ ms }) => ms);
}

/** Plays while the bank is checked, drawn and exported, and gives the browser's count of underruns. */
async function underruns(page: Page): Promise<string> {
  await page.setInputFiles("#files", bank);
  await page.click("#play");
  await page.getByLabel("Pause").waitFor();
  await Promise.all([page.waitForEvent("download"), page.click("#save-mix")]);
  await page.locator(".wave svg").first().waitFor();
  // The browser updates its counts once a second.
  await page.waitForTimeout(1500);
  return page.evaluate(() => {
    const { playbackStats, currentTime } = contexts[0] as AudioContext & {
      playbackStats?: { underrunEvents: number };
    };
    return `${playbackStats?.underrunEvents ?? "not counted by this browser"} in ${currentTime.toFixed(1)} s`;
  });
}

const [native, inPage]: [number[], number[]] = [[], []];
for (let run = 0; run < RUNS; run++) {
  inPage.push(await inNewPage(pageMs));
  await new Promise((resolve) => setTimeout(resolve, 1000));
  native.push(nativeMs());
}
const median = (all: number[]) => all.toSorted((a, b) => a - b)[RUNS >> 1] as number;
const listed = (all: number[]) => `${all.map(Math.round).join(", ")} ms`;
const judged = (value: number, unit: string, limit: number) =>
  `${value.toFixed(2)} ${unit} (at most ${limit}${value > limit ? ": missed" : ""})`;

console.log(`Chromium ${browser.version()}`);
console.log(`The page's size: ${judged(statSync(PAGE).size / 1e6, "MB", 4)}`);
console.log(`Its check, to the native one: ${judged(median(inPage) / median(native), "x", 3)}`);
console.log(`  in the page: ${listed(inPage)}\n  native: ${listed(native)}`);
console.log(`Underruns while it checks, draws and exports: ${await inNewPage(underruns)}`);
await browser.close();
