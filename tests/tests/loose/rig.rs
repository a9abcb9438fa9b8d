//! Opens a file, and plays it as it is stored.

use std::io::Cursor;

use fsbplay_engine::{Bank, Config, Engine, Looping, Offline, Play, Sound, Speakers, Warning};
use fsbplay_tests::{Pcm, assert_no_heap, signal};

pub const RATE: u32 = 44_100;

pub fn music(channels: usize, frames: usize) -> Pcm {
    signal::music(RATE, channels, frames, 1)
}

/// Through a reader, so that a file of over 256 KiB is streamed.
#[track_caller]
pub fn open(file: &[u8]) -> Sound {
    Bank::from_reader(Cursor::new(file.to_vec())).unwrap().sound(0).unwrap()
}

#[track_caller]
pub fn refusal(file: &[u8]) -> String {
    Bank::from_bytes(file.to_vec()).and_then(|bank| bank.sound(0)).unwrap_err().to_string()
}

pub fn once() -> Play {
    Play::new().looping(Looping::Off)
}

#[track_caller]
pub fn raw(sound: &Sound, play: Play) -> Vec<f32> {
    let (mut offline, mut samples) = (Offline::raw(sound, play).unwrap(), Vec::new());
    while let Some(block) = offline.next_block().unwrap() {
        samples.extend_from_slice(block);
    }
    samples
}

#[track_caller]
pub fn decoded(file: &[u8]) -> Vec<f32> {
    raw(&open(file), once())
}

/// Renders `frames` in blocks of `block`, and fails if `render` uses the heap.
#[track_caller]
pub fn render(sound: &Sound, play: Play, frames: usize, block: usize) -> Vec<f32> {
    let config = Config::new(sound.rate()).speakers(Speakers::Raw(sound.channels())).voices(1);
    let (engine, mut renderer) = Engine::new(config).unwrap();
    engine.play(sound, play.raw()).unwrap();
    let mut samples = vec![f32::NAN; frames * sound.channels()];
    for out in samples.chunks_mut(block * sound.channels()) {
        renderer.prepare(out.len() / sound.channels()).unwrap();
        assert_no_heap!(renderer.render(out));
    }
    samples
}

pub fn warnings(sound: &Sound) -> Vec<Warning> {
    sound.scan().unwrap();
    sound.warnings().into_iter().map(|(_, warning)| warning).collect()
}

/// Requires the same length, and each sample to be within `steps` of 16 bits.
#[track_caller]
pub fn assert_within(steps: f32, found: &[f32], expected: &[f32], what: &str) {
    let is_off = |(a, b): (&f32, &f32)| (a - b).abs() * 32_768.0 > steps;
    if let Some(at) = found.iter().zip(expected).position(is_off) {
        panic!("{what}: sample {at} is {}, not {}", found[at], expected[at]);
    }
    assert_eq!(found.len(), expected.len(), "{what}: the length");
}
