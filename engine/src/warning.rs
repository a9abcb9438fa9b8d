//! Builders' mistakes that leave the audio recoverable.

use crate::text::Timestamp;

/// A mistake in a bank that the engine plays around. FMOD or a console may not.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum Warning {
    /// The header's directory length leaves out the padding behind the directory.
    #[error(
        "the directory length leaves out its padding: the data starts at byte {found}, not {stated}"
    )]
    #[non_exhaustive]
    DirectoryPadding { stated: u64, found: u64 },

    /// The file ends inside the track's data.
    #[error("the file is cut off, {missing_bytes} bytes before the end of this track's data")]
    #[non_exhaustive]
    Truncated { missing_bytes: u64 },

    /// The entry claims more samples than its data holds.
    #[error("the length is {claimed} samples, but the data holds only {present}")]
    #[non_exhaustive]
    LengthBeyondData { claimed: u64, present: u64 },

    /// A Wii archive's tree of names is broken, so that a console cannot find this sound by name.
    #[error("{cause}, so a game cannot find this sound by name")]
    #[non_exhaustive]
    NameTree { cause: String },

    /// MPEG frames are padded to another multiple than the bank says.
    #[error("wrong frame padding: MPEG frames are padded to a multiple of {found}, not {stated}")]
    #[non_exhaustive]
    FramePadding { stated: usize, found: usize },

    /// An ID3v2 tag stands before the MPEG frames, or one before those of each stream.
    #[error("an ID3 tag stands before the MPEG frames ({bytes} bytes in all)")]
    #[non_exhaustive]
    Id3Tag { bytes: u64 },

    /// The MPEG frames do not add up to the entry's channels.
    #[error("the entry's channel count is {stated}, but its MPEG frames hold {found}")]
    #[non_exhaustive]
    Channels { stated: usize, found: usize },

    /// MPEG frames are missing, and silence stands in for them. `stream` and `sample` are where the
    /// first of them belongs.
    #[error(
        "{frames} damaged MPEG frame{} at {} (stream {stream}), played as silence",
        if *frames == 1 { "" } else { "s" },
        Timestamp::new(*sample, *rate)
    )]
    #[non_exhaustive]
    DamagedFrames { frames: usize, stream: usize, sample: u64, rate: u32 },

    /// Bytes that are neither a bank nor zeros follow the last bank in the file.
    #[error("{bytes} bytes behind the bank, from byte {start}, are no bank and are not played")]
    #[non_exhaustive]
    TrailingBytes { start: u64, bytes: u64 },

    /// An FSB3 MPEG track's data is all zeros.
    #[error("its data is all zeros, so it plays as silence")]
    BlankTrack,
}
