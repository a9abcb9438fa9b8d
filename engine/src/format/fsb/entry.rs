//! One track's record in the directory.

use std::ops::Range;

use crate::base::text::until_nul;
use crate::codec::dsp;
use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb::fields::{u16_at, u32_at};
use crate::format::fsb::flags::Mode;
use crate::format::fsb::header::Version;
use crate::format::info::{Codec, LoopPoints, StartpointInfo};

const NAME: Range<usize> = 0x02..0x20;
const STARTPOINT_NAME_BYTES: usize = 256;
/// A basic entry holds only a length in samples and one in bytes.
pub(super) const BASIC_ENTRY_BYTES: usize = 8;
/// XMA's extras begin with four u32, the last of which is the size of the seek table behind them.
const XMA_FIXED_BYTES: usize = 16;
const STARTPOINT_MAGIC: &[u8] = b"SYNC";

/// The fields as stored. Ranges are offsets in the directory.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// The whole record, extras included.
    pub record: Range<usize>,
    /// What follows the fixed fields: the codec's records, then the startpoints.
    pub extras: Range<usize>,
    /// Whether it is a basic entry, which inherits most fields from entry 0.
    pub is_basic: bool,
    pub samples: u32,
    pub data_bytes: u32,
    pub loop_points: LoopPoints,
    pub mode: Mode,
    pub rate: u32,
    pub volume: u16,
    pub pan: u16,
    pub priority: u16,
    pub channels: usize,
    pub distances: Option<[f32; 2]>,
}

impl Entry {
    /// Reads the whole entry at `start`, or says what is wrong with it.
    pub(super) fn parse(directory: &[u8], start: usize, version: Version) -> Result<Self, String> {
        let (rest, fixed_bytes) = (&directory[start..], version.entry_bytes());
        if rest.len() < fixed_bytes {
            return Err("it lies past the end of the directory".into());
        }
        let length = usize::from(u16_at(rest, 0));
        if !(fixed_bytes..=rest.len()).contains(&length) {
            let room = rest.len();
            return Err(format!(
                "its length is {length} bytes, where it needs {fixed_bytes} and the directory has {room} left"
            ));
        }
        Ok(Self {
            record: start..start + length,
            extras: start + fixed_bytes..start + length,
            is_basic: false,
            samples: u32_at(rest, 0x20),
            data_bytes: u32_at(rest, 0x24),
            loop_points: LoopPoints::new(u32_at(rest, 0x28).into(), u32_at(rest, 0x2C).into()),
            mode: Mode::from_bits_retain(u32_at(rest, 0x30)),
            rate: u32_at(rest, 0x34),
            volume: u16_at(rest, 0x38),
            pan: u16_at(rest, 0x3A),
            priority: u16_at(rest, 0x3C),
            channels: u16_at(rest, 0x3E).into(),
            distances: (version != Version::V3_0)
                .then(|| [0x40, 0x44].map(|at| f32::from_bits(u32_at(rest, at)))),
        })
    }

    /// Reads the basic entry at `start`. It inherits from `self` everything except its lengths,
    /// loop and startpoints.
    pub(super) fn parse_basic(&self, directory: &[u8], start: usize) -> Result<Self, String> {
        let extras = directory.get(start + BASIC_ENTRY_BYTES..).unwrap_or_default();
        let end = (start + BASIC_ENTRY_BYTES).saturating_add(self.codec_extra_bytes(extras));
        let record = directory.get(start..end).ok_or("it lies past the end of the directory")?;
        let samples = u32_at(record, 0);
        let not_inherited =
            Mode::LOOP_FORWARD | Mode::LOOP_PING_PONG | Mode::STARTPOINTS | Mode::DUPLICATE;
        Ok(Self {
            record: start..end,
            extras: start + BASIC_ENTRY_BYTES..end,
            is_basic: true,
            samples,
            data_bytes: u32_at(record, 4),
            loop_points: LoopPoints::new(0, samples.saturating_sub(1).into()),
            mode: self.mode - not_inherited,
            ..self.clone()
        })
    }

    /// The size of the codec's records at the start of `extras`. In a damaged bank it may exceed
    /// `extras.len()`.
    fn codec_extra_bytes(&self, extras: &[u8]) -> usize {
        match self.mode.codec() {
            Codec::Dsp => self.channels * dsp::RECORD_BYTES,
            Codec::Xma if !extras.starts_with(STARTPOINT_MAGIC) => {
                let fixed = extras.get(..XMA_FIXED_BYTES);
                let table_bytes = fixed.map_or(0, |fixed| u32_at(fixed, XMA_FIXED_BYTES - 4));
                XMA_FIXED_BYTES.saturating_add(table_bytes as usize)
            }
            _ => 0,
        }
    }

    /// The bytes per channel in a track of `data_bytes` whose channels are stored one after
    /// another.
    pub(crate) fn run_bytes(&self, data_bytes: u64) -> u64 {
        let channels = self.channels.max(1) as u64;
        let sample_bytes = match self.mode.codec() {
            Codec::Pcm8 => 1,
            Codec::Pcm16 => 2,
            Codec::PcmFloat => 4,
            _ => return data_bytes / channels,
        };
        // Spare bytes may follow PCM, so its length is taken from the entry.
        let stated = u64::from(self.samples) * sample_bytes;
        match data_bytes.checked_sub(stated * channels) {
            Some(..DATA_ALIGNMENT) => stated,
            _ => data_bytes / channels,
        }
    }

    pub(super) fn name(&self, directory: &[u8]) -> String {
        let record_start = if self.is_basic { 0 } else { self.record.start };
        until_nul(&directory[record_start..][NAME])
    }

    /// The startpoints in the extras, in playing order, even if the mode's startpoints bit is
    /// clear.
    pub(crate) fn startpoint_table(&self, directory: &[u8]) -> Option<Vec<StartpointInfo>> {
        let extras = &directory[self.extras.clone()];
        let table = extras.get(self.codec_extra_bytes(extras)..)?;
        let (count, points) = table.strip_prefix(STARTPOINT_MAGIC)?.split_first_chunk()?;
        let is_named = !self.mode.contains(Mode::STARTPOINTS_UNNAMED);
        let mut points: Vec<_> = points
            .chunks_exact(if is_named { 4 + STARTPOINT_NAME_BYTES } else { 4 })
            .take(u32::from_le_bytes(*count) as usize)
            .map(|point| StartpointInfo {
                sample: u32_at(point, 0).into(),
                name: until_nul(&point[4..]),
            })
            .collect();
        points.sort_by_key(|point| point.sample);
        Some(points)
    }
}
