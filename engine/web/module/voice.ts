import type { Mixer } from "./mixer.js";
import type { VoiceCommand, VoiceEvent } from "./protocol.js";
import type { Place, Streaming, VoiceEvents, VoiceStatus, When } from "./types.js";

/**
 * A sound that is playing. Commands take effect in the order of their calls, and need not be
 * awaited. Once it has ended they do nothing. A fade of 0 seconds is the shortest without a click.
 */
export class Voice {
  readonly #mixer: Mixer;
  readonly #id: number;
  readonly #events = new EventTarget();
  /** Resolves when the voice is over, for whatever reason. */
  readonly ended = new Promise<VoiceEvents["end"]>((resolve) => this.on("end", resolve));

  /** @internal */
  constructor(mixer: Mixer, id: number) {
    this.#mixer = mixer;
    this.#id = id;
    mixer.listeners.set(id, (detail: VoiceEvent) => {
      if (detail.type === "end") mixer.listeners.delete(id);
      this.#events.dispatchEvent(new CustomEvent(detail.type, { detail }));
    });
  }

  /** Calls `listener` when an event has been rendered. Returns a function that stops the calls. */
  on<Type extends keyof VoiceEvents>(
    type: Type,
    listener: (event: VoiceEvents[Type]) => void,
  ): () => void {
    const unwrap = (event: Event) => listener((event as CustomEvent).detail);
    this.#events.addEventListener(type, unwrap);
    return () => this.#events.removeEventListener(type, unwrap);
  }

  /** Null once it has ended. */
  async status(): Promise<VoiceStatus | null> {
    if (this.#hasEnded) return null;
    return (await this.#mixer.channel.call("status", { voice: this.#id })).value;
  }

  pause(): Promise<void> {
    return this.#send({ do: "pause" });
  }

  resume(): Promise<void> {
    return this.#send({ do: "resume" });
  }

  /** Fades out, and ends. */
  stop(seconds = 0): Promise<void> {
    return this.#send({ do: "stop", seconds });
  }

  /** 1 is unity. */
  fade(volume: number, seconds = 0): Promise<void> {
    return this.#send({ do: "fade", volume, seconds });
  }

  fadeStem(stem: number, gain: number, seconds = 0): Promise<void> {
    return this.#send({ do: "fadeStem", stem, gain, seconds });
  }

  /** From -1 (left) to 1 (right). */
  setPan(pan: number): Promise<void> {
    return this.#send({ do: "setPan", pan });
  }

  /** The speed: 2 is an octave up. */
  setPitch(pitch: number): Promise<void> {
    return this.#send({ do: "setPitch", pitch });
  }

  /** For ever, not at all, or so many passes from now. */
  setLoops(loops: boolean | number): Promise<void> {
    return this.#send({ do: "setLoops", loops });
  }

  /** Goes on from the same place, streamed the other way. */
  setStreaming(streaming: Streaming): Promise<void> {
    return this.#send({ do: "setStreaming", streaming });
  }

  /** Jumps with all stems together, with a crossfade of `seconds`. It replaces a waiting jump. */
  jump(to: Place, when: When = "now", seconds = 0): Promise<void> {
    return this.#send({ do: "jump", to, when, seconds });
  }

  /** Repeats the 3 s on each side of the loop's wrap, until it is turned off or the voice jumps. */
  repeatSeam(on = true): Promise<void> {
    return this.#send({ do: "repeatSeam", on });
  }

  get #hasEnded(): boolean {
    return !this.#mixer.listeners.has(this.#id);
  }

  async #send(command: VoiceCommand): Promise<void> {
    if (!this.#hasEnded) await this.#mixer.channel.call("command", { voice: this.#id, command });
  }
}
