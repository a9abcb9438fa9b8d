//! The player's work on files: rendering and checking.

use std::path::Path;

use fsbplay_tests::{
    Wav,
    fsb::{Entry, Fsb},
    mpeg::Encoder,
    program::fsbplay,
    signal,
};

use crate::{
    inputs::{Inputs, RATE, repeated},
    measure::processes,
    row::Row,
};

pub fn render(inputs: &Inputs) -> Vec<Row> {
    let [mpg123, mixed, raw] = processes(
        &inputs.folder,
        [
            (Path::new("mpg123"), "-q --no-gapless -w out.wav song.mp3"),
            (fsbplay(), "song.fsb -o out.wav"),
            (fsbplay(), "song.fsb --raw -o out.wav"),
        ],
    );
    let written = Wav::read(inputs.folder.join("out.wav")).pcm();
    written.assert_within(1, &inputs.song.decoded, "the render that was timed");
    vec![
        Row::ratio("210 s to a WAV with `--raw`: wall time, to mpg123", raw.wall, mpg123.wall)
            .at_most(0.45),
        Row::ratio("The same: CPU time", raw.cpu, mpg123.cpu).at_most(0.7),
        Row::ratio("The same through the mixer: CPU time", mixed.cpu, mpg123.cpu).at_most(0.7),
    ]
}

pub fn growth(inputs: &Inputs) -> Vec<Row> {
    inputs.write_long_song();
    let [long, once] = processes(
        &inputs.folder,
        [(fsbplay(), "long.fsb --raw -o -"), (fsbplay(), "song.fsb --raw -o -")],
    );
    vec![Row::ratio("A track ten times as long: CPU time, to the 210 s", long.cpu, once.cpu)]
}

pub fn check(inputs: &Inputs) -> Vec<Row> {
    const HALF_A_MINUTE: usize = 1149 * 1152;
    let [first, second] = [1, 2].map(|seed| {
        let music = signal::music(RATE, 6, HALF_A_MINUTE, seed);
        repeated(&Entry::mpeg(&Encoder::mp3(160).encode_looping_pairs(&music)), 10)
    });
    inputs.folder.write("stems.fsb", Fsb::new([first.with_startpoints(&[0]), second]).bytes());
    let [check, render] = processes(
        &inputs.folder,
        [(fsbplay(), "check stems.fsb"), (fsbplay(), "stems.fsb -o out.wav")],
    );
    let work = "Checking five minutes of six stems: wall time, to rendering them";
    vec![
        Row::ratio(work, check.wall, render.wall).at_most(1.5),
        Row::ratio("The same: CPU time", check.cpu, render.cpu).at_most(1.5),
    ]
}
