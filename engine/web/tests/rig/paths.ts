import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const PACKAGE = resolve(import.meta.dirname, "../..");
export const ROOT = resolve(PACKAGE, "../..");
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const PAGE = join(TARGET, "web/fsbplay.html");
export const DEMO = join(ROOT, "demo/demo.fsb");
export const CASES = join(ROOT, "tests/cases");

const folder = mkdtempSync(join(tmpdir(), "fsbplay-web-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** A path in a folder that is removed at the end. */
export function scratch(name: string): string {
  return join(folder, name);
}

export function builders(name: string): string {
  return join(CASES, "builders", name);
}
