//! Building a bank, beside `lame` on the same stems.

use std::path::Path;

use fsbplay_tests::{Ran, program::fsbplay, signal};

use crate::{
    inputs::{Inputs, RATE},
    measure::{Cost, Process, median, peak_bytes},
    row::Row,
};

const STEMS: u64 = 6;
/// Five minutes, which is no whole number of MPEG frames, so every stem is resampled.
const SAMPLES: usize = 300 * RATE as usize;
/// Fewer than elsewhere, since each takes a minute.
const RUNS: usize = 3;

pub fn six_stems(Inputs { folder, .. }: &Inputs) -> Vec<Row> {
    let names = Vec::from_iter((0..STEMS).map(|stem| format!("stem{stem}.wav")));
    for (seed, name) in (0..).zip(&names) {
        folder.write(name, signal::music(RATE, 2, SAMPLES, seed).to_wav());
    }
    let run = |(program, arguments): Process| {
        Ran::of(folder.command(program).args(arguments.split(' '))).succeeded();
    };
    let lame =
        |name| run((Path::new("lame"), &format!("--quiet -b 160 --nores -t {name} out.mp3")));
    let [all, first] =
        [&names.join(" "), &names[0]].map(|stems| format!("build {stems} -o built.fsb"));
    let round = |_| {
        let build = |arguments| Cost::of(|| run((fsbplay(), arguments)));
        [Cost::of(|| names.iter().for_each(lame)), build(&all), build(&first)]
    };
    // Before the timing, since this also compiles the player.
    let mebibytes = peak_bytes(folder, (fsbplay(), &all)) / f64::from(1 << 20);
    let rounds = Vec::from_iter((0..RUNS).map(round));
    let [lame, six, one] = [0, 1, 2].map(|n| Cost {
        wall: median(rounds.iter().map(|round| round[n].wall)),
        cpu: median(rounds.iter().map(|round| round[n].cpu)),
    });
    let work =
        "Building and checking five minutes of six stems: wall time, to `lame` on each in turn";
    vec![
        Row::ratio(work, six.wall, lame.wall).at_most(0.7),
        Row::ratio("The same: CPU time", six.cpu, lame.cpu),
        Row::new("The same: peak memory", mebibytes, "MiB").at_most(500.0),
        Row::ratio("One of those stems: CPU time, to wall time", one.cpu, one.wall),
    ]
}
