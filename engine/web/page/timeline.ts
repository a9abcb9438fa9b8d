// The ruler, the startpoints and the playhead: all that shows or sets the position.

import type { SoundInfo } from "../module/index.js";
import { appendSome, byId, element } from "./dom.js";
import { timestamp } from "./words.js";

/** A click this near a startpoint means that startpoint. */
const SNAP_PX = 6;
const TICK_SPACING_PX = 72;
const TICK_MS = [
  1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5,
];
const FIRST_STARTPOINTS = 24;

const ruler = byId("ruler");
let onResize = () => {};
new ResizeObserver(() => onResize()).observe(ruler);

export class Timeline {
  readonly #info: SoundInfo;
  readonly #ticks = element("div", { className: "ticks", ariaHidden: "true" });
  readonly #playheads: HTMLElement[] = [];
  readonly #buttons: HTMLElement[] = [];
  #current: HTMLElement | undefined;

  /** A click on a waveform goes there. A click on a startpoint's button also plays. */
  constructor(
    info: SoundInfo,
    waves: HTMLElement[],
    goTo: (sample: number, plays?: boolean) => void,
  ) {
    this.#info = info;
    ruler.replaceChildren(this.#ticks, ...loopBar(info));
    ruler.ariaValueMax = String(info.samples ?? 0);
    for (const surface of [ruler, ...waves]) {
      this.#playheads.push(surface.appendChild(element("div", { className: "playhead" })));
      surface.onclick = ({ clientX }) =>
        goTo(this.#sampleAt(clientX, surface.getBoundingClientRect()));
    }
    onResize = () => this.#drawTicks();
    this.#drawTicks();

    const points = byId("startpoints");
    points.replaceChildren();
    points.hidden = info.startpoints.length === 0;
    // Builders often give every startpoint the same name.
    const namesDiffer =
      info.startpoints.length === 1 || new Set(info.startpoints.map(({ name }) => name)).size > 1;
    appendSome(points, [...info.startpoints.entries()], FIRST_STARTPOINTS, (some) =>
      some.map(([index, { name, sample }]) => {
        const time = timestamp(sample, info.rate, 1);
        const button = element(
          "button",
          {
            ariaLabel: `Startpoint ${index}, ${name ? `${name}, ` : ""}at ${time}`,
            onclick: () => goTo(sample, true),
          },
          element("b", {}, String(index)),
          namesDiffer && name && element("bdi", { title: name }, name),
          element("span", {}, time),
        );
        this.#buttons.push(button);
        return button;
      }),
    );
  }

  show(sample: number): void {
    const { samples, rate, startpoints } = this.#info;
    const percent = samples ? 100 * Math.min(1, sample / samples) : 0;
    for (const playhead of this.#playheads) playhead.style.translate = `${percent}%`;
    ruler.ariaValueNow = String(sample);
    ruler.ariaValueText = timestamp(sample, rate, 0);
    const current = this.#buttons[startpoints.findLastIndex((point) => point.sample <= sample)];
    if (current === this.#current) return;
    this.#current?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "true");
    this.#current = current;
  }

  #sampleAt(x: number, { left, width }: DOMRect): number {
    const samples = this.#info.samples ?? 0;
    const clicked = Math.max(0, Math.min(samples - 1, Math.round(((x - left) / width) * samples)));
    const distance = (sample: number) => Math.abs(sample - clicked);
    const points = this.#info.startpoints.map((point) => point.sample);
    const near = points.filter(
      (sample) => sample < samples && distance(sample) <= (SNAP_PX / width) * samples,
    );
    return near.toSorted((a, b) => distance(a) - distance(b))[0] ?? clicked;
  }

  #drawTicks(): void {
    const totalMs = ((this.#info.samples ?? 0) / this.#info.rate) * 1000;
    const leastMs = (totalMs * TICK_SPACING_PX) / Math.max(ruler.clientWidth, TICK_SPACING_PX);
    const step = TICK_MS.find((ms) => ms >= leastMs) ?? Math.ceil(leastMs / 36e5) * 36e5;
    const digits = Math.max(0, 3 - Math.floor(Math.log10(step)));
    this.#ticks.replaceChildren();
    for (let ms = 0; ms < totalMs - leastMs / 2; ms += step) {
      const tick = this.#ticks.appendChild(element("span", {}, timestamp(ms, 1000, digits)));
      tick.style.left = `${(100 * ms) / totalMs}%`;
    }
  }
}

function loopBar({ loopPoints, samples }: SoundInfo): HTMLElement[] {
  if (!loopPoints || !samples) return [];
  const bar = element("div", { className: "loop-bar" });
  bar.style.left = `${(100 * loopPoints.start) / samples}%`;
  bar.style.right = `${100 - (100 * (loopPoints.end + 1)) / samples}%`;
  return [bar];
}
