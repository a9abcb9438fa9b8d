// The audio thread. Files are handed to it as buffers, without a copy, and the engine streams from them.

import { Instance } from "./instance.js";
import type { FromThread, ToThread } from "./messages.js";

class Mixer extends AudioWorkletProcessor {
  readonly #files = new Map<number, Uint8Array>();
  readonly #instance: Instance;
  #isClosed = false;

  constructor({ processorOptions }: { processorOptions: { module: WebAssembly.Module } }) {
    super();
    const post = (message: FromThread) => this.port.postMessage(message);
    this.#instance = new Instance(processorOptions.module, {
      post,
      reply: (json) => post({ type: "reply", json }),
      read: (file, offset, into) => {
        const bytes = this.#files.get(file);
        if (bytes) into.set(bytes.subarray(offset, offset + into.length));
        return bytes !== undefined;
      },
    });
    this.port.onmessage = ({ data }: MessageEvent<ToThread<Uint8Array>>) => {
      if (data.type === "add") for (const [id, bytes] of data.files) this.#files.set(id, bytes);
      if (data.type === "remove") this.#files.delete(data.file);
      if (data.type === "request") this.#instance.call(data.json);
      if (data.type === "close") this.#isClosed = true;
    };
  }

  process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (outputs[0]) this.#instance.render(outputs[0]);
    return !this.#isClosed;
  }
}

registerProcessor("fsbplay", Mixer);
