//! Many voices at once, through the engine's `many_voices` example.

use std::path::{Path, PathBuf};

use fsbplay_tests::program::build;

use crate::{
    inputs::{Inputs, RATE},
    measure::{peak_bytes, processes},
    row::Row,
};

fn many_voices() -> PathBuf {
    build(&["--example", "many_voices"], "many_voices").remove(0)
}

pub fn beside_mpg123(inputs: &Inputs) -> Vec<Row> {
    let (folder, example) = (&inputs.folder, &*many_voices());
    let mut as_much = inputs.stream.repeat(4);
    as_much.frames.truncate(640 * RATE as usize / as_much.frame_samples);
    folder.write("640.mp3", as_much.bytes());

    let own_rate = (example, "song.fsb 64 10 44100");
    let [mpg123, mixed, resampled] = processes(
        folder,
        [(Path::new("mpg123"), "-q -t 640.mp3"), own_rate, (example, "song.fsb 64 10 48000")],
    );
    let [many, none] =
        [own_rate, (example, "song.fsb 0 10 44100")].map(|run| peak_bytes(folder, run) / 1e6);
    vec![
        Row::ratio("64 voices for 10 s: CPU time, to mpg123 on 640 s", mixed.cpu, mpg123.cpu)
            .at_most(1.15),
        Row::ratio("The same, resampled to 48 kHz (linear)", resampled.cpu, mpg123.cpu)
            .at_most(1.45),
        Row::new("Memory that 64 voices add, beyond the bank's bytes", many - none, "MB")
            .at_most(4.0)
            .measured(format!("{many:.1} MB - {none:.1} MB")),
    ]
}

pub fn growth(inputs: &Inputs) -> Vec<Row> {
    inputs.write_long_song();
    let example = &*many_voices();
    let runs = ["song.fsb 64 10 44100", "song.fsb 640 10 44100", "long.fsb 64 10 44100"];
    let [usual, more, longer] = processes(&inputs.folder, runs.map(|run| (example, run)));
    vec![
        Row::ratio("640 voices: CPU time, to 64", more.cpu, usual.cpu),
        Row::ratio(
            "64 voices in a track ten times as long: CPU time, to the 210 s",
            longer.cpu,
            usual.cpu,
        ),
    ]
}
