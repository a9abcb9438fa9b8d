// One lane for each stem: its fader, mute and solo, its meter, and its pictures.

import type { Pictures, SoundInfo, StemPictures } from "../module/index.js";
import { byId, element } from "./dom.js";
import { decibels, signed } from "./words.js";

/** The fader's lowest position is silence. */
const FADER_DB = { min: -48, max: 12, step: 0.5 };
const METER_FLOOR_DB = -60;
const METER_FALL_DB_PER_SECOND = 30;
const HUES = [255, 165, 65, 325, 205, 25];

const pictureStyle = document.head.appendChild(element("style"));

class Lane {
  readonly root: HTMLElement;
  readonly wave = element("div", { className: "wave" });
  readonly mute = element(
    "button",
    { className: "mute", ariaPressed: "false", title: "Mute" },
    "M",
  );
  readonly solo = element(
    "button",
    { className: "solo", ariaPressed: "false", title: "Solo" },
    "S",
  );
  readonly #fader = element("input", { type: "range" });
  readonly #readout = element("span", { className: "readout" });
  readonly #peak = element("span", { className: "peak" });
  readonly #meter = element("i");
  readonly #seams = element("div", { className: "seams" });
  #meterDb = METER_FLOOR_DB;

  constructor(index: number, label: string, onChange: () => void) {
    const name = `stem ${index}`;
    Object.assign(this.#fader, {
      ...FADER_DB,
      value: 0,
      ariaLabel: `Gain of ${name}`,
      title: "Double-click for 0 dB",
    });
    this.#fader.oninput = onChange;
    this.#fader.ondblclick = () => {
      this.#fader.value = "0";
      onChange();
    };
    for (const button of [this.mute, this.solo]) {
      button.ariaLabel = `${button.title} ${name}`;
      button.onclick = () => {
        button.ariaPressed = String(!isPressed(button));
        onChange();
      };
    }
    const number = element("b", {}, String(index));
    const parts = label ? [number, " ", element("bdi", {}, label)] : ["Stem ", number];
    const title = element("h3", { title: label }, ...parts);
    const meter = element("div", { className: "meter" }, this.#meter);
    const strip = element(
      "div",
      { className: "strip" },
      title,
      this.mute,
      this.solo,
      this.#fader,
      this.#readout,
      meter,
    );
    this.wave.append(this.#peak);
    this.root = element("div", { className: "lane" }, strip, this.wave, this.#seams);
    this.root.style.setProperty("--hue", String(HUES[index % HUES.length]));
  }

  /** Shows the controls' state, and returns the gain that they give. */
  update(hasSolo: boolean): number {
    const position = this.#fader.valueAsNumber;
    const db = position === FADER_DB.min ? -Infinity : position;
    const isSilent = hasSolo ? !isPressed(this.solo) : isPressed(this.mute);
    this.#readout.textContent = `${signed(db)} dB`;
    this.#fader.ariaValueText = this.#readout.textContent;
    this.root.classList.toggle("silent", isSilent);
    return isSilent ? 0 : 10 ** (db / 20);
  }

  /** The markup is the engine's, which has escaped the bank's text in it. */
  draw({ waveform, peak, seam }: StemPictures, rate: number): void {
    this.wave.insertAdjacentHTML("afterbegin", waveform ?? "");
    this.#peak.textContent = peak === null ? "" : `peak ${signed(decibels(peak))} dB`;
    for (const { side, svg } of seam) {
      const caption = element("figcaption", {}, `±${Math.round((side * 1000) / rate)} ms`);
      const figure = element("figure", { innerHTML: svg });
      figure.append(caption);
      this.#seams.append(figure);
    }
  }

  /** Returns whether the meter still shows something. */
  showPeak(peak: number, seconds: number): boolean {
    this.#meterDb = Math.max(
      decibels(peak),
      this.#meterDb - METER_FALL_DB_PER_SECOND * seconds,
      METER_FLOOR_DB,
    );
    this.#meter.style.scale = `${Math.min(1, 1 - this.#meterDb / METER_FLOOR_DB)} 1`;
    this.#meter.classList.toggle("over", this.#meterDb > 0);
    return this.#meterDb > METER_FLOOR_DB;
  }
}

function isPressed(button: HTMLElement): boolean {
  return button.ariaPressed === "true";
}

export class Lanes {
  readonly #lanes: Lane[];
  readonly #rate: number;

  constructor({ stems, tracks, rate }: SoundInfo, onGains: (gains: number[]) => void) {
    // Where each track is one stem, the tracks' names will do as labels.
    const names =
      tracks.length > 1 && tracks.length === stems.length ? tracks.map(({ name }) => name) : [];
    const onChange = () => onGains(this.#update());
    this.#lanes = stems.map(
      ({ label }, index) => new Lane(index, label || names[index] || "", onChange),
    );
    this.#rate = rate;
    this.#update();
    byId("lanes").replaceChildren(...this.#lanes.map((lane) => lane.root));
  }

  get waves(): HTMLElement[] {
    return this.#lanes.map((lane) => lane.wave);
  }

  toggleMute(stem: number): void {
    this.#lanes[stem]?.mute.click();
  }

  draw({ style, stems }: Pictures): void {
    pictureStyle.textContent = style;
    for (const [index, pictures] of stems.entries()) this.#lanes[index]?.draw(pictures, this.#rate);
  }

  /** `seconds` have passed since the last call. Returns whether any meter still shows something. */
  showPeaks(peaks: number[], seconds: number): boolean {
    return this.#lanes
      .map((lane, index) => lane.showPeak(peaks[index] ?? 0, seconds))
      .includes(true);
  }

  /** A solo overrides the mutes, which hold again when it ends. */
  #update(): number[] {
    const hasSolo = this.#lanes.some((lane) => isPressed(lane.solo));
    return this.#lanes.map((lane) => lane.update(hasSolo));
  }
}
