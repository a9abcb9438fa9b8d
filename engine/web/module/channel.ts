import { type ErrorKind, FsbplayError } from "./error.js";
import type { Call, Reply, Request, VoiceEvent } from "./protocol.js";
import type { FromThread, ToThread } from "./threads/messages.js";
import type { Report } from "./types.js";

export interface Answer<Value> {
  value: Value;
  /** The file that the request wrote. */
  output: Blob;
  filesRead: number[];
}

type Outcome =
  { Ok: unknown } | { Err: { message: string; kind: ErrorKind; report: Report | null } };

interface Waiting {
  resolve(answer: Answer<unknown>): void;
  reject(reason: unknown): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
let lastId = 0;

/** A number for a file, a bank, a sound or a voice, which means the same on every thread. */
export function newId(): number {
  return ++lastId;
}

/** The main thread's end of a thread that runs the engine. `Data` is how that thread holds a file. */
export class Channel<Data> {
  /** Aborted when the thread has crashed or been closed. Calls then fail with its reason. */
  readonly closed: AbortSignal;
  onProgress: ((fraction: number) => void) | undefined;
  onEvent: ((event: VoiceEvent) => void) | undefined;
  readonly #port: Worker | MessagePort;
  readonly #crashed = new AbortController();
  readonly #waiting: Waiting[] = [];

  constructor(port: Worker | MessagePort, signal: AbortSignal) {
    this.#port = port;
    this.closed = AbortSignal.any([signal, this.#crashed.signal]);
    this.closed.addEventListener("abort", () => {
      for (const call of this.#waiting.splice(0)) call.reject(this.closed.reason);
    });
    port.onmessage = ({ data }: MessageEvent<FromThread<Blob>>) => this.#receive(data);
  }

  post(message: ToThread<Data>, transfer: Transferable[] = []): void {
    this.#port.postMessage(message, transfer);
  }

  call<Name extends Call>(name: Name, request: Request<Name>): Promise<Answer<Reply<Name>>> {
    return new Promise((resolve, reject) => {
      this.closed.throwIfAborted();
      this.post({ type: "request", json: encoder.encode(JSON.stringify({ [name]: request })) });
      this.#waiting.push({ resolve: resolve as Waiting["resolve"], reject });
    });
  }

  crash(cause: string): void {
    this.#crashed.abort(new FsbplayError(`the engine has failed: ${cause}`, "crashed"));
  }

  #receive(message: FromThread<Blob>): void {
    if (this.closed.aborted) return;
    if (message.type === "progress") this.onProgress?.(message.fraction);
    if (message.type === "event") this.onEvent?.(JSON.parse(decoder.decode(message.json)));
    if (message.type === "crash")
      this.crash(decoder.decode(message.stderr).trim() || message.cause);
    if (message.type !== "reply") return;

    const { json, output = new Blob(), filesRead = [] } = message;
    const outcome: Outcome = JSON.parse(decoder.decode(json));
    const call = this.#waiting.shift();
    if ("Ok" in outcome) call?.resolve({ value: outcome.Ok, output, filesRead });
    else call?.reject(new FsbplayError(outcome.Err.message, outcome.Err.kind, outcome.Err.report));
  }
}
