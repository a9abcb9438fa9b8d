/** Things that are made for their first user, and freed after their last. */
export class Shared<Key> {
  readonly #entries = new Map<Key, { users: number; ready: Promise<unknown> }>();
  readonly #free: (key: Key) => void;

  constructor(free: (key: Key) => void) {
    this.#free = free;
  }

  /** Waits until the thing is ready, and keeps it until `release` is aborted. */
  async use(key: Key, make: () => Promise<unknown>, release: AbortSignal): Promise<void> {
    release.throwIfAborted();
    const entry = this.#entries.get(key) ?? { users: 0, ready: make() };
    this.#entries.set(key, entry);
    entry.users++;
    await entry.ready.catch((error) => {
      this.#entries.delete(key);
      throw error;
    });
    const leave = () => {
      if (--entry.users > 0) return;
      this.#entries.delete(key);
      this.#free(key);
    };
    if (release.aborted) leave();
    release.throwIfAborted();
    release.addEventListener("abort", leave);
  }
}
