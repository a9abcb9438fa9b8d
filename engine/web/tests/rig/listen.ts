// Holds what the AudioWorklet put out to a native render, bit for bit. All audio is interleaved stereo.
// The tests wait for audio and not for time, so a slow machine changes no result.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { RATE } from "./banks.js";
import { PATIENCE_MS } from "./browser.js";

/** The samples by which a place is recognised. */
const PROBE = 128;

/** A stretch of the recording that equals a stretch of the reference. All are in frames. */
export interface Run {
  recordedAt: number;
  start: number;
  end: number;
}

export async function forget(page: Page): Promise<void> {
  await page.evaluate(() => void recorded.splice(0));
}

/** Takes the recording until `judge` returns something, and gives that. */
export async function hear<Value>(
  page: Page,
  what: string,
  judge: (recording: Float32Array) => Value | undefined | false,
): Promise<Value> {
  const parts: Buffer[] = [];
  for (
    const deadline = Date.now() + PATIENCE_MS;
    Date.now() < deadline;
    await page.waitForTimeout(100)
  ) {
    const blocks = await page.evaluate(() =>
      recorded.splice(0).map((block) => btoa(String.fromCharCode(...new Uint8Array(block.buffer)))),
    );
    parts.push(...blocks.map((block) => Buffer.from(block, "base64")));
    const value = judge(new Float32Array(Uint8Array.from(Buffer.concat(parts)).buffer));
    if (value !== undefined && value !== false) return value;
  }
  assert.fail(`never heard ${what}`);
}

/** The stretches of `recording` that are in `reference`, in order. Silence and fades lie between them. */
export function runs(recording: Float32Array, reference: Float32Array): Run[] {
  const found: Run[] = [];
  const stride = reference.length > RATE ? 8 * PROBE : PROBE;
  for (let at = 0; at + PROBE <= recording.length; at += stride) {
    const shift = place(recording.subarray(at, at + PROBE), reference) - at;
    if (Number.isNaN(shift)) continue;
    const previous = found.at(-1);
    const floor = previous ? 2 * (previous.recordedAt + previous.end - previous.start) : 0;
    let [first, last] = [at, at];
    while (first > floor && recording[first - 1] === reference[first - 1 + shift]) first--;
    while (last < recording.length && recording[last] === reference[last + shift]) last++;
    [first, last] = [first + (first % 2), last - (last % 2)];
    found.push({ recordedAt: first / 2, start: (first + shift) / 2, end: (last + shift) / 2 });
    at = last;
  }
  return found;
}

/** Where `probe` first is in `reference`, or NaN. */
function place(probe: Float32Array, reference: Float32Array): number {
  const first = probe[0] ?? 0;
  if (first === 0) return Number.NaN;
  for (let at = reference.indexOf(first); at >= 0; at = reference.indexOf(first, at + 1)) {
    if (at % 2 === 0 && probe.every((sample, index) => sample === reference[at + index])) return at;
  }
  return Number.NaN;
}

/** The frames that a start, a seek or a change of gain may take to become exact. */
export const FADE_FRAMES = 1024;

/** Waits for an unbroken stretch of `reference` that lasts `seconds`, and begins at `from` if that is given. */
export function hearRun(
  page: Page,
  reference: Float32Array,
  seconds: number,
  from?: number,
): Promise<Run> {
  const begins = ({ start }: Run) =>
    from === undefined || (start >= from && start <= from + FADE_FRAMES);
  return hear(page, `${seconds} s of the reference from ${from ?? "anywhere"}`, (recording) =>
    runs(recording, reference).find((run) => begins(run) && run.end - run.start >= seconds * RATE),
  );
}

export async function hearSilence(page: Page): Promise<void> {
  const samples = RATE / 2;
  await hear(
    page,
    "silence",
    (recording) =>
      recording.length >= samples && recording.subarray(-samples).every((sample) => sample === 0),
  );
}
