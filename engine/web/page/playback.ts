// What the transport's controls ask of the engine, for the chosen sound.

import type {
  Bank,
  Sound,
  SoundChoice,
  SoundInfo,
  Streaming,
  Voice,
  VoiceStatus,
} from "../module/index.js";
import { Player } from "../module/index.js";
import { say, sayFailure, withProgress } from "./toasts.js";
import { sentence } from "./words.js";

/** The crossfade of a seek, and the time that a fader takes. */
const SMOOTHING_SECONDS = 0.015;

let player: Promise<Player> | undefined;

/** The page has one player, which is made at the first click and again after a failure. */
function sharedPlayer(): Promise<Player> {
  const forget = () => {
    player = undefined;
  };
  if (!player) {
    // Long buffers, because the check may keep every core busy.
    const context = new AudioContext({ latencyHint: "playback" });
    player = Player.open({ context });
    player.then(({ closed }) => closed.addEventListener("abort", forget), forget);
  }
  return player;
}

export class Playback {
  isPlaying = false;
  repeatsSeam = false;
  loops: boolean;
  streaming: Streaming;
  /** The position while there is no voice. */
  #restingSample = 0;
  #gains: number[];
  #loaded: { sound: Sound; player: Player } | undefined;
  #voice: Voice | undefined;
  #isClosed = false;
  #queue = Promise.resolve();

  /** `onChange` is called when the public state may have changed. */
  constructor(
    readonly bank: Bank,
    readonly choice: SoundChoice,
    readonly info: SoundInfo,
    streaming: Streaming,
    readonly onChange: () => void,
  ) {
    this.loops = info.loops;
    this.streaming = info.fmodRefusal ? "exact" : streaming;
    this.#gains = info.stems.map(() => 1);
  }

  get gains(): readonly number[] {
    return this.#gains;
  }

  async status(): Promise<VoiceStatus> {
    const status = await this.#voice?.status().catch(() => null);
    return status ?? { sample: this.#restingSample, pass: 0, drift: 0, stemPeaks: [] };
  }

  togglePlaying(): void {
    this.#enqueueAudible(async () => {
      if (!this.#voice) return this.#start(false);
      await (this.isPlaying ? this.#voice.pause() : this.#voice.resume());
      this.isPlaying = !this.isPlaying;
    });
  }

  /** Goes to `sample`, and with `plays` also starts to play. */
  goTo(sample: number, plays = false): void {
    const action = async () => {
      const voice = this.#voice;
      if (!voice) {
        this.#restingSample = sample;
        return plays ? this.#start(false) : undefined;
      }
      this.repeatsSeam = false;
      await voice.jump({ sample }, "now", this.isPlaying ? SMOOTHING_SECONDS : 0);
      if (plays) await this.#resume(voice);
    };
    if (plays) this.#enqueueAudible(action);
    else this.#enqueue(action);
  }

  toggleLoops(): void {
    this.#enqueue(async () => {
      await this.#voice?.setLoops(!this.loops);
      this.loops = !this.loops;
      this.repeatsSeam = false;
    });
  }

  toggleSeam(): void {
    this.#enqueueAudible(async () => {
      const voice = this.#voice;
      if (!voice) return this.#start(true);
      await voice.repeatSeam(!this.repeatsSeam);
      this.repeatsSeam = !this.repeatsSeam;
      if (this.repeatsSeam) await this.#resume(voice);
    });
  }

  setStreaming(streaming: Streaming): void {
    this.#enqueue(async () => {
      if (streaming !== this.streaming) await this.#voice?.setStreaming(streaming);
      this.streaming = streaming;
    });
  }

  setGains(gains: number[]): void {
    this.#enqueue(async () => {
      const before = this.#gains;
      this.#gains = gains;
      const fade = (gain: number, stem: number) =>
        gain !== before[stem] && this.#voice?.fadeStem(stem, gain, SMOOTHING_SECONDS);
      await Promise.all(gains.map(fade));
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#loaded?.sound.close();
  }

  /** Actions run one after another, so that each sees the state that the last one left. */
  #enqueue(action: () => Promise<void>): void {
    this.#queue = this.#queue.then(async () => {
      if (this.#isClosed) return;
      await action().catch(sayFailure);
      if (!this.#isClosed) this.onChange();
    });
  }

  /** A browser starts its audio only during a click or a key press, so that part cannot wait. */
  #enqueueAudible(action: () => Promise<void>): void {
    // The action reports a failure.
    sharedPlayer().then(
      ({ context }) => context.resume(),
      () => {},
    );
    this.#enqueue(action);
  }

  async #resume(voice: Voice): Promise<void> {
    await voice.resume();
    this.isPlaying = true;
  }

  async #start(seam: boolean): Promise<void> {
    const sound = await this.#sound();
    if (this.#isClosed) return sound.close();
    const { loops, streaming } = this;
    const from = { sample: this.#restingSample };
    this.#voice = await sound.play({ from, loops, streaming, seam, stemGains: this.#gains });
    this.isPlaying = true;
    this.repeatsSeam = seam;
    this.#voice.on("end", ({ error }) =>
      this.#enqueue(async () => {
        this.#voice = undefined;
        this.#restingSample = 0;
        this.isPlaying = false;
        this.repeatsSeam = false;
        if (error) say(sentence(`playing stopped: ${error}`), "error");
      }),
    );
  }

  async #sound(): Promise<Sound> {
    const player = await sharedPlayer();
    if (this.#loaded?.player !== player) {
      const sound = await withProgress("Loading the track", () =>
        player.load(this.bank, { ...this.choice, scan: true }),
      );
      this.#loaded = { sound, player };
    }
    return this.#loaded.sound;
  }
}
