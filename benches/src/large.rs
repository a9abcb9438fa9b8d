//! A very long track, and a bank of very many tracks.

use std::{fs::File, io::Write};

use fsbplay_tests::{
    fsb::{Entry, Fsb},
    mpeg::Encoder,
    program::fsbplay,
    scratch, signal,
};

use crate::{
    inputs::{Inputs, RATE},
    measure::{peak_bytes, processes},
    row::Row,
};

const MEBIBYTE: u32 = 1 << 20;

pub fn track(_: &Inputs) -> Vec<Row> {
    let (folder, piece) =
        (scratch(), Entry::pcm16(&signal::noise(RATE, 2, MEBIBYTE as usize / 4, 1)));
    let mut file = File::create(folder.join("large.fsb")).unwrap();
    file.write_all(&piece.head_of_bank(900)).unwrap();
    (0..900).for_each(|_| file.write_all(&piece.data).unwrap());
    file.sync_all().unwrap();

    let play = (fsbplay(), "large.fsb --seek 80:00 --duration 1 --device null");
    let ([cost], peak) = (processes(&folder, [play]), peak_bytes(&folder, play));
    vec![
        Row::time("Playing 1 s from minute 80 of a 900 MiB track: wall time", cost.wall)
            .at_most(1800.0),
        Row::new("The same: peak memory", peak / f64::from(MEBIBYTE), "MiB").at_most(48.0),
    ]
}

/// The tracks are MPEG, since listing one of those takes a read of its first frame.
pub fn bank(_: &Inputs) -> Vec<Row> {
    let blip = Entry::mpeg(&[Encoder::mp3(32).encode(&signal::music(RATE, 1, 500, 1))])
        .with(|track| track.decoded.samples.clear());
    let tracks = (0..100_000).map(|index| blip.clone().named(format!("line_{index}.wav")));
    let folder = scratch();
    folder.write("many.fsb", Fsb::new(tracks).bytes());
    let [cost] = processes(&folder, [(fsbplay(), "info many.fsb --json")]);
    vec![Row::time("`info --json` on 100,000 tracks: wall time", cost.wall).at_most(1000.0)]
}
