// Starts the engine's threads from the code that is embedded in this module.

import compressed from "embedded:engine";
import workerSource from "embedded:threads/worker";
import workletSource from "embedded:threads/worklet";
import { Channel } from "./channel.js";

let compiled: Promise<WebAssembly.Module> | undefined;
let workerUrl: string | undefined;
const contextsWithWorklet = new WeakMap<BaseAudioContext, Promise<void>>();

/** Compiled once, and shared by every thread. */
function engine(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compileStreaming(
    new Response(new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip")), {
      headers: { "Content-Type": "application/wasm" },
    }),
  );
  return compiled;
}

/** The worker ends with its channel, which `signal` closes. */
export async function startWorker(signal: AbortSignal): Promise<Channel<Blob>> {
  const module = await engine();
  signal.throwIfAborted();
  workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(workerUrl, { name: "fsbplay" });
  const channel = new Channel<Blob>(worker, signal);
  channel.closed.addEventListener("abort", () => worker.terminate());
  worker.onerror = (event) => channel.crash(event.message ?? "its worker did not start");
  channel.post({ type: "start", module });
  return channel;
}

export async function startWorklet(
  context: BaseAudioContext,
  channels: number,
  signal: AbortSignal,
): Promise<[AudioWorkletNode, Channel<Uint8Array>]> {
  // Chromium refuses a `blob:` worklet on a page from the disk.
  const url = `data:text/javascript,${encodeURIComponent(workletSource)}`;
  const added = contextsWithWorklet.get(context) ?? context.audioWorklet.addModule(url);
  contextsWithWorklet.set(context, added);
  const [module] = await Promise.all([engine(), added]);
  const node = new AudioWorkletNode(context, "fsbplay", {
    numberOfInputs: 0,
    outputChannelCount: [channels],
    processorOptions: { module },
  });
  const channel = new Channel<Uint8Array>(node.port, signal);
  channel.closed.addEventListener("abort", () => channel.post({ type: "close" }));
  node.onprocessorerror = () => channel.crash("its AudioWorklet has stopped");
  return [node, channel];
}
