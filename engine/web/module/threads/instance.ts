// One instance of the WebAssembly module. It uses nothing that an AudioWorklet lacks.

import type { FromThread } from "./messages.js";

/** The imports of `src/host.rs` that differ between threads. Views are valid only during a call. */
export interface Host {
  /** Returns false if the file cannot be read. */
  read(file: number, offset: number, into: Uint8Array): boolean;
  write?(bytes: Uint8Array<ArrayBuffer>): void;
  progress?(fraction: number): void;
  reply(json: Uint8Array): void;
  post(message: FromThread): void;
}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize?(): void;
  request_buffer(bytes: number): number;
  call(): void;
  render(frames: number): number;
}

const WASI_SUCCESS = 0;
const WASI_BAD_DESCRIPTOR = 8;

export class Instance {
  readonly #host: Host;
  readonly #exports: Exports;
  /** What Rust has printed: the message of a panic, or that memory has run out. */
  readonly #stderr: number[] = [];
  #hasCrashed = false;
  #floats = new Float32Array();

  constructor(module: WebAssembly.Module, host: Host) {
    this.#host = host;
    const imports = { host: this.#hostImports(), wasi_snapshot_preview1: this.#wasiImports() };
    this.#exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.#exports._initialize?.();
  }

  call(json: Uint8Array): void {
    if (this.#hasCrashed) return;
    try {
      this.#bytes(this.#exports.request_buffer(json.length), json.length).set(json);
      this.#exports.call();
    } catch (cause) {
      this.#crash(cause);
    }
  }

  /** Fills one array for each speaker. It makes no garbage, except when the memory has grown. */
  render(planes: Float32Array[]): void {
    if (this.#hasCrashed) return;
    const frames = planes[0]?.length ?? 0;
    try {
      const first = (this.#exports.render(frames) >>> 0) / Float32Array.BYTES_PER_ELEMENT;
      if (first === 0) return;
      if (this.#floats.length === 0) this.#floats = new Float32Array(this.#exports.memory.buffer);
      for (let channel = 0; channel < planes.length; channel++) {
        const plane = planes[channel] as Float32Array;
        for (let frame = 0; frame < frames; frame++) {
          plane[frame] = this.#floats[first + frame * planes.length + channel] as number;
        }
      }
    } catch (cause) {
      this.#crash(cause);
    }
  }

  /** After a trap the instance's state is undefined, so it is never called again. */
  #crash(cause: unknown): void {
    this.#hasCrashed = true;
    this.#host.post({ type: "crash", cause: String(cause), stderr: Uint8Array.from(this.#stderr) });
  }

  /** Addresses arrive as signed numbers. */
  #bytes(address: number, count: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, count >>> 0);
  }

  #words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.#exports.memory.buffer, address >>> 0, count);
  }

  #hostImports(): WebAssembly.ModuleImports {
    const host = this.#host;
    return {
      read: (file: number, offset: number, into: number, count: number) =>
        host.read(file, offset, this.#bytes(into, count)),
      write: (from: number, count: number) => host.write?.(this.#bytes(from, count)),
      progress: (fraction: number) => host.progress?.(fraction),
      reply: (from: number, count: number) => host.reply(this.#bytes(from, count).slice()),
      event: (from: number, count: number) =>
        host.post({ type: "event", json: this.#bytes(from, count).slice() }),
    };
  }

  /** What Rust's standard library needs of WASI. There is no environment, and no descriptor opens. */
  #wasiImports(): WebAssembly.ModuleImports {
    const provided: WebAssembly.ModuleImports = {
      environ_sizes_get: (count: number, bytes: number) => {
        this.#words(count, 1).fill(0);
        this.#words(bytes, 1).fill(0);
        return WASI_SUCCESS;
      },
      // It only seeds hash tables, and a worklet has no `crypto`.
      random_get: (into: number, count: number) => {
        const bytes = this.#bytes(into, count);
        bytes.set(bytes.map(() => Math.random() * 256));
        return WASI_SUCCESS;
      },
      // The caller asks again for the vectors after the first.
      fd_write: (_descriptor: number, vectors: number, _count: number, written: number) => {
        const [from = 0, count = 0] = this.#words(vectors, 2);
        this.#stderr.push(...this.#bytes(from, count));
        this.#words(written, 1).fill(count);
        return WASI_SUCCESS;
      },
    };
    return new Proxy(provided, {
      get: (_, name: string) => provided[name] ?? (() => WASI_BAD_DESCRIPTOR),
    });
  }
}
