// Messages, and the progress of work that the user has asked for.

import type { JobOptions } from "../module/index.js";
import { byId, element } from "./dom.js";
import { messageOf } from "./words.js";

const MESSAGE_MS = 6000;
/** Work that is quicker than this shows no progress. */
const QUIET_MS = 150;

/** A problem stays until it is dismissed, or another message follows. */
export function say(text: string, level: "clean" | "warning" | "error"): void {
  clearMessage();
  const dismiss = element(
    "button",
    { className: "link", onclick: () => toast.remove() },
    "Dismiss",
  );
  const toast = element(
    "div",
    { className: `toast message ${level}` },
    element("p", {}, text),
    dismiss,
  );
  byId("toasts").append(toast);
  if (level === "clean") setTimeout(() => toast.remove(), MESSAGE_MS);
}

export function clearMessage(): void {
  document.querySelector(".toast.message")?.remove();
}

export function isCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

export function sayFailure(error: unknown): void {
  if (!isCancelled(error)) say(messageOf(error), "error");
}

/** Shows `title` and a progress bar while `work` runs. */
export async function withProgress<Value>(
  title: string,
  work: (onProgress: (fraction: number) => void) => Promise<Value>,
  cancel?: () => void,
): Promise<Value> {
  const bar = element("progress", { ariaLabel: title });
  const button = cancel && element("button", { className: "link", onclick: cancel }, "Cancel");
  const toast = element("div", { className: "toast" }, element("p", {}, title), button, bar);
  const timer = setTimeout(() => byId("toasts").append(toast), QUIET_MS);
  try {
    return await work((fraction) => {
      bar.value = fraction;
    });
  } finally {
    clearTimeout(timer);
    toast.remove();
  }
}

/** Runs work that can be cancelled, and reports its failure. Its `button` cannot start it twice. */
export async function runJob(
  button: HTMLElement,
  title: string,
  work: (job: JobOptions) => Promise<void>,
): Promise<void> {
  if (button.ariaDisabled) return;
  const controller = new AbortController();
  const { signal } = controller;
  button.ariaDisabled = "true";
  await withProgress(
    title,
    (onProgress) => work({ onProgress, signal }),
    () => controller.abort(),
  ).catch(sayFailure);
  button.ariaDisabled = null;
}
