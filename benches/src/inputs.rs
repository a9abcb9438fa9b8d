//! The song that most benchmarks share.

use fsbplay_tests::{
    Scratch,
    fsb::Entry,
    mpeg::{Encoder, Stream},
    scratch, signal,
};

pub const RATE: u32 = 44_100;
const SONG_SECONDS: u32 = 210;

/// A folder with `song.fsb`, and the same frames as `song.mp3`.
pub struct Inputs {
    pub folder: Scratch,
    pub stream: Stream,
    /// 160 kbit/s stereo, with a startpoint every 25 s from the start.
    pub song: Entry,
}

impl Inputs {
    pub fn new() -> Self {
        let music = signal::music(RATE, 2, (SONG_SECONDS * RATE) as usize, 1);
        let stream = Encoder::mp3(160).encode(&music);
        let points = Vec::from_iter((0..8).map(|point| point * 25 * RATE));
        let song = Entry::mpeg(std::slice::from_ref(&stream)).with_startpoints(&points);
        let folder = scratch();
        folder.write("song.fsb", song.bank());
        folder.write("song.mp3", stream.bytes());
        Self { folder, stream, song }
    }

    /// Writes `long.fsb`: the song ten times in a row, as one track.
    pub fn write_long_song(&self) {
        self.folder.write("long.fsb", repeated(&self.song, 10).bank());
    }
}

/// An MPEG track's frames, `times` in a row.
pub fn repeated(track: &Entry, times: u32) -> Entry {
    track.clone().with(|track| {
        track.data = track.data.repeat(times as usize);
        track.samples *= times;
        track.loop_end = track.samples - 1;
    })
}
