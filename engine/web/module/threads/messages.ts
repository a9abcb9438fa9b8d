// What passes between the main thread and a thread that runs the engine. JSON travels as UTF-8.

/** `Data` is how the thread holds a file. */
export type ToThread<Data> =
  | { type: "start"; module: WebAssembly.Module }
  | { type: "add"; files: [id: number, data: Data][] }
  | { type: "remove"; file: number }
  | { type: "request"; json: Uint8Array }
  | { type: "close" };

/** Each request gets one `reply`, in order. Nothing follows a `crash`. */
export type FromThread<Data = never> =
  | { type: "reply"; json: Uint8Array; output?: Data; filesRead?: number[] }
  | { type: "progress"; fraction: number }
  | { type: "event"; json: Uint8Array }
  | { type: "crash"; cause: string; stderr: Uint8Array };
