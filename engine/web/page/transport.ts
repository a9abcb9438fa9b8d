// The controls of one sound: the transport's buttons and keys, its clock, its lanes and its timeline.

import type { Bank, SoundChoice, SoundInfo, Streaming, VoiceStatus } from "../module/index.js";
import { byId, setText } from "./dom.js";
import { Lanes } from "./lanes.js";
import { Playback } from "./playback.js";
import { Timeline } from "./timeline.js";
import { sentence, timestamp } from "./words.js";

const SEEK_SECONDS = 5;

const button = (id: string) => byId<HTMLButtonElement>(id);
const [play, rewind, loop, seam] = [
  button("play"),
  button("rewind"),
  button("loop"),
  button("seam"),
];
const [exact, asFmod] = [button("exact"), button("as-fmod")];

export class Transport {
  readonly playback: Playback;
  readonly lanes: Lanes;
  readonly #timeline: Timeline;
  #sample = 0;
  #isAnimating = false;
  #isStale = false;
  #isClosed = false;

  constructor(bank: Bank, choice: SoundChoice, info: SoundInfo, streaming: Streaming) {
    const playback = new Playback(bank, choice, info, streaming, () => this.#showState());
    this.playback = playback;
    this.lanes = new Lanes(info, (gains) => playback.setGains(gains));
    this.#timeline = new Timeline(info, this.lanes.waves, (sample, plays) =>
      playback.goTo(sample, plays),
    );

    play.onclick = () => playback.togglePlaying();
    rewind.onclick = () => playback.goTo(0);
    loop.onclick = () => playback.toggleLoops();
    seam.onclick = () => playback.toggleSeam();
    exact.onclick = () => playback.setStreaming("exact");
    asFmod.onclick = () => playback.setStreaming("fmod");
    loop.disabled = !info.canLoop;
    seam.disabled = info.loopPoints === null;
    asFmod.disabled = info.fmodRefusal !== null;
    asFmod.title = sentence(
      info.fmodRefusal ?? "seek and loop as FMOD Ex does in the game, faults included",
    );
    byId("total").textContent = info.samples === null ? "" : timestamp(info.samples, info.rate, 3);
    this.#showState();
  }

  /** Takes the position and the looping of `old`, which played the same tracks. */
  carryOnFrom(old: Transport): void {
    if (old.playback.loops !== this.playback.loops) this.playback.toggleLoops();
    this.playback.goTo(old.#sample);
  }

  close(): void {
    this.#isClosed = true;
    this.playback.close();
  }

  /** Returns whether `key` is one of the transport's. */
  press(key: string): boolean {
    const streamings = this.playback.streaming === "fmod" ? exact : asFmod;
    const target = { " ": play, home: rewind, l: loop, e: seam, f: streamings }[key.toLowerCase()];
    const onRuler = document.activeElement === byId("ruler");
    const { samples } = this.playback.info;
    if (target) target.click();
    else if (key === "ArrowLeft" || (onRuler && key === "ArrowDown")) this.#seekBy(-SEEK_SECONDS);
    else if (key === "ArrowRight" || (onRuler && key === "ArrowUp")) this.#seekBy(SEEK_SECONDS);
    else if (onRuler && key === "End" && samples) this.playback.goTo(samples - 1);
    else if (/^\d$/.test(key)) this.lanes.toggleMute(Number(key));
    else return false;
    return true;
  }

  #seekBy(seconds: number): void {
    const { samples, rate } = this.playback.info;
    const step =
      Math.sign(seconds) *
      Math.min(Math.abs(seconds) * rate, Math.ceil((samples ?? Infinity) / 10));
    const end = this.playback.info.loopPoints && samples ? samples - 1 : Infinity;
    this.#sample = Math.max(0, Math.min(end, this.#sample + step));
    this.playback.goTo(this.#sample);
  }

  #showState(): void {
    const { isPlaying, loops, repeatsSeam, streaming } = this.playback;
    play.ariaLabel = isPlaying ? "Pause" : "Play";
    loop.ariaPressed = String(loops);
    seam.ariaPressed = String(repeatsSeam);
    exact.ariaPressed = String(streaming === "exact");
    asFmod.ariaPressed = String(streaming === "fmod");
    this.#isStale = true;
    if (!this.#isAnimating) void this.#animate();
  }

  /** Follows the voice in every video frame, for as long as anything moves. */
  async #animate(): Promise<void> {
    this.#isAnimating = true;
    for (
      let isMetering = false, then = performance.now();
      this.#isStale || this.playback.isPlaying || isMetering;
    ) {
      this.#isStale = false;
      const status = await this.playback.status();
      if (this.#isClosed) return;
      const now = performance.now();
      this.#showStatus(status);
      isMetering = this.lanes.showPeaks(status.stemPeaks, (now - then) / 1000);
      then = now;
      await new Promise(requestAnimationFrame);
    }
    this.#isAnimating = false;
  }

  #showStatus({ sample, pass, drift }: VoiceStatus): void {
    const { rate } = this.playback.info;
    const driftMs = ((Math.abs(drift) * 1000) / rate).toFixed(1);
    const parts = [
      pass > 0 && `pass ${pass + 1}`,
      drift !== 0 && `FMOD landed ${driftMs} ms ${drift < 0 ? "early" : "late"}`,
    ];
    this.#sample = sample;
    this.#timeline.show(sample);
    setText(byId("time"), timestamp(sample, rate, 3));
    setText(byId("state"), parts.filter(Boolean).join(" · "));
  }
}
