//! An archive's record of one sound, with the differences between versions evened out.

use crate::base::error::Result;
use crate::dsp::pan::{PanMode, WiiPan};
use crate::format::info::TrackKind;
use crate::format::wii::gain;
use crate::format::wii::record::Record;

pub(crate) struct SoundRecord {
    pub file: usize,
    pub player: Option<usize>,
    pub volume: f32,
    /// Decides which sound a full player drops. Higher wins.
    pub player_priority: u8,
    pub pan: WiiPan,
    pub detail: Detail,
}

#[derive(Clone, Copy)]
pub(crate) enum Detail {
    Sequence { entry: SequenceEntry, priority: VoicePriority },
    Stream { channels: usize, track_mask: u16 },
    Wave { entry: usize },
}

/// Everything that determines a sequence sound's notes and instruments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SequenceEntry {
    pub file: usize,
    pub start: usize,
    pub bank: Option<usize>,
    pub track_mask: u16,
}

/// Decides which note loses its voice when there are too few. Higher wins.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct VoicePriority {
    pub level: u8,
    /// Whether a released note keeps its priority. Otherwise it is stolen first.
    pub outlasts_release: bool,
}

impl SoundRecord {
    /// Reads the sound that an item of the sound table leads to.
    pub(super) fn parse(reference: Record<'_>, minor_version: u8) -> Result<Self> {
        let record = reference.follow(0, "a sound")?;
        let (kind, detail) = match minor_version {
            0 => (reference.subtype(0)?, record.at(0x1C)),
            _ => (record.u8(0x16)?, record.follow(0x18, "a sound's details")?),
        };
        let [mode, curve] = if minor_version >= 2 { record.bytes(0x28)? } else { [1, 0] };
        let mode = if mode == 1 { PanMode::Balance } else { PanMode::Dual };
        let file = record.usize(4)?;
        Ok(Self {
            file,
            player: record.id(8)?,
            volume: gain(record.u8(0x14)?),
            player_priority: record.u8(0x15)?,
            pan: WiiPan { mode, curve },
            detail: Detail::parse(kind, file, detail, minor_version)?,
        })
    }
}

impl Detail {
    fn parse(kind: u8, file: usize, record: Record<'_>, minor_version: u8) -> Result<Self> {
        Ok(match kind {
            1 => Self::Sequence {
                entry: SequenceEntry {
                    file,
                    start: record.usize(0)?,
                    bank: record.id(4)?,
                    track_mask: record.u16(0x0A)?,
                },
                priority: VoicePriority {
                    level: record.u8(0x0C)?,
                    outlasts_release: minor_version >= 3 && record.u8(0x0D)? != 0,
                },
            },
            2 => Self::Stream {
                channels: match record.u16(4)? {
                    count if minor_version >= 4 => count.into(),
                    mask => mask.trailing_ones() as usize,
                },
                track_mask: record.u16(6)?,
            },
            3 => Self::Wave { entry: record.usize(0)? },
            other => {
                return Err(record.corrupt(format!("it gives a sound the unknown type {other}")));
            }
        })
    }

    pub(super) fn kind(self) -> TrackKind {
        match self {
            Self::Sequence { .. } => TrackKind::Sequence,
            Self::Stream { .. } => TrackKind::Stream,
            Self::Wave { .. } => TrackKind::Wave,
        }
    }
}
