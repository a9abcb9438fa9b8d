// The native player, whose results the browser's are held to.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../module/types.js";
import { scratch, TARGET } from "./paths.js";

export const PLAYER = process.env.FSBPLAY ?? join(TARGET, "debug/fsbplay");

/** Status 1 only means that a bank has a fault. */
export function fsbplay(...args: string[]): Buffer {
  const { status, stdout, stderr, error } = spawnSync(PLAYER, args, { maxBuffer: 1 << 30 });
  const allowed = ["check", "repair"].includes(args[0] ?? "") ? [0, 1] : [0];
  assert.ok(allowed.includes(status ?? -1), `fsbplay ${args.join(" ")}: ${error ?? stderr}`);
  return stdout;
}

/** The file that a command writes with `-o`. */
export function written(...args: string[]): Buffer {
  const path = scratch("native.out");
  fsbplay(...args, "-o", path);
  return readFileSync(path);
}

/** The interleaved stereo of `file`, at the rate of the tests' audio context. */
export function rendered(file: string, ...args: string[]): Float32Array {
  const wav = written(file, "--format", "f32", "--rate", "44100", ...args);
  return new Float32Array(Uint8Array.from(wav.subarray(wav.indexOf("data") + 8)).buffer);
}

export function findings(file: string, ...args: string[]): Omit<Finding, "place">[] {
  return JSON.parse(fsbplay("check", "--json", file, ...args).toString()).banks[0].findings;
}
