// The card of the chosen sound: what it is, its pictures and its downloads.

import type {
  Bank,
  JobOptions,
  Layout,
  SoundChoice,
  SoundInfo,
  Track,
  Wav,
} from "../module/index.js";
import { byId, download } from "./dom.js";
import { isCancelled, runJob, say } from "./toasts.js";
import { Transport } from "./transport.js";
import {
  counted,
  decibels,
  messageOf,
  sentence,
  signed,
  timestamp,
  trackFacts,
  trackName,
} from "./words.js";

const layout = byId<HTMLSelectElement>("layout");
const progress = byId<HTMLProgressElement>("draw-progress");
const [saveTrack, saveMix] = [byId("save-track"), byId("save-mix")];

export class Deck {
  transport: Transport | undefined;
  readonly #bank: Bank;
  #shown = new AbortController();
  #tracks = "";

  constructor(bank: Bank) {
    this.#bank = bank;
    bank.closed.addEventListener("abort", () => this.transport?.close());
  }

  /** The new sound plays if `plays`, or if the old one did. It is drawn after `drawAfter`. */
  async show(tracks: readonly number[], plays: boolean, drawAfter?: Promise<void>): Promise<void> {
    if (tracks.join() === this.#tracks && this.transport) {
      if (plays) this.transport.playback.goTo(0, true);
      return;
    }
    layout.value = "";
    layout.onchange = () =>
      this.#open({ tracks, layout: (layout.value as Layout) || undefined }, false);
    this.#tracks = tracks.join();
    await this.#open({ tracks }, plays, drawAfter);
  }

  async #open(choice: SoundChoice, plays: boolean, drawAfter?: Promise<void>): Promise<void> {
    const before = this.transport;
    const old = before?.playback;
    this.transport?.close();
    this.transport = undefined;
    this.#shown.abort();
    this.#shown = new AbortController();
    const { signal } = this.#shown;
    try {
      await this.#showTitle(choice, signal);
      const info = await this.#bank.describe(choice);
      signal.throwIfAborted();
      const transport = new Transport(this.#bank, choice, info, old?.streaming ?? "exact");
      this.transport = transport;
      this.#showSound(transport, info);
      if (before && old?.choice.tracks?.join() === choice.tracks?.join())
        transport.carryOnFrom(before);
      if (plays || old?.isPlaying) transport.playback.togglePlaying();
      await this.#draw(transport, signal, drawAfter);
    } catch (error) {
      if (!isCancelled(error) && !signal.aborted) this.#showProblem(error);
    }
  }

  /** From the bank's directory, so that a track which will not play has a title too. */
  async #showTitle({ tracks = [] }: SoundChoice, signal: AbortSignal): Promise<void> {
    const found = await this.#bank.search("", { skip: Number(tracks[0]), limit: 1 });
    signal.throwIfAborted();
    const track = found.tracks[0] as Track;
    const isSong = tracks.length > 1;
    byId("track-name").textContent = isSong ? "Whole song" : trackName(track);
    byId("track-facts").textContent = isSong
      ? `${counted(tracks.length, "track")} together`
      : trackFacts(track);
    layout.hidden = (track.channels ?? 0) <= 2;
  }

  #showSound({ playback }: Transport, { tracks, loops, loopPoints, rate }: SoundInfo): void {
    const time = (sample: number) => timestamp(sample, rate, 3);
    const range = loopPoints ? ` ${time(loopPoints.start)} to ${time(loopPoints.end + 1)}` : "";
    byId("track-facts").append(loops ? ` · loops${range}` : " · plays once");
    byId("track-problem").hidden = true;
    byId("track-problem").textContent = "";
    byId("console").hidden = false;
    byId("console").classList.toggle("seamless", loopPoints === null);
    byId("deck").hidden = false;
    saveTrack.hidden = tracks.length > 1;
    saveMix.hidden = false;
    saveTrack.onclick = () =>
      saveWav(saveTrack, (job) => this.#bank.export({ track: (tracks[0] as Track).index }, job));
    saveMix.onclick = () => {
      const { choice, gains, streaming } = playback;
      return saveWav(saveMix, (job) =>
        this.#bank.render({ ...choice, stemGains: gains, streaming }, job),
      );
    };
  }

  async #draw(
    { playback, lanes }: Transport,
    signal: AbortSignal,
    after?: Promise<void>,
  ): Promise<void> {
    progress.removeAttribute("value");
    progress.hidden = false;
    await after;
    const onProgress = (fraction: number) => {
      progress.value = fraction;
    };
    lanes.draw(await this.#bank.draw(playback.choice, { onProgress, signal }));
    progress.hidden = true;
  }

  /** A sound that opened stays playable, though it could not be drawn. */
  #showProblem(error: unknown): void {
    const what = this.transport ? "This track cannot be drawn." : "This track will not play.";
    byId("track-problem").textContent = `${what} ${messageOf(error)}`;
    byId("track-problem").hidden = false;
    byId("deck").hidden = false;
    progress.hidden = true;
    if (!this.transport)
      for (const part of [byId("console"), saveTrack, saveMix]) part.hidden = true;
  }
}

function saveWav(button: HTMLElement, make: (job: JobOptions) => Promise<Wav>): Promise<void> {
  return runJob(button, "Writing the WAV", async (job) => {
    const { blob, name, peak, warnings } = await make(job);
    download(blob, name);
    const overload =
      peak > 1 ? [`its peak is ${signed(decibels(peak))} dB, and was cut off at full scale`] : [];
    const remarks = [...overload, ...warnings].map((remark) => ` ${sentence(remark)}.`);
    say(`Saved ${name}.${remarks.join("")}`, remarks.length > 0 ? "warning" : "clean");
  });
}
