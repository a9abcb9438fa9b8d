import type { Track } from "../module/index.js";
import { element } from "./dom.js";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** `minutes:seconds`, never rounded up. */
export function timestamp(samples: number, rate: number, digits: number): string {
  const seconds = Math.floor(samples / rate);
  const fraction = Math.floor(((samples % rate) * 10 ** digits) / rate);
  const whole = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return digits === 0 ? whole : `${whole}.${String(fraction).padStart(digits, "0")}`;
}

export function decibels(level: number): number {
  return 20 * Math.log10(level);
}

export function signed(value: number): string {
  if (value === -Infinity) return "−∞";
  const digits = Math.abs(value).toFixed(1);
  return digits === "0.0" ? digits : `${value < 0 ? "−" : "+"}${digits}`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1e3) return counted(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function trackName({ name, index }: Track): string {
  return name || `Track ${index}`;
}

/** Such as "mp3 · 6 ch · 44.1 kHz". */
export function trackFacts({ codec, channels, rate }: Track): string {
  return [codec, channels && `${channels} ch`, rate && `${rate / 1000} kHz`]
    .filter(Boolean)
    .join(" · ");
}

/** The engine's messages are clauses. One that begins with a file's name keeps its case. */
export function sentence(clause: string): string {
  return clause.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());
}

export function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** Marks text between backticks as code. */
export function withCode(text: string): (Node | string)[] {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}
