//! Builds Wii archives of every version, and the files that go in them.

mod archive;
mod files;
mod layout;
mod names;
mod wave;

pub use archive::{Archive, Detail, Sound};
pub use files::{Envelope, File, Instrument, ORGAN, Program, WaveEntry, rbnk, rseq, rwsd};
pub use wave::{Coding, Stream, Wave, rwar};

use crate::signal;

/// An archive of version 1.4 whose one sound, `SONG`, plays `commands` on a bank. See [`rseq`].
pub fn song(commands: &str, programs: &[Program], waves: &[Wave]) -> Archive {
    let files = vec![File::inside(rseq(commands)), rbnk(2, programs, waves)];
    Archive {
        banks: vec![1],
        ..Archive::new(4, vec![Sound::new("SONG", 0, Detail::SEQUENCE)], files)
    }
}

/// An archive whose sound 0 is an endless sequence of 16 tracks, each of which always holds four
/// notes. All have vibrato and moving faders, and every fourth track is filtered.
pub fn busy_sequence() -> Vec<u8> {
    let mut commands =
        String::from_iter((1..16).map(|track| format!("88 {track:02X} @track{track} ")));
    for track in 0..16 {
        let (pan, low_pass) = (8 * track, if track % 4 == 0 { 40 } else { 64 });
        let chord = |root: u8| {
            String::from_iter(
                [0, 4, 7, 11].map(|step| format!("{:02X} 40 18 ", root + track + step)),
            )
        };
        let (first, second) = (chord(45), chord(50));
        commands += &format!(
            "track{track}: C7 00  CA 10  C0 {pan:02X}  D8 {low_pass:02X} \
             top{track}: {first} A3 C1 50 0018  80 18  {second} A3 C1 70 0018  80 18  89 @top{track} "
        );
    }
    let wave = Wave::new(Coding::Dsp, &signal::music(22_050, 1, 20_000, 1)).looping(7_001);
    let instrument = Instrument { envelope: [120, 100, 90, 127, 0], ..Instrument::of(0) };
    song(&commands, &[instrument.into()], &[wave]).build()
}

/// An archive of short wave sounds named `SOUND_00000` and so on, 100 to a file.
pub fn many_sounds(count: usize) -> Vec<u8> {
    let waves = Vec::from_iter(
        (0..100).map(|seed| Wave::new(Coding::Dsp, &signal::music(32_000, 1, 2_000, seed))),
    );
    let file = rwsd(3, &Vec::from_iter((0..100).map(WaveEntry::of)), &waves);
    let sound = |n| Sound::new(&format!("SOUND_{n:05}"), n / 100, Detail::Wave { entry: n % 100 });
    Archive::new(4, (0..count).map(sound).collect(), vec![file; count.div_ceil(100)]).build()
}
