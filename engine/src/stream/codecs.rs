//! The table of codecs: which implementation opens each encoding.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::codec::mpeg::padding::StatedPadding;
use crate::format::description::{Encoding, FmodSupport, Storage};
use crate::format::info::Audio;
use crate::format::mpeg_lead::NO_FRAMES;
use crate::stream::blocks::track::BlockTrack;
use crate::stream::chunks::Chunks;
use crate::stream::length::Length;
use crate::stream::mpeg::fmod::source::FmodSource;
use crate::stream::mpeg::track::MpegTrack;
use crate::stream::packets::track::PacketTrack;
use crate::stream::track::TrackData;
use crate::stream::trimmed::Trimmed;

/// A track up to this size is read whole, because streaming it would hold about as much memory.
const SMALL_TRACK_BYTES: u64 = 256 << 10;

/// A track's data for each way of streaming it.
pub(crate) struct OpenedData {
    pub exact: Arc<dyn TrackData>,
    /// `None` if FMOD plays it as the exact way does, or is not modelled.
    pub fmod: Option<Arc<FmodSource>>,
}

/// Opens track number `index`. This reads the first frames of a large track, and all of a small
/// one or of one that is wanted `in_memory`.
pub(crate) fn open_track(
    storage: &Storage,
    index: usize,
    in_memory: bool,
    fmod: &FmodSupport,
    decoder: MpegDecoder,
) -> Result<OpenedData> {
    let Storage { audio, ref bytes, missing_bytes, ref encoding } = *storage;
    let is_read_whole = in_memory || bytes.len() <= SMALL_TRACK_BYTES;
    let chunks = Chunks::new(if is_read_whole { bytes.loaded()? } else { bytes.clone() });
    let no_audio = |problem| {
        let cut_off = "the file is cut off before its first sample";
        Error::corrupt(format!("track {index}"), if missing_bytes > 0 { cut_off } else { problem })
    };

    let mut mpeg = None;
    let track: Arc<dyn TrackData> = match encoding.clone() {
        Encoding::Mpeg(padding) => {
            let track = MpegTrack::open(chunks, padding, &audio, decoder)?
                .ok_or_else(|| no_audio(NO_FRAMES))?;
            mpeg.insert((track, padding)).0.clone()
        }
        Encoding::Channels(codec, interleave) => {
            BlockTrack::open(chunks, codec.decoder(), interleave, &audio)
        }
        Encoding::Packets(packets) => PacketTrack::open(chunks, packets, audio)?,
        Encoding::MpegFile { lead_in } => {
            let untrimmed = Audio { samples: lead_in + audio.samples, ..audio };
            let track = MpegTrack::open(chunks, StatedPadding::Unstated, &untrimmed, decoder)?;
            Trimmed::new(track.ok_or_else(|| no_audio(NO_FRAMES))?, lead_in)
        }
    };

    // No loader will index a track that is in memory.
    while track.streamed_file().is_none() && !track.index_towards(u64::MAX)? {}
    if track.length() == Length::Known(0) && audio.samples > 0 {
        return Err(no_audio("its data holds no samples"));
    }
    let fmod = match (mpeg, fmod) {
        (Some((mpeg, padding)), FmodSupport::Streams { following }) => {
            Some(FmodSource::new(mpeg, padding, storage, following)?.into())
        }
        _ => None,
    };
    Ok(OpenedData { exact: track, fmod })
}
