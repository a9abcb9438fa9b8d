import { newId } from "./channel.js";
import type { Mixer } from "./mixer.js";
import type { PlayOptions, SoundInfo } from "./types.js";
import { Voice } from "./voice.js";

/** A track, or several in lockstep, loaded in a player. It plays on any number of voices at once. */
export class Sound {
  readonly info: SoundInfo;
  /** Aborted when the sound or its bank is closed. */
  readonly closed: AbortSignal;
  readonly #mixer: Mixer;
  readonly #id: number;
  readonly #lifetime = new AbortController();

  /** @internal */
  constructor(mixer: Mixer, id: number, info: SoundInfo, bankClosed: AbortSignal) {
    this.#mixer = mixer;
    this.#id = id;
    this.info = info;
    this.closed = AbortSignal.any([this.#lifetime.signal, bankClosed]);
    this.closed.addEventListener("abort", () => mixer.free("unload", { sound: id }));
  }

  /** With `seam`, the voice begins as after `repeatSeam`. */
  async play(options: PlayOptions & { seam?: boolean } = {}): Promise<Voice> {
    const voice = newId();
    await this.#mixer.channel.call("play", { voice, sound: this.#id, options });
    return new Voice(this.#mixer, voice);
  }

  /** Stops its voices, and frees it. */
  close(): void {
    this.#lifetime.abort();
  }
}
