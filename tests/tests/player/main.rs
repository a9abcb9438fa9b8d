//! The `fsbplay` command, run as a user runs it.

mod as_fmod;
mod bad_input;
mod cases;
mod choices;
mod demo;
mod export;
mod info;
mod inputs;
mod install;
mod names;
mod nothing_lost;
mod options;
mod same_bytes;

use fsbplay_tests::{Scratch, fsb::Entry, mpeg::Encoder, scratch, signal};

const RATE: u32 = 44_100;

/// A PCM track of noise.
fn noise(channels: usize, frames: usize) -> Entry {
    Entry::pcm16(&signal::noise(RATE, channels, frames, frames as u64))
}

/// MP3 as LittleBigPlanet has it.
fn song(channels: usize, seed: u64) -> Entry {
    Entry::mpeg(&Encoder::mp3(160).encode_pairs(&signal::music(RATE, channels, 20_000, seed)))
}

/// A folder that holds `bank.fsb`.
fn folder_with(bank: Vec<u8>) -> Scratch {
    let folder = scratch();
    folder.write("bank.fsb", bank);
    folder
}
