// Runs in the page before its own script, and records all that the page's AudioWorklet puts out.

declare global {
  /** Blocks of interleaved stereo. */
  var recorded: Float32Array[];
  var contexts: AudioContext[];
}

const RECORDER = `registerProcessor("recorder", class extends AudioWorkletProcessor {
  block = new Float32Array(2048);
  filled = 0;
  process([[left, right]]) {
    for (let frame = 0; frame < (left?.length ?? 0); frame++) {
      this.block[this.filled++] = left[frame];
      this.block[this.filled++] = right[frame];
    }
    if (this.filled === this.block.length) {
      this.port.postMessage(this.block);
      this.filled = 0;
    }
    return true;
  }
});`;

globalThis.recorded = [];
globalThis.contexts = [];

globalThis.AudioContext = class extends AudioContext {
  constructor(options?: AudioContextOptions) {
    super({ ...options, sampleRate: 44_100 });
    contexts.push(this);
  }
};

const { addModule } = AudioWorklet.prototype;
AudioWorklet.prototype.addModule = async function (url) {
  await addModule.call(this, `data:text/javascript,${encodeURIComponent(RECORDER)}`);
  await addModule.call(this, url);
};

const Node = AudioWorkletNode;
globalThis.AudioWorkletNode = class extends Node {
  constructor(context: BaseAudioContext, name: string, options?: AudioWorkletNodeOptions) {
    super(context, name, options);
    const recorder = new Node(context, "recorder", { numberOfOutputs: 0 });
    recorder.port.onmessage = ({ data }) => recorded.push(data);
    this.connect(recorder);
  }
};

export {};
