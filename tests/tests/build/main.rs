//! `fsbplay build` and `fsbplay replace`, and the library under them.

mod bad_input;
mod codecs;
mod commands;
mod properties;
mod score;
mod songs;

use std::io::Read;
use std::path::PathBuf;

use fsbplay_build::{Built, Options};
use fsbplay_engine::{Bank, Looping, Offline, Play};
use fsbplay_tests::{Pcm, Scratch};

const RATE: u32 = 44_100;

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// Writes `0.wav`, `1.wav` and so on.
fn write_sources(folder: &Scratch, sources: &[Pcm]) -> Vec<PathBuf> {
    let write = |(n, pcm): (usize, &Pcm)| folder.write(format!("{n}.wav"), pcm.to_wav());
    sources.iter().enumerate().map(write).collect()
}

fn bytes(built: &Built) -> Vec<u8> {
    let mut bytes = Vec::new();
    built.bytes().unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

/// A track's samples, straight through.
fn decoded(bank: &Bank, track: usize) -> Pcm {
    let sound = bank.load(track).unwrap();
    let mut offline = Offline::raw(&sound, Play::new().looping(Looping::Off)).unwrap();
    let mut samples = Vec::new();
    while let Some(block) = offline.next_block().unwrap() {
        samples.extend(block);
    }
    Pcm::from_f32(sound.rate(), sound.channels(), &samples)
}

/// The energy of the difference over that of `wanted`, in dB.
fn error_db(got: &Pcm, wanted: &Pcm) -> f64 {
    assert_eq!((got.frames(), got.channels), (wanted.frames(), wanted.channels));
    let pairs = || got.samples.iter().zip(&wanted.samples).map(|(&a, &b)| [a, b].map(f64::from));
    let error: f64 = pairs().map(|[got, want]| (got - want).powi(2)).sum();
    10.0 * (error / pairs().map(|[_, want]| want * want).sum::<f64>()).log10()
}
