//! Warnings: recoverable faults in a file, and changes that a limit or an export makes.

use crate::base::text::Timestamp;

/// A fault in a bank that the engine works around, though FMOD or a console may not; or a
/// difference between an exported file and its track.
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

    /// The file ends inside the track's data. `missing_bytes` is 0 if its format states no size.
    #[error(
        "the file is cut off{} before the end of this track's data",
        if *missing_bytes == 0 { String::new() } else { format!(", {missing_bytes} bytes") }
    )]
    #[non_exhaustive]
    Truncated { missing_bytes: u64 },

    /// The entry claims more samples than its data holds.
    #[error("the length is {claimed} samples, but the data holds only {present}")]
    #[non_exhaustive]
    LengthBeyondData { claimed: u64, present: u64 },

    /// A Wii archive's name tree is broken, so that a console cannot find this sound by name.
    #[error("{cause}, so a game cannot find this sound by name")]
    #[non_exhaustive]
    NameTree { cause: String },

    /// MPEG frames are padded to another multiple than the bank says.
    #[error("wrong frame padding: MPEG frames are padded to a multiple of {found}, not {stated}")]
    #[non_exhaustive]
    FramePadding { stated: usize, found: usize },

    /// An ID3v2 tag precedes the MPEG frames, either once or once for each stream.
    #[error("an ID3 tag stands before the MPEG frames ({bytes} bytes in all)")]
    #[non_exhaustive]
    Id3Tag { bytes: u64 },

    /// The MPEG frames do not add up to the entry's channels.
    #[error("the entry's channel count is {stated}, but its MPEG frames hold {found}")]
    #[non_exhaustive]
    Channels { stated: usize, found: usize },

    /// MPEG frames are missing, and are played as silence. `stream` and `sample` locate the first.
    #[error(
        "{frames} damaged MPEG frame{} at {} (stream {stream}), played as silence",
        if *frames == 1 { "" } else { "s" },
        Timestamp::new(*sample, *rate)
    )]
    #[non_exhaustive]
    DamagedFrames { frames: usize, stream: usize, sample: u64, rate: u32 },

    /// Bytes that are neither a bank nor zeros follow the last bank in the file.
    #[error("{bytes} bytes behind the bank, from byte {start}, are not played")]
    #[non_exhaustive]
    TrailingBytes { start: u64, bytes: u64 },

    /// An FSB3 MPEG track's data is all zeros.
    #[error("its data is all zeros, so it plays as silence")]
    BlankTrack,

    /// A Wii sound's name is broken or too long.
    #[error("{cause}, so this sound is listed without a name")]
    #[non_exhaustive]
    UnreadableName { cause: String },

    /// A Wii wave sound's pitch ratio is outside the engine's range.
    #[error("its pitch ratio is outside the limit of 1/256 to 16, so it plays at that limit")]
    PitchLimit,

    /// A sequence is slower than a MIDI file can state.
    #[error("its tempo is below MIDI's limit of 3.58 beats a minute, so the file plays faster")]
    MidiTempo,

    /// A sequence that ends by itself has a jump back, which a MIDI file does not follow.
    #[error("the MIDI file stops a track at its first jump back, though the sequence plays on")]
    MidiEndsAtJump,

    /// The track's name was truncated to fit in the exported file's name.
    #[error("the file's name holds only the first {bytes} bytes of the track's")]
    #[non_exhaustive]
    FileNameLimit { bytes: usize },

    /// Six channels were exported in their stored order. `codec` is FFmpeg's name for the samples.
    #[error(
        "the channels stay in Pro Tools order (L C R LS RS LFE), so other programs will misplace \
         them; to reorder a six-channel WAV: \
         ffmpeg -i IN.wav -af 'channelmap=0|2|1|5|3|4:5.1' -c:a {codec} OUT.wav"
    )]
    #[non_exhaustive]
    ProToolsOrder { codec: &'static str },

    /// The loop that an export was given ends past the track.
    #[error("the given loop reaches past the track, so it ends at sample {end}")]
    #[non_exhaustive]
    LoopPastEnd { end: u64 },

    /// Loops, a fade or loop points were requested for a track that is exported as MPEG frames or
    /// MIDI, and were ignored.
    #[error("it is written once through, since loops, loop points and a fade apply only to WAVs")]
    NotLooped,

    /// An ordinary audio file is named `.fsb`. `format` is its real format, such as "MP3".
    #[error(
        "this is {format} audio with the name of a bank, and a game that expects a bank will not play it"
    )]
    #[non_exhaustive]
    Misnamed { format: &'static str },

    /// An audio file's loop cannot be played as it is stated.
    #[error("its loop {problem}")]
    #[non_exhaustive]
    StatedLoop { problem: String },

    /// Vorbis packets or FLAC frames are lost or broken. `sample` locates the first.
    #[error(
        "{packets} damaged packet{} at {}, played as silence",
        if *packets == 1 { "" } else { "s" },
        Timestamp::new(*sample, *rate)
    )]
    #[non_exhaustive]
    DamagedPackets { packets: usize, sample: u64, rate: u32 },

    /// An Ogg file is several files joined end to end.
    #[error("another Ogg stream begins at byte {start}, and only the first is played")]
    #[non_exhaustive]
    ChainedStreams { start: u64 },

    /// An FMOD Studio bank is cut off before the directory of one of its FSB5 banks ends.
    #[error("the file is cut off, so the tracks of the FSB5 at byte {start} are not listed")]
    #[non_exhaustive]
    MissingBank { start: u64 },
}

impl Warning {
    /// Whether the warning concerns the whole bank rather than one track.
    pub(crate) fn concerns_bank(&self) -> bool {
        matches!(
            self,
            Self::DirectoryPadding { .. }
                | Self::TrailingBytes { .. }
                | Self::MissingBank { .. }
                | Self::Misnamed { .. }
        )
    }
}
