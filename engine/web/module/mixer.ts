import type { Channel } from "./channel.js";
import type { Request, VoiceEvent } from "./protocol.js";

/** A player's channel to its worklet, and the voices that wait for events from it. */
export class Mixer {
  readonly channel: Channel<Uint8Array>;
  readonly listeners = new Map<number, (event: VoiceEvent) => void>();

  constructor(channel: Channel<Uint8Array>) {
    this.channel = channel;
    channel.onEvent = (event) => this.listeners.get(event.voice)?.(event);
    channel.closed.addEventListener("abort", () => {
      const { reason } = channel.closed;
      const error = reason.kind === "crashed" ? reason.message : null;
      for (const [voice, listener] of this.listeners)
        listener({ voice, type: "end", sample: 0, error });
    });
  }

  /** Such a call fails only if the worklet is gone, and then there is nothing left to free. */
  free<Name extends "close" | "unload">(name: Name, request: Request<Name>): void {
    this.channel.call(name, request).catch(() => {});
  }
}
