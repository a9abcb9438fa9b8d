//! Many Vorbis voices beside libvorbis's own decoder, and a start far into a long track.

use std::path::Path;

use fsbplay_tests::{
    fsb5::vorbis::Stream,
    program::{build, fsbplay},
    scratch, signal,
};

use crate::{
    inputs::{Inputs, RATE},
    measure::{peak_bytes, processes},
    row::Row,
};

/// 64 voices that start 10 s apart, and play for 10 s, cover it once.
const SECONDS: u32 = 640;

pub fn voices_and_seek(_: &Inputs) -> Vec<Row> {
    let folder = scratch();
    let stream = Stream::encode(&signal::music(RATE, 2, (SECONDS * RATE) as usize, 1));
    let song = stream.track().with(|track| track.decoded.samples.clear());
    folder.write("song.ogg", &stream.ogg);
    folder.write("song.fsb", song.bank());
    let hour = song.with(|track| {
        track.data = track.data.repeat(3600u32.div_ceil(SECONDS) as usize);
        track.samples = 3600 * RATE;
    });
    folder.write("hour.fsb", hour.bank());

    let example = &*build(&["--example", "many_voices"], "many_voices").remove(0);
    let [many, none] = ["song.fsb 64 10 44100", "song.fsb 0 10 44100"].map(|run| (example, run));
    let oggdec = (Path::new("oggdec"), "--quiet --raw --output /dev/null song.ogg");
    let [libvorbis, mixed] = processes(&folder, [oggdec, many]);
    let [many, none] = [many, none].map(|run| peak_bytes(&folder, run) / 1e6);
    let start = (fsbplay(), "hour.fsb --seek 50:00 --duration 0.01 -o out.wav");
    let [start] = processes(&folder, [start]);
    vec![
        Row::ratio(
            "64 Vorbis voices for 10 s: CPU time, to oggdec on 640 s",
            mixed.cpu,
            libvorbis.cpu,
        )
        .at_most(1.3),
        Row::new("Memory that they add, beyond the bank's bytes", many - none, "MB")
            .at_most(64.0)
            .measured(format!("{many:.1} MB - {none:.1} MB")),
        Row::time("Rendering 10 ms from minute 50 of an hour of Vorbis: wall time", start.wall)
            .at_most(200.0),
    ]
}
