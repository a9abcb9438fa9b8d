//! The live view and `--watch`: the real player, in tmux.

mod as_fmod;
mod behaviour;
mod heard;
mod keys;
mod session;
mod watch;
mod windows;

use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::{Pcm, Scratch, scratch, signal};

const RATE: u32 = 44_100;

/// A folder with `bank` in it as `song.fsb`.
fn folder_with(bank: Vec<u8>) -> Scratch {
    let folder = scratch();
    folder.write("song.fsb", bank);
    folder
}

/// A short loop of stereo stems that each hold one of `levels`, so that their sum tells which play.
fn steady_stems(levels: &[i16]) -> Vec<u8> {
    let channels = Vec::from_iter(levels.iter().flat_map(|&level| [level; 2]));
    let pcm = signal::constant(RATE, RATE as usize / 4, &channels);
    Entry::pcm16(&pcm).with_mode(mode::ALL_STEREO | mode::LOOP_FORWARD).bank()
}

/// Five minutes, at a rate of 1 kHz, with startpoints at 1:00, 2:00 and 3:00.
fn long_track() -> Entry {
    Entry::pcm16(&signal::constant(1000, 300_000, &[1000, 1000]))
        .with_startpoints(&[60_000, 120_000, 180_000])
}

/// Short sounds with these names.
fn effects(names: impl IntoIterator<Item = String>) -> Fsb {
    let sound = Entry::pcm16(&signal::constant(RATE, 64, &[1000]));
    Fsb::new(names.into_iter().map(|name| sound.clone().named(name)))
}

/// The levels at which the left channel rests for 50 ms or more, apart from silence.
fn plateaus(heard: &Pcm) -> Vec<i16> {
    let left = heard.pick(&[0]).samples;
    let rests = left.chunk_by(|a, b| a == b).filter(|run| run.len() >= RATE as usize / 20);
    let mut levels = Vec::from_iter(rests.map(|run| run[0]).filter(|&level| level != 0));
    levels.dedup();
    levels
}
