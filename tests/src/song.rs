//! A short song that loops without a fault, for tests to put faults into.

use std::sync::LazyLock;

use crate::fsb::Entry;
use crate::mpeg::{Encoder, Stream};
use crate::{Pcm, signal};

/// Its length: 40 MPEG frames.
pub const SAMPLES: usize = 40 * 1152;
/// Its startpoints.
pub const STARTPOINTS: [u32; 2] = [9_000, 30_000];

/// One of three stereo stems: plucked notes over a drone whose end meets its start.
pub fn stem(index: usize) -> Pcm {
    let hertz = |cycles: usize| (cycles + 70 * index) as f64 * 44_100.0 / SAMPLES as f64;
    let drone = signal::tones(44_100, SAMPLES, 0.1, &[hertz(200), hertz(230)]);
    let notes = signal::music(44_100, 2, SAMPLES, index as u64);
    Pcm::from_fn(44_100, 2, SAMPLES, |n, channel| {
        let fade = (n.min(SAMPLES - n) as f32 / 3_000.0).min(1.0);
        drone.frame(n)[channel] + (fade * 0.7 * f32::from(notes.frame(n)[channel])) as i16
    })
}

/// The first `count` stems, each encoded as a circle.
pub fn streams(count: usize) -> Vec<Stream> {
    static STREAMS: LazyLock<[Stream; 3]> =
        LazyLock::new(|| [0, 1, 2].map(|index| Encoder::mp3(160).encode_loop(&stem(index))));
    STREAMS[..count].to_vec()
}

/// `stream` behind a Xing/Info frame.
pub fn with_info_frame(mut stream: Stream) -> Stream {
    static TAGGED: LazyLock<Stream> =
        LazyLock::new(|| Encoder::mp3(160).info_frame().encode(&stem(0)));
    stream.frames.insert(0, TAGGED.frames[0].clone());
    stream
}

/// A track as LittleBigPlanet's music has it.
pub fn track(streams: &[Stream]) -> Entry {
    Entry::mpeg(streams).with_startpoints(&STARTPOINTS)
}
