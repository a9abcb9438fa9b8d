// `tools/build.ts` puts these into the bundle.

declare module "embedded:engine" {
  /** The WebAssembly module, compressed with gzip. */
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "embedded:threads/*" {
  const source: string;
  export default source;
}
