// `tools/build.ts` puts these into the bundle.

declare module "embedded:demo" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "embedded:licences" {
  /** Text, compressed with gzip. */
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
