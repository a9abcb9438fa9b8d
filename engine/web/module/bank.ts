import type { Answer, Channel } from "./channel.js";
import type { Arguments, BankCalls, BankInfo, Reply, Request } from "./protocol.js";
import { BankSource } from "./source.js";
import type * as T from "./types.js";

/**
 * A file of tracks, in any format that the engine reads. It is read in workers, so no call blocks
 * the page or the audio thread. Calls fail with an `FsbplayError`, or with their signal's reason.
 */
export class Bank {
  /** Such as `FSB4`, `RSAR` or `FLAC`. */
  readonly format: string;
  readonly trackCount: number;
  /** The tracks that its game would play together. */
  readonly gameTracks: readonly number[];
  /** @internal */
  readonly source: BankSource;
  /** For the calls that are quick. */
  readonly #worker: Channel<Blob>;
  readonly #lifetime: AbortController;

  /** Reads the bank's directory. The format is detected from the content. */
  static async open(file: Blob | T.NamedFile, options: T.OpenOptions = {}): Promise<Bank> {
    const source = new BankSource(file, options);
    const lifetime = new AbortController();
    const cancel = () => lifetime.abort(options.signal?.reason);
    options.signal?.throwIfAborted();
    options.signal?.addEventListener("abort", cancel);
    try {
      return new Bank(source, lifetime, ...(await source.openInWorker(lifetime.signal)));
    } catch (error) {
      lifetime.abort();
      throw error;
    } finally {
      options.signal?.removeEventListener("abort", cancel);
    }
  }

  private constructor(
    source: BankSource,
    lifetime: AbortController,
    worker: Channel<Blob>,
    info: BankInfo,
  ) {
    this.source = source;
    this.#lifetime = lifetime;
    this.#worker = worker;
    this.format = info.format;
    this.trackCount = info.trackCount;
    this.gameTracks = info.gameTracks;
  }

  /** Aborted by `close`. */
  get closed(): AbortSignal {
    return this.#lifetime.signal;
  }

  /** Cancels its work, stops its sounds, and frees its memory in every player. */
  close(): void {
    this.#lifetime.abort();
  }

  /** The tracks whose names hold every word of `query`, or whose index it is. Exact matches lead. */
  async search(query = "", { skip = 0, limit = 100 } = {}): Promise<T.FoundTracks> {
    return (await this.#worker.call("search", { bank: this.source.id, query, skip, limit })).value;
  }

  async describe(choice: T.SoundChoice = {}): Promise<T.SoundInfo> {
    return (await this.describeWithFiles(choice)).value;
  }

  /** @internal The answer also lists the files that the sound is in. */
  describeWithFiles(choice: T.SoundChoice): Promise<Answer<T.SoundInfo>> {
    return this.#worker.call("describe", { bank: this.source.id, choice });
  }

  /** Decodes a sound, and draws each stem. */
  async draw(choice: T.SoundChoice = {}, job: T.JobOptions = {}): Promise<T.Pictures> {
    return (await this.#run("draw", { choice }, job)).value;
  }

  /** As `fsbplay check`. */
  async check(options: T.CheckOptions = {}, job: T.JobOptions = {}): Promise<T.Report> {
    return (await this.#run("check", { options }, job)).value;
  }

  /** As `fsbplay repair`: mends an FSB3 or FSB4, and keeps its audio bit for bit. */
  async repair(options: { profile?: T.Profile } = {}, job: T.JobOptions = {}): Promise<T.Repair> {
    const { value, output } = await this.#run("repair", options, job);
    return { ...value, blob: output };
  }

  /** As `fsbplay export`: a track's own channels, with its loop and startpoints. */
  async export(
    options: { track: number | string; format?: T.SampleFormat },
    job: T.JobOptions = {},
  ): Promise<T.Wav> {
    return wav(await this.#run("export", options, job));
  }

  /** As `fsbplay -o`: the mix that would be heard. */
  async render(
    options: T.SoundChoice & T.PlayOptions & T.OutputOptions = {},
    job: T.JobOptions = {},
  ): Promise<T.Wav> {
    const { tracks, layout, rate, speakers, format, ...play } = options;
    const request = { choice: { tracks, layout }, play, output: { rate, speakers, format } };
    return wav(await this.#run("render", request, job));
  }

  /** Uses a worker of its own, because only ending a worker can interrupt it. */
  async #run<Name extends keyof BankCalls>(
    name: Name,
    request: Arguments<Name>,
    { onProgress, signal = this.closed }: T.JobOptions,
  ): Promise<Answer<Reply<Name>>> {
    const done = new AbortController();
    try {
      const [worker] = await this.source.openInWorker(
        AbortSignal.any([done.signal, this.closed, signal]),
      );
      worker.onProgress = onProgress;
      return await worker.call(name, { ...request, bank: this.source.id } as Request<Name>);
    } finally {
      done.abort();
    }
  }
}

function wav({ value, output }: Answer<Omit<T.Wav, "blob">>): T.Wav {
  return { ...value, blob: new Blob([output], { type: "audio/wav" }) };
}
