// A *sample* is a position in a sound, at the sound's rate. Every index counts from 0.

/** A file with the path that other files know it by, such as `stream/title.brstm`. */
export interface NamedFile {
  path: string;
  blob: Blob;
}

export interface OpenOptions {
  /** The key of an encrypted bank. Text is taken as UTF-8. */
  key?: string | Uint8Array;
  /** A Wii archive's streams, or a song's `.mus` file. They are matched by path, or else by name. */
  companions?: readonly (File | NamedFile)[];
  signal?: AbortSignal;
}

/** For work that takes long. Each such call runs in a worker of its own. */
export interface JobOptions {
  /** Receives the fraction that is done, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

/** A track as its bank states it. Control characters in names are shown as escapes. */
export interface Track {
  index: number;
  name: string;
  /** Such as `mp3`, `vorbis` or `sequence`. */
  codec: string | null;
  channels: number | null;
  rate: number | null;
  samples: number | null;
  /** Why it will not play, if that is known without decoding it. */
  problem: string | null;
}

export interface FoundTracks {
  /** How many tracks match, whatever the limit. */
  total: number;
  tracks: Track[];
}

/** What the channels mean in a track that has more than two. */
export type Layout = "stems" | "mono-stems" | "surround" | "protools";

/** Which sound of a bank is meant. The defaults are the game's choices. */
export interface SoundChoice {
  /** The tracks to play in lockstep, by index or by name. */
  tracks?: readonly (number | string)[];
  layout?: Layout;
}

export interface SoundInfo {
  tracks: Track[];
  rate: number;
  /** The length of one pass. It is null for a sequence that never ends. */
  samples: number | null;
  /** The first and the last sample of the loop. A sequence has none. */
  loopPoints: { start: number; end: number } | null;
  /** Whether its game would loop it. */
  loops: boolean;
  canLoop: boolean;
  startpoints: { name: string; sample: number }[];
  /** The parts that have a gain of their own. Labels come from the `.mus` file, or are empty. */
  stems: { track: number; channels: number; label: string }[];
  /** Why it plays exactly even when it is asked to stream as FMOD does. */
  fmodRefusal: string | null;
}

/** The pictures of `fsbplay check --report`, as SVG markup in which a bank's text is escaped. */
export interface Pictures {
  /** The CSS that they need. */
  style: string;
  stems: StemPictures[];
}

export interface StemPictures {
  peak: number | null;
  waveform: string | null;
  /** Close-ups of so many samples on each `side` of the loop's wrap, the widest first. */
  seam: { side: number; svg: string }[];
}

/** Whose rules an FSB bank is judged by: FMOD's, or also LittleBigPlanet's. */
export type Profile = "fmod" | "lbp";

export interface CheckOptions {
  /** By default, the one that the bank seems made for. */
  profile?: Profile;
  /** Listens to every track's seam, whether or not the bank marks it to loop. */
  loopEveryTrack?: boolean;
}

export type Level = "error" | "warning" | "note";

export interface Finding {
  id: string;
  level: Level;
  track: number | null;
  stem: number | null;
  /** Such as "track 0, stem 1". */
  place: string | null;
  /** What was measured. */
  message: string;
  /** What will be heard in the game. */
  effect: string;
  /** How to mend it. */
  fix: string;
  /** Whether `repair` mends it. */
  mendable: boolean;
}

export interface Report {
  /** Such as "1 error, 2 warnings". */
  verdict: string;
  /** An archive names files that were not among its companions. */
  lacksFiles: boolean;
  profile: Profile | null;
  /** The gravest first. */
  findings: Finding[];
  /** What was verified and what was not. */
  coverage: [label: string, line: string][];
}

export interface Repair {
  /** The whole new bank. */
  blob: Blob;
  changes: { id: string; track: number | null; description: string }[];
  /** What a check of the new bank finds. */
  remaining: Finding[];
}

export type SampleFormat = "s16" | "f32";

export interface Wav {
  blob: Blob;
  /** A file name to save it under. */
  name: string;
  /** The largest sample. Above 1, it was clipped unless the format is `f32`. */
  peak: number;
  warnings: string[];
}

export type Place = { sample: number } | { startpoint: number };

/** `fmod` seeks and wraps in MPEG as FMOD Ex does, faults included. */
export type Streaming = "exact" | "fmod";

export type Speakers = "mono" | "stereo" | "quad" | "5.1" | "7.1";

export interface PlayOptions {
  from?: Place;
  /** For ever, not at all, or so many passes. A voice follows its game, and a file plays once. */
  loops?: boolean | number;
  streaming?: Streaming;
  /** By default `sinc`, or `linear` when streaming as FMOD does. */
  resampler?: "sinc" | "linear";
  /** Overrides the track's volume. 1 is unity. */
  volume?: number;
  /** From -1 (left) to 1 (right). */
  pan?: number;
  /** The speed: 2 is an octave up. */
  pitch?: number;
  /** Stems beyond the list have a gain of 1. */
  stemGains?: readonly number[];
  /** Ends after so many output frames. */
  frames?: number;
  /** Sends each stored channel to the output of the same number, unmixed. */
  raw?: boolean;
}

export interface OutputOptions {
  /** By default, the sound's own. */
  rate?: number;
  speakers?: Speakers;
  format?: SampleFormat;
}

export type When = "now" | "next-startpoint" | "loop-end";

export interface VoiceStatus {
  /** The position that has been rendered. It is heard after the context's output latency. */
  sample: number;
  /** How often the loop has wrapped. */
  pass: number;
  /** How many samples the sound is ahead of that position, when streaming as FMOD does. */
  drift: number;
  /** Each stem's largest sample since the last status, after its gain. */
  stemPeaks: number[];
}

export interface VoiceEvents {
  startpoint: { index: number; sample: number };
  loop: { sample: number };
  jump: { sample: number };
  /** `error` says why, if the voice could not go on. */
  end: { sample: number; error: string | null };
}
