//! The engine as a WebAssembly module. `module/` wraps it for JavaScript.
//!
//! Requests and replies are JSON, so that a worker and an AudioWorklet, which has no text decoder,
//! can both pass them on as bytes. Files stay with the host, and are read in pieces. Each instance
//! has one thread.
//!
//! The target is `wasm32-wasip1`, because libvorbis needs a C library. No file or clock of WASI is
//! used. On other targets this crate is empty.
#![cfg(target_family = "wasm")]

mod bank;
mod boundary;
mod check;
mod download;
mod failure;
mod files;
mod host;
mod mixer;
mod play;
mod request;
mod sound;
mod voice;
