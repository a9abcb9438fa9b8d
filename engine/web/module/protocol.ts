// The requests of `src/request.rs`, with their replies.

import type * as T from "./types.js";

/** A file, by the number under which its thread holds it. */
export interface FileEntry {
  id: number;
  path: string;
  size: number;
}

export interface BankFiles {
  file: FileEntry;
  companions: FileEntry[];
  key: number[] | null;
}

export interface BankInfo {
  format: string;
  trackCount: number;
  gameTracks: number[];
}

export type VoiceCommand =
  | { do: "pause" | "resume" }
  | { do: "stop"; seconds: number }
  | { do: "fade"; volume: number; seconds: number }
  | { do: "fadeStem"; stem: number; gain: number; seconds: number }
  | { do: "setPan"; pan: number }
  | { do: "setPitch"; pitch: number }
  | { do: "setLoops"; loops: boolean | number }
  | { do: "setStreaming"; streaming: T.Streaming }
  | { do: "jump"; to: T.Place; when: T.When; seconds: number }
  | { do: "repeatSeam"; on: boolean };

export type VoiceEvent = {
  [Type in keyof T.VoiceEvents]: { voice: number; type: Type } & T.VoiceEvents[Type];
}[keyof T.VoiceEvents];

type WavInfo = Omit<T.Wav, "blob">;

/** The requests that concern a bank. Each is sent with the bank's number. */
export interface BankCalls {
  open(request: { files: BankFiles }): BankInfo;
  close(request: object): boolean;
  search(request: { query: string; skip: number; limit: number }): T.FoundTracks;
  describe(request: { choice: T.SoundChoice }): T.SoundInfo;
  draw(request: { choice: T.SoundChoice }): T.Pictures;
  check(request: { options: T.CheckOptions }): T.Report;
  repair(request: { profile?: T.Profile }): Omit<T.Repair, "blob">;
  export(request: { track: number | string; format?: T.SampleFormat }): WavInfo;
  render(request: { choice: T.SoundChoice; play: T.PlayOptions; output: T.OutputOptions }): WavInfo;
  load(request: { sound: number; choice: T.SoundChoice; scan: boolean }): null;
}

interface MixerCalls {
  startMixer(request: { rate: number; speakers: T.Speakers }): null;
  unload(request: { sound: number }): null;
  play(request: { voice: number; sound: number; options: T.PlayOptions }): null;
  command(request: { voice: number; command: VoiceCommand }): null;
  status(request: { voice: number }): T.VoiceStatus | null;
}

type Calls = BankCalls & MixerCalls;
export type Call = keyof Calls;
export type Arguments<Name extends Call> = Parameters<Calls[Name]>[0];
export type Request<Name extends Call> = Arguments<Name> &
  (Name extends keyof BankCalls ? { bank: number } : unknown);
export type Reply<Name extends Call> = ReturnType<Calls[Name]>;
