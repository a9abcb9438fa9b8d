import type { Bank } from "./bank.js";
import { type Channel, newId } from "./channel.js";
import { FsbplayError } from "./error.js";
import { Mixer } from "./mixer.js";
import { startWorklet } from "./runtime.js";
import { Shared } from "./shared.js";
import { Sound } from "./sound.js";
import type { SoundChoice, Speakers } from "./types.js";

const CHANNELS: Record<Speakers, number> = { mono: 1, stereo: 2, quad: 4, "5.1": 6, "7.1": 8 };

export interface PlayerOptions {
  /** By default the player makes its own, and closes it with itself. */
  context?: AudioContext;
  /** By default, the context's destination. */
  destination?: AudioNode;
  speakers?: Speakers;
}

export interface LoadOptions extends SoundChoice {
  /**
   * Walks all MPEG frames at once, so that a track whose bank overstates its length has the right
   * seam from the start. That takes the audio thread some milliseconds for each minute of sound.
   */
  scan?: boolean;
}

/** The engine's mixer, in an AudioWorklet. */
export class Player {
  readonly context: AudioContext;
  /** The mix comes out of this node. */
  readonly node: AudioWorkletNode;
  readonly #lifetime: AbortController;
  readonly #mixer: Mixer;
  readonly #files = new Shared<number>((file) =>
    this.#mixer.channel.post({ type: "remove", file }),
  );
  readonly #banks = new Shared<number>((bank) => this.#mixer.free("close", { bank }));

  /** A browser lets sound start only after a click or a key, so call this from such an event. */
  static async open(options: PlayerOptions = {}): Promise<Player> {
    if (!globalThis.AudioWorkletNode) {
      throw new FsbplayError(
        "a browser plays sound only on a page from https, localhost or the disk",
      );
    }
    const { context = new AudioContext(), speakers = "stereo" } = options;
    const lifetime = new AbortController();
    const [node, channel] = await startWorklet(context, CHANNELS[speakers], lifetime.signal);
    channel.closed.addEventListener("abort", () => {
      node.disconnect();
      if (!options.context) void context.close();
    });
    await channel.call("startMixer", { rate: context.sampleRate, speakers });
    node.connect(options.destination ?? context.destination);
    return new Player(context, node, channel, lifetime);
  }

  private constructor(
    context: AudioContext,
    node: AudioWorkletNode,
    channel: Channel<Uint8Array>,
    lifetime: AbortController,
  ) {
    this.context = context;
    this.node = node;
    this.#mixer = new Mixer(channel);
    this.#lifetime = lifetime;
  }

  /** Aborted by `close`, or if the engine crashes. */
  get closed(): AbortSignal {
    return this.#mixer.channel.closed;
  }

  close(): void {
    this.#lifetime.abort();
  }

  /**
   * Makes a sound ready to play. The bank's file stays in memory, still compressed, until the bank
   * is closed. A Wii archive's stream stays until its sound is closed.
   */
  async load(bank: Bank, { scan = false, ...choice }: LoadOptions = {}): Promise<Sound> {
    const { value: info, filesRead } = await bank.describeWithFiles(choice);
    const { channel } = this.#mixer;
    const { source } = bank;
    const send = (file: number) => async () => {
      const bytes = await source.read(file);
      channel.post({ type: "add", files: [[file, bytes]] }, [bytes.buffer]);
    };
    const own = source.files.file.id;
    const open = async () => {
      await this.#files.use(own, send(own), bank.closed);
      await channel.call("open", { bank: source.id, files: source.files });
    };
    await this.#banks.use(source.id, open, bank.closed);

    const id = newId();
    const sound = new Sound(this.#mixer, id, info, bank.closed);
    try {
      for (const file of filesRead) await this.#files.use(file, send(file), sound.closed);
      sound.closed.throwIfAborted();
      await channel.call("load", { sound: id, bank: source.id, choice, scan });
      return sound;
    } catch (error) {
      sound.close();
      throw error;
    }
  }
}
