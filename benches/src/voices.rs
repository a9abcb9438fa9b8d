//! Many voices at once, through the engine's `many_voices` example.

use std::path::{Path, PathBuf};

use fsbplay_tests::program::build;

use crate::{
    blocks,
    inputs::{Inputs, RATE},
    measure::{Cost, in_turn, peak_bytes, process, processes},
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
    let rivals = [
        Some((Path::new("mpg123"), "-q -t 640.mp3")),
        Some(own_rate),
        Some((example, "song.fsb 64 10 48000")),
        // The example resamples only linearly.
        None,
    ];
    let [mpg123, mixed, resampled, sinc] = in_turn(rivals, |rival| match *rival {
        Some(rival) => process(folder, rival),
        None => Cost::of(|| blocks::with_default_resampler(inputs)),
    });
    let [many, none] =
        [own_rate, (example, "song.fsb 0 10 44100")].map(|run| peak_bytes(folder, run) / 1e6);
    vec![
        Row::ratio("64 voices for 10 s: CPU time, to mpg123 on 640 s", mixed.cpu, mpg123.cpu)
            .at_most(0.47),
        Row::ratio("The same, resampled to 48 kHz (linear)", resampled.cpu, mpg123.cpu)
            .at_most(0.52),
        Row::ratio("The same, with the default resampler", sinc.cpu, mpg123.cpu).at_most(1.0),
        Row::new("Memory that 64 voices add, beyond the bank's bytes", many - none, "MB")
            .at_most(3.0)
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
