const BLOCK_BYTES = 1 << 20;
const KEPT_BLOCKS = 48;

/** Reads files of any size from a worker. Each read of a `Blob` is slow, so it keeps some blocks. */
export class BlobReader {
  readonly files = new Map<number, Blob>();
  /** In the order of their last use. */
  readonly #blocks = new Map<string, Uint8Array>();

  /** Returns false if the browser refuses, as it does once a file has changed on disk. */
  read(file: number, offset: number, into: Uint8Array): boolean {
    for (let done = 0; done < into.length; ) {
      const block = this.#block(file, Math.floor((offset + done) / BLOCK_BYTES));
      const start = (offset + done) % BLOCK_BYTES;
      const part = block?.subarray(start, start + into.length - done);
      if (!part?.length) return false;
      into.set(part, done);
      done += part.length;
    }
    return true;
  }

  #block(file: number, index: number): Uint8Array | undefined {
    const key = `${file}:${index}`;
    const block = this.#blocks.get(key) ?? this.#load(file, index * BLOCK_BYTES);
    if (!block) return undefined;
    this.#blocks.delete(key);
    this.#blocks.set(key, block);
    const [oldest = key] = this.#blocks.keys();
    if (this.#blocks.size > KEPT_BLOCKS) this.#blocks.delete(oldest);
    return block;
  }

  #load(file: number, start: number): Uint8Array | undefined {
    const part = this.files.get(file)?.slice(start, start + BLOCK_BYTES);
    try {
      return part && new Uint8Array(new FileReaderSync().readAsArrayBuffer(part));
    } catch {
      return undefined;
    }
  }
}
