import { type Channel, newId } from "./channel.js";
import { FsbplayError } from "./error.js";
import type { BankFiles, BankInfo, FileEntry } from "./protocol.js";
import { startWorker } from "./runtime.js";
import type { NamedFile, OpenOptions } from "./types.js";

const GIB = 2 ** 30;
/** WebAssembly's addresses have 32 bits, and so do an FSB's own sizes. */
const MAX_BANK_GIB = 4;
/** A file that plays is held in memory. */
const MAX_PLAYED_GIB = 1;

/** A bank's files and key: all that a thread needs to open it. */
export class BankSource {
  readonly id = newId();
  readonly files: BankFiles;
  readonly #blobs = new Map<number, Blob>();

  constructor(file: Blob | NamedFile, { key, companions = [] }: OpenOptions) {
    const keyBytes = typeof key === "string" ? new TextEncoder().encode(key) : key;
    this.files = {
      file: this.#entry(file),
      companions: companions.map((companion) => this.#entry(companion)),
      key: keyBytes ? [...keyBytes] : null,
    };
    requireSize(this.files.file.size, MAX_BANK_GIB, "open");
  }

  /** Opens the bank in a new worker, which runs until `signal` is aborted. */
  async openInWorker(signal: AbortSignal): Promise<[Channel<Blob>, BankInfo]> {
    const worker = await startWorker(signal);
    worker.post({ type: "add", files: [...this.#blobs] });
    const { value } = await worker.call("open", { bank: this.id, files: this.files });
    return [worker, value];
  }

  /** Reads one of the files whole, for the audio thread. */
  async read(file: number): Promise<Uint8Array<ArrayBuffer>> {
    const blob = this.#blobs.get(file) ?? new Blob();
    requireSize(blob.size, MAX_PLAYED_GIB, "play");
    const buffer = await blob.arrayBuffer().catch(() => {
      throw new FsbplayError("the browser cannot read the file; if it has changed, open it again");
    });
    return new Uint8Array(buffer);
  }

  #entry(file: Blob | NamedFile): FileEntry {
    const { path, blob } = file instanceof Blob ? { path: pathOf(file), blob: file } : file;
    const id = newId();
    this.#blobs.set(id, blob);
    return { id, path, size: blob.size };
  }
}

function pathOf(blob: Blob): string {
  return blob instanceof File ? blob.webkitRelativePath || blob.name : "bank";
}

function requireSize(bytes: number, maxGib: number, verb: string): void {
  if (bytes <= maxGib * GIB) return;
  const size = (Math.ceil((bytes / GIB) * 10) / 10).toFixed(1);
  throw new FsbplayError(
    `the file is too large to ${verb} in a browser: it has ${size} GiB, and the limit is ${maxGib} GiB`,
    "too-large",
  );
}
