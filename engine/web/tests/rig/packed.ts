// The ES module as a game gets it: packed, unpacked into `node_modules`, and served.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { visit } from "./browser.js";
import { serve } from "./host.js";
import { browser } from "./page.js";
import { DEMO, PACKAGE, scratch } from "./paths.js";

declare global {
  var fsbplay: typeof import("../../module/index.js");
  /** The file that `give` has handed to the page. */
  var given: File;
  /** The files that `giveFolder` has handed to it. */
  var companions: File[];
}

export const GAME = scratch("game-project");
const installed = join(GAME, "node_modules/fsbplay");
mkdirSync(installed, { recursive: true });
const archive = execFileSync(
  "npm",
  ["pack", "--ignore-scripts", "--silent", "--pack-destination", GAME],
  { cwd: PACKAGE },
);
execFileSync("tar", [
  "-xzf",
  join(GAME, archive.toString().trim()),
  "--strip-components=1",
  "-C",
  installed,
]);
cpSync(DEMO, join(installed, "example/demo.fsb"));
writeFileSync(
  join(installed, "blank.html"),
  `<input id="file" type="file" onchange="given = this.files[0]">
   <input id="folder" type="file" webkitdirectory onchange="companions = [...this.files]">
   <script type="module">import * as all from "./dist/fsbplay.js"; globalThis.fsbplay = all;</script>`,
);

// Not awaited here: the tests before could all end meanwhile, and the browser would be closed.
export const ORIGIN = serve(installed);

/** In the page, the module is `fsbplay`. */
export function moduleTest(name: string, body: (page: Page) => Promise<void>): void {
  test(name, async () => visit(browser, `${await ORIGIN}/blank.html`, {}, body));
}

export function give(page: Page, file: string): Promise<void> {
  return page.setInputFiles("#file", file);
}

export function giveFolder(page: Page, folder: string): Promise<void> {
  return page.setInputFiles("#folder", folder);
}
