//! What each fuzz target does with its bytes. It is here so that tests can replay what was found.

mod commands;
mod dice;
mod game;
mod mpeg;
mod seeds;

use std::sync::LazyLock;

use fsbplay_engine::check::{Checker, Profile, SourceWav, repair};
use fsbplay_engine::{Bank, Config, Looping, Offline, OpenOptions, Play, Resampler, Result};

pub use dice::Dice;
pub use game::{Game, RESERVED_PRIORITY};
pub use seeds::seeds;

use crate::fsb::Entry;
use crate::fsb5::{self, Track, codec};
use crate::wii::{self, Coding, Instrument, Program, Wave};
use crate::{Pcm, signal};

/// The key that the fuzzed banks are opened with, if they turn out to need one.
const KEY: &[u8] = fsb5::KEY;

/// Takes any bytes, and panics only at a fault of the engine's.
pub type Target = fn(&[u8]);

/// Each target, by the name that cargo-fuzz knows it by.
pub const TARGETS: [(&str, Target); 10] = [
    ("fsb", bank),
    ("fsb5", bank),
    ("vorbis", vorbis),
    ("mpeg", mpeg::play),
    ("wii", bank),
    ("loose", loose),
    ("sequence", sequence),
    ("check", check),
    ("source_wav", source_wav),
    ("commands", commands::commands),
];

/// Runs the target called `name`.
pub fn run(name: &str, bytes: &[u8]) {
    TARGETS.iter().filter(|(target, _)| *target == name).for_each(|(_, target)| target(bytes));
}

fn open(bytes: &[u8]) -> Result<Bank> {
    OpenOptions::new().key(KEY).open_bytes(bytes.to_vec())
}

/// Lists a bank, and plays across the loop of its first tracks.
fn bank(bytes: &[u8]) {
    let Ok(bank) = open(bytes) else { return };
    let _ = (bank.archive(), bank.find("song"), bank.game_tracks());
    for track in 0..bank.len().min(4) {
        bank.info(track).unwrap();
        let _ = fsbplay_engine::wii::midi(&bank, track);
        let _ = listen(&bank, track, 2_000);
    }
}

/// Plays a loose file as it is, and if it is Ogg, also with its checksums put right.
fn loose(bytes: &[u8]) {
    bank(bytes);
    let mut sealed = bytes.to_vec();
    crate::loose::seal_ogg_pages(&mut sealed);
    if sealed != bytes {
        bank(&sealed);
    }
}

fn listen(bank: &Bank, track: usize, frames: u64) -> Result<()> {
    let sound = bank.sound(track)?;
    let near_end = sound.loop_points().map_or(0, |points| points.end.saturating_sub(700));
    let play = Play::as_game(&sound).looping(Looping::Forever).seek(near_end).duration(frames);
    let config = Config::new(sound.rate().max(8_000)).resampler(Resampler::Linear).voices(1);
    let mut offline = Offline::new(&sound, play, config)?;
    while let Some(block) = offline.next_block()? {
        assert!(block.iter().all(|sample| sample.is_finite()));
    }
    sound.warnings();
    Ok(())
}

/// Plays the bytes as a setup header's CRC, a channel count and FSB5's Vorbis packets. A seek must
/// give what playing from the start gives, whatever the packets hold.
fn vorbis(bytes: &[u8]) {
    let Some((&[crc @ .., channels], packets)) = bytes.split_first_chunk::<5>() else { return };
    let silence = Pcm::from_fn(48_000, usize::from(channels % 8) + 1, 0, |_, _| 0);
    let track = Track { samples: 20_000, ..Track::new(codec::VORBIS, packets.into(), silence) };
    let Ok(sound) = open(&track.with_chunk(11, crc).bank()).unwrap().sound(0) else { return };
    let from = |sample| {
        let (mut offline, mut all) =
            (Offline::raw(&sound, Play::new().seek(sample)).unwrap(), vec![]);
        while let Some(block) = offline.next_block().unwrap() {
            all.extend_from_slice(block);
        }
        all
    };
    let whole = from(0);
    assert!(whole.iter().all(|sample| sample.is_finite()));
    assert!(whole.ends_with(&from(sound.samples().unwrap() / 2)));
}

/// Plays the bytes as a sequence's commands, on instruments of each kind.
fn sequence(commands: &[u8]) {
    static WAVES: LazyLock<[Wave; 2]> = LazyLock::new(|| {
        let noise = |channels| signal::noise(22_050, channels, 100, 1);
        [Wave::new(Coding::Dsp, &noise(2)).looping(15), Wave::new(Coding::Pcm8, &noise(1))]
    });
    let split =
        Program::Ranges(vec![(50, Instrument::of(0).into()), (127, Instrument::of(1).into())]);
    let hex = String::from_iter(commands.iter().map(|byte| format!("{byte:02X}")));
    let archive = wii::song(&hex, &[split, Instrument::of(0).into()], &*WAVES).build();
    let bank = Bank::from_bytes(archive).unwrap();
    let _ = (listen(&bank, 0, 8_000), fsbplay_engine::wii::midi(&bank, 0));
}

/// Checks and repairs a bank, and holds the repair to its promises.
fn check(bytes: &[u8]) {
    let Ok(bank) = open(bytes) else { return };
    let _ = Checker::new().loop_every_track().bpm(120.0).pictures(1).check(&bank);
    let profile =
        Some(if bytes.len().is_multiple_of(2) { Profile::Fmod } else { Profile::LittleBigPlanet });
    let Ok(once) = repair(&bank, profile) else { return };
    assert!(!once.remaining.iter().any(|finding| finding.mendable), "{:#?}", once.remaining);
    let twice = repair(&open(&once.bytes).unwrap(), profile).unwrap();
    assert!(twice.bytes == once.bytes, "a second repair changed it: {:#?}", twice.changes);
}

/// Measures a stem against the bytes as its source.
fn source_wav(bytes: &[u8]) {
    static BANK: LazyLock<Bank> =
        LazyLock::new(|| Bank::from_bytes(Entry::pcm16(&seeds::source()).bank()).unwrap());
    if let Ok(source) = SourceWav::from_bytes("source.wav", bytes) {
        let _ = Checker::new().source(source).check(&BANK);
    }
}
