// The thread for everything but playing. It reads files where they are, and may block.

import { BlobReader } from "./blob-reader.js";
import { Instance } from "./instance.js";
import type { FromThread, ToThread } from "./messages.js";

const PROGRESS_INTERVAL_MS = 50;

const reader = new BlobReader();
const filesRead = new Set<number>();
/** Kept as blobs, which the browser can move to the disk. */
const output: Blob[] = [];
let progressDue = 0;
let instance: Instance | undefined;

const post: (message: FromThread<Blob>) => void = (message) => postMessage(message);

function start(module: WebAssembly.Module): Instance {
  return new Instance(module, {
    post,
    read(file, offset, into) {
      filesRead.add(file);
      return reader.read(file, offset, into);
    },
    write: (bytes) => output.push(new Blob([bytes])),
    progress(fraction) {
      if (performance.now() < progressDue) return;
      progressDue = performance.now() + PROGRESS_INTERVAL_MS;
      post({ type: "progress", fraction });
    },
    reply(json) {
      post({ type: "reply", json, output: new Blob(output.splice(0)), filesRead: [...filesRead] });
      filesRead.clear();
    },
  });
}

addEventListener("message", ({ data }: MessageEvent<ToThread<Blob>>) => {
  if (data.type === "start") instance = start(data.module);
  if (data.type === "add") for (const [id, blob] of data.files) reader.files.set(id, blob);
  if (data.type === "request") instance?.call(data.json);
});
