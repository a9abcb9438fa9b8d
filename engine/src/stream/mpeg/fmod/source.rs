//! What FMOD streaming needs of an MPEG track, for all its voices.

use std::io;
use std::sync::{Arc, OnceLock};

use crate::base::source::Source;
use crate::codec::mpeg::header::MAX_FRAME_BYTES;
use crate::codec::mpeg::padding::StatedPadding;
use crate::format::description::Storage;
use crate::stream::chunks::Chunks;
use crate::stream::mpeg::fmod::bytes::BankBytes;
use crate::stream::mpeg::fmod::model::{FmodRules, FmodStream};
use crate::stream::mpeg::frames::FrameIndex;
use crate::stream::mpeg::track::MpegTrack;
use crate::stream::track::TrackData;

pub(crate) struct FmodSource {
    /// The exact track. It gives the length, and its index tells which sample a byte really belongs
    /// to.
    pub(super) exact: Arc<MpegTrack>,
    pub(super) rules: FmodRules,
    following: Source,
    /// Made on first use, since most tracks are never played this way.
    bytes: OnceLock<BankBytes>,
}

/// How far from its count an FMOD stream really is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Landing {
    /// The sample that is heard, minus the count. It is negative if FMOD is early in the track.
    pub drift: i64,
    /// Decoder 0 gets the frames of the stream with this number, and the others follow in turn.
    pub rotation: usize,
}

impl FmodSource {
    pub(in crate::stream) fn new(
        exact: Arc<MpegTrack>,
        padding: StatedPadding,
        storage: &Storage,
        following: &Source,
    ) -> io::Result<Self> {
        let frames = &exact.frames;
        let rules = FmodRules {
            model: frames.first,
            has_channels: frames.has_channels,
            streams: frames.streams,
            paddings: padding.accepted(frames.first.layer, storage.audio.channels),
            stated_bytes: storage.bytes.len() + storage.missing_bytes,
            stated_samples: storage.audio.samples,
        };
        // A track in memory must not need its file again, so any bytes that FMOD may read past the
        // track's end are loaded now.
        let following = match exact.streamed_file() {
            Some(_) => following.clone(),
            None if following.as_bytes().is_some() => following.clone(),
            None => following.window(0..overrun_bytes(&rules, frames)).loaded()?,
        };
        Ok(Self { exact, rules, following, bytes: OnceLock::new() })
    }

    /// FMOD decodes a track of up to 400 ms once, and plays it as PCM.
    pub(crate) fn is_short(&self) -> bool {
        self.rules.stated_samples <= u64::from(self.exact.audio.rate) * 2 / 5 / 256 * 256
    }

    pub(super) fn bytes(&self) -> &BankBytes {
        self.bytes.get_or_init(|| BankBytes {
            own: Arc::clone(&self.exact.frames.chunks),
            following: Chunks::new(self.following.clone()),
        })
    }

    /// Where `stream`, which has just been moved, lands if the first frame it reads is at `offset`.
    pub(super) fn landing(&self, stream: FmodStream, offset: u64) -> Landing {
        let frame = self.exact.frames.frames_before(offset);
        let row_start = (frame / self.rules.streams * self.rules.row_samples()) as i64;
        // The remainder comes before that frame's samples, whether it is played or thrown away.
        let count = stream.count as i64 - stream.to_skip as i64 + stream.remainder as i64;
        Landing { drift: row_start - count, rotation: frame % self.rules.streams }
    }
}

/// How many bytes past the end of a fully indexed track FMOD may read, after the worst seek.
fn overrun_bytes(rules: &FmodRules, frames: &FrameIndex) -> u64 {
    let frames_read = |(row, samples): (u64, u64)| {
        let rows = samples.div_ceil(rules.row_samples() as u64);
        frames.frames_before(rules.guess_byte(row)) as u64 + rows * rules.streams as u64
    };
    let present = frames.frames_before(u64::MAX) as u64;
    match rules.aimed_rows().map(frames_read).max().unwrap_or(0).saturating_sub(present) {
        0 => 0,
        // One more frame, for the header that confirms the last.
        missing => (missing + 1) * MAX_FRAME_BYTES.next_multiple_of(16) as u64,
    }
}
