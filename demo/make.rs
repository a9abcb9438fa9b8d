//! Composes eight bars in three stems, and makes `demo.fsb` of them with `fsbplay build`.
//!
//! Run `cargo run -p fsbplay-tests --example make_demo`.

mod instruments;

use fsbplay_tests::{program::repository, scratch};
use instruments::*;

/// Each bar's bass note and chord, as MIDI keys.
const BARS: [(u8, [u8; 4]); 8] = [
    (41, [57, 60, 64, 67]), // Fmaj9
    (40, [55, 59, 62, 67]), // Em7
    (38, [53, 57, 60, 64]), // Dm9
    (36, [55, 59, 62, 64]), // Cmaj9
    (41, [57, 60, 64, 69]), // Fmaj7
    (43, [59, 62, 64, 67]), // G6
    (45, [55, 60, 64, 67]), // Am7
    (43, [53, 57, 60, 62]), // G9sus4
];

/// Each bar's tune, in quavers. 0 is a rest.
const TUNE: [[u8; 8]; 8] = [
    [76, 0, 79, 81, 0, 0, 79, 76],
    [79, 0, 0, 74, 0, 0, 71, 74],
    [72, 0, 76, 77, 0, 0, 76, 74],
    [76, 0, 0, 0, 0, 67, 72, 74],
    [76, 0, 79, 81, 0, 0, 84, 81],
    [83, 0, 0, 79, 0, 0, 76, 79],
    [81, 0, 79, 76, 0, 72, 0, 76],
    [74, 0, 0, 0, 0, 0, 72, 74],
];

fn main() -> std::io::Result<()> {
    let folder = scratch();
    // The peaks add up to less than 1, so no mix of the stems clips.
    folder.write("rhythm.wav", rhythm().with_peak(0.34).to_wav());
    folder.write("chords.wav", chords().with_peak(0.3).to_wav());
    folder.write("tune.wav", tune().with_peak(0.3).to_wav());
    let stems = "rhythm.wav chords.wav tune.wav";
    let build = format!("build {stems} --bpm 105 --bars 8 --startpoint-bars 1,3,5,7 -o demo.fsb");
    print!("{}", folder.fsbplay(&build).succeeded().text());
    std::fs::write(repository().join("demo/demo.fsb"), folder.read("demo.fsb"))
}

/// Pairs each bar with its first beat.
fn timed<T>(bars: [T; 8]) -> impl Iterator<Item = (f64, T)> {
    (0..).step_by(4).map(f64::from).zip(bars)
}

/// The beat of a quaver in its bar. The off-beats are a little late.
fn swung(quaver: usize) -> f64 {
    (quaver / 2) as f64 + (quaver % 2) as f64 * 0.56
}

fn rhythm() -> Tape {
    let mut tape = Tape::new();
    for (bar, (root, _)) in timed(BARS) {
        for (quaver, beats, key) in [(0, 1.4, root), (3, 0.9, root), (6, 0.9, root + 7)] {
            tape.play(bar + swung(quaver), beats, 0.0, |t| 0.5 * bass(key, t));
        }
        for (kick_beat, block_beat) in [(0.0, 1.0), (swung(5), 3.0)] {
            tape.play(bar + kick_beat, 0.7, 0.0, |t| 0.7 * kick(t));
            tape.play(bar + block_beat, 0.3, -0.3, |t| 0.35 * woodblock(t));
        }
        for quaver in 0..8 {
            let level = [0.1, 0.18][quaver % 2];
            tape.play(bar + swung(quaver), 0.3, 0.4, shaker(quaver as u64, level));
        }
    }
    tape
}

fn chords() -> Tape {
    let mut tape = Tape::new();
    for (bar, (_, chord)) in timed(BARS) {
        for (quaver, beats, level) in [(0, 2.5, 1.0), (5, 1.5, 0.6)] {
            for (finger, key) in (0..).map(f64::from).zip(chord) {
                let (beat, pan) = (bar + swung(quaver) + 0.025 * finger, 0.3 * finger - 0.5);
                tape.play(beat, beats, pan, |t| level * electric_piano(key, t));
            }
        }
    }
    tape.echo(0.19, 0.2)
}

fn tune() -> Tape {
    let mut tape = Tape::new();
    for (bar, keys) in timed(TUNE) {
        for (quaver, key) in keys.into_iter().enumerate().filter(|&(_, key)| key != 0) {
            tape.play(bar + swung(quaver), 3.0, 0.35, |t| music_box(key, t));
        }
    }
    tape.echo(1.0, 0.25)
}
