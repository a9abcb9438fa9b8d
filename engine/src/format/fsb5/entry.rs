//! One track's record in the directory: 64 bits of fields, then any number of chunks.

use crate::base::text::until_nul;
use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb5::u32_at;
use crate::format::info::{LoopPoints, StartpointInfo};

pub(super) const FIXED_BYTES: usize = 8;

const RATES: [u32; 11] =
    [4000, 8000, 11_000, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000];
const CHANNELS: [usize; 4] = [1, 2, 6, 8];
const STARTPOINT_NAME_BYTES: usize = 256;

/// The types of chunk that matter to playing. Any other is skipped.
mod chunk {
    pub const CHANNELS: u32 = 1;
    pub const RATE: u32 = 2;
    pub const LOOP: u32 = 3;
    pub const STARTPOINTS: u32 = 4;
    pub const UNNAMED_STARTPOINTS: u32 = 5;
    pub const DSP_RECORDS: u32 = 7;
    pub const VORBIS_SETUP: u32 = 11;
    pub const VORBIS_LAYERS: u32 = 14;
}

#[derive(Default)]
pub(super) struct Entry<'a> {
    /// The size of the whole record.
    pub record_bytes: usize,
    /// From the start of the bank's data.
    pub data_offset: u64,
    pub samples: u64,
    pub channels: usize,
    /// `None` if its number stands for no rate.
    pub rate: Option<u32>,
    pub loop_points: Option<LoopPoints>,
    pub dsp_records: &'a [u8],
    /// The CRC-32 of the Vorbis setup header.
    #[cfg_attr(not(feature = "vorbis"), allow(dead_code))]
    pub setup_crc: Option<u32>,
    /// The stream has this many times the stated channels.
    pub vorbis_layers: Option<u32>,
    /// The type of a chunk that is too short for its fields.
    pub short_chunk: Option<u32>,
    startpoints: &'a [u8],
    startpoint_name_bytes: usize,
}

impl<'a> Entry<'a> {
    /// Reads the entry that `bytes` begin with. Returns `None` if it runs past their end.
    pub(super) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (fields, mut rest) = bytes.split_first_chunk::<FIXED_BYTES>()?;
        let fields = u64::from_le_bytes(*fields);
        let field = |shift: u32, width: u32| fields >> shift & ((1 << width) - 1);
        let mut entry = Self {
            rate: RATES.get(field(1, 4) as usize).copied(),
            channels: CHANNELS[field(5, 2) as usize],
            data_offset: field(7, 27) * DATA_ALIGNMENT,
            samples: field(34, 30),
            ..Self::default()
        };
        let mut has_chunk = field(0, 1) == 1;
        while has_chunk {
            let (head, body);
            (head, rest) = (u32_at(rest, 0)?, &rest[4..]);
            (body, rest) = rest.split_at_checked((head >> 1 & 0xFF_FFFF) as usize)?;
            if entry.take_chunk(head >> 25, body).is_none() {
                entry.short_chunk = Some(head >> 25);
            }
            has_chunk = head & 1 == 1;
        }
        Some(Self { record_bytes: bytes.len() - rest.len(), ..entry })
    }

    /// Returns `None` if the body is too short.
    fn take_chunk(&mut self, kind: u32, body: &'a [u8]) -> Option<()> {
        match kind {
            chunk::CHANNELS => self.channels = usize::from(*body.first()?),
            chunk::RATE => self.rate = Some(u32_at(body, 0)?),
            chunk::LOOP => {
                let (start, end) = (u32_at(body, 0)?, u32_at(body, 4)?);
                self.loop_points = Some(LoopPoints::new(start.into(), end.into()));
            }
            chunk::STARTPOINTS => {
                (self.startpoints, self.startpoint_name_bytes) = (body, STARTPOINT_NAME_BYTES);
            }
            chunk::UNNAMED_STARTPOINTS => {
                (self.startpoints, self.startpoint_name_bytes) = (body, 0)
            }
            chunk::DSP_RECORDS => self.dsp_records = body,
            // A seek table follows, which the exact index of packets makes needless.
            chunk::VORBIS_SETUP => self.setup_crc = Some(u32_at(body, 0)?),
            chunk::VORBIS_LAYERS => self.vorbis_layers = Some(u32_at(body, 0)?),
            _ => {}
        }
        Some(())
    }

    /// In playing order.
    pub(super) fn startpoints(&self) -> Vec<StartpointInfo> {
        let records = self.startpoints.chunks_exact(4 + self.startpoint_name_bytes);
        let mut points = Vec::from_iter(records.filter_map(|record| {
            Some(StartpointInfo {
                sample: u32_at(record, 0)?.into(),
                name: until_nul(&record[4..]),
            })
        }));
        points.sort_by_key(|point| point.sample);
        points
    }
}
