// Banks for the tests, made of seeded noise: no stretch of it is like any other.

import { writeFileSync } from "node:fs";
import { fsbplay } from "./native.js";
import { scratch } from "./paths.js";

export const RATE = 44_100;

export interface PcmTrack {
  name: string;
  /** Mono. */
  samples: Int16Array;
  startpoints?: [sample: number, name: string][];
}

/** Low-passed, so that MP3 keeps it. */
export function noise(count: number, seed: number): Int16Array {
  let [state, level] = [seed, 0];
  return new Int16Array(count).map(() => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    level += (state / 2 ** 18 - level) / 8;
    return level;
  });
}

function words(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

function padded(bytes: Buffer | string, size: number): Buffer {
  return Buffer.concat([Buffer.from(bytes)], size);
}

export function write(name: string, bytes: Uint8Array | string): string {
  writeFileSync(scratch(name), bytes);
  return scratch(name);
}

export function stereoWav(name: string, samples: Int16Array): string {
  const size = samples.byteLength;
  const format = words(16, 0x2_0001, RATE, 4 * RATE, 0x10_0004);
  const parts = [
    "RIFF",
    words(36 + size),
    "WAVEfmt ",
    format,
    "data",
    words(size),
    new Uint8Array(samples.buffer),
  ];
  return write(name, Buffer.concat(parts.map((part) => Buffer.from(part))));
}

/** An FSB4 of 16-bit PCM. Each track must have a multiple of 16 samples. */
export function pcmBank(name: string, tracks: PcmTrack[]): string {
  const entries = tracks.map(({ name, samples, startpoints = [] }) => {
    const mode = 0x30 + (startpoints.length > 0 ? 2 ** 31 : 0);
    const points = startpoints.flatMap(([sample, label]) => [words(sample), padded(label, 256)]);
    const entry = Buffer.concat([
      padded("", 2),
      padded(name, 30),
      words(samples.length, samples.byteLength, 0, samples.length - 1, mode, RATE),
      Buffer.from(Uint16Array.of(255, 128, 128, 1).buffer),
      Buffer.from(Float32Array.of(1, 10_000, 0, 0).buffer),
      ...(points.length > 0 ? [Buffer.from("SYNC"), words(startpoints.length), ...points] : []),
    ]);
    entry.writeUInt16LE(entry.length);
    return entry;
  });
  const packed = Buffer.concat(entries);
  const directory = padded(packed, Math.ceil((48 + packed.length) / 32) * 32 - 48);
  const data = Buffer.concat(tracks.map(({ samples }) => new Uint8Array(samples.buffer)));
  const header = padded(words(tracks.length, directory.length, data.length, 0x4_0000), 44);
  return write(name, Buffer.concat([Buffer.from("FSB4"), header, directory, data]));
}

/** A song as a modder builds it: stereo stems in MP3, with a `.mus` file beside it. */
export function song(name: string, stems: string[], seconds: number, ...options: string[]): string {
  const sources = stems.map((stem, index) =>
    stereoWav(`${stem}.wav`, noise(2 * RATE * seconds, index + 1)),
  );
  fsbplay("build", ...sources, "--mus", ...options, "-o", scratch(name));
  return scratch(name);
}
