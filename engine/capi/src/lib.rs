//! The C library. `include/fsbplay.h` is generated from these files, comments included, and its
//! first lines state the rules that a caller keeps.
//!
//! A pointer to one value is taken as an `Option` of a reference or a box, which has the same
//! layout and makes NULL a case to handle. Only text, arrays and sized structs need `unsafe`.

#![expect(unsafe_code, reason = "this crate is the C boundary")]

mod status;

mod boundary;
mod enums;
mod text;

mod bank;
mod callback;
mod defaults;
mod open;
mod sound;
mod track;

mod effects;
mod engine;
mod event;
mod group;
mod offline;
mod play;
mod player;
mod renderer;
mod spatial;
mod streaming;
mod voice;
mod voice_info;

mod check;
mod export;
