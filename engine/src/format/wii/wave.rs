//! Waves: the record that describes one, and the four ways in which a file lists them.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::codec::dsp;
use crate::codec::dsp::DspChannel;
use crate::codec::pcm::PcmFormat;
use crate::format::description::{ChannelCodec, Encoding, Interleave, Storage};
use crate::format::info::{Audio, Codec, LoopPoints, require_playable};
use crate::format::wii::record::{BLOCK_HEADER_BYTES, Record, WiiBlock};
use crate::format::wii::sections::{Part, Sections};

const RWAR_ITEM_BYTES: usize = 12;

/// A wave or a stream whose samples have been found, but not read.
#[derive(Clone)]
pub(crate) struct Wave {
    pub storage: Storage,
    pub loops: bool,
}

/// The three encodings of the Wii.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WiiCodec {
    Pcm8,
    Pcm16,
    Dsp,
}

impl WiiCodec {
    pub(super) fn samples_in(self, bytes: u64) -> u64 {
        match self {
            Self::Pcm8 => bytes,
            Self::Pcm16 => bytes / 2,
            Self::Dsp => dsp::samples_in(bytes),
        }
    }

    /// The bytes of the whole frames that hold `samples`.
    pub(super) fn bytes_for(self, samples: u64) -> u64 {
        match self {
            Self::Pcm8 => samples,
            Self::Pcm16 => samples * 2,
            Self::Dsp => samples.div_ceil(dsp::FRAME_SAMPLES as u64) * dsp::FRAME_BYTES as u64,
        }
    }

    /// Converts an address to a sample. ADPCM addresses count nibbles, including the two of each
    /// frame's header. Fan-made encoders point into the header, which gives a sample of the
    /// previous frame, or a negative one.
    fn sample_at(self, address: u32) -> i64 {
        let address = i64::from(address);
        if self == Self::Dsp { 14 * (address / 16) + address % 16 - 2 } else { address }
    }

    /// `adpcm_record` finds a channel's coefficients, and is asked only if there are any.
    pub(super) fn channel_codec<'a>(
        self,
        channels: usize,
        adpcm_record: impl Fn(usize) -> Result<Record<'a>>,
    ) -> Result<ChannelCodec> {
        let parse = |channel| Ok(DspChannel::parse(&adpcm_record(channel)?.bytes(0)?));
        Ok(match self {
            Self::Pcm8 => ChannelCodec::Pcm(PcmFormat::S8),
            Self::Pcm16 => ChannelCodec::Pcm(PcmFormat::S16Be),
            Self::Dsp => ChannelCodec::Dsp((0..channels).map(parse).collect::<Result<_>>()?),
        })
    }
}

/// The six bytes that the records of waves and of streams both begin with.
pub(super) struct WaveHeader {
    pub coding: WiiCodec,
    pub loops: bool,
    pub channels: usize,
    rate: u32,
}

impl WaveHeader {
    pub(super) fn parse(record: Record<'_>) -> Result<Self> {
        let [coding, loops, channels] = record.bytes(0)?;
        let coding = match coding {
            0 => WiiCodec::Pcm8,
            1 => WiiCodec::Pcm16,
            2 => WiiCodec::Dsp,
            other => return Err(record.corrupt(format!("encoding {other} is none of the Wii's"))),
        };
        Ok(Self { coding, loops: loops != 0, channels: channels.into(), rate: record.u24(3)? })
    }

    /// A Wii loop always runs to the last sample.
    pub(super) fn audio(&self, name: &str, samples: u64, loop_start: u64) -> Result<Audio> {
        let codec = match self.coding {
            WiiCodec::Pcm8 => Codec::Pcm8,
            WiiCodec::Pcm16 => Codec::Pcm16,
            WiiCodec::Dsp => Codec::Dsp,
        };
        let loop_points = LoopPoints::new(loop_start, samples.saturating_sub(1));
        let audio = Audio { codec, channels: self.channels, rate: self.rate, samples, loop_points };
        require_playable(name, &audio).map(|()| audio)
    }
}

impl Wave {
    /// The console ignores any further channels of a wave, though not of a stream.
    pub(super) const PLAYED_CHANNELS: usize = 2;

    /// The number of samples that the data really holds, up to the stated length.
    pub(crate) fn samples_present(&self) -> u64 {
        let audio = self.storage.audio;
        let coding = match audio.codec {
            Codec::Pcm8 => WiiCodec::Pcm8,
            Codec::Pcm16 => WiiCodec::Pcm16,
            _ => WiiCodec::Dsp,
        };
        coding.samples_in(self.coded_bytes() / audio.channels as u64).min(audio.samples)
    }

    /// The size of the samples that are there.
    pub(crate) fn coded_bytes(&self) -> u64 {
        match &self.storage.encoding {
            Encoding::Channels(_, Interleave::Runs(runs)) => {
                runs.iter().map(|run| run.end - run.start).sum()
            }
            _ => self.storage.bytes.len(),
        }
    }

    pub(super) fn from_rwav(part: Part) -> Result<Self> {
        let file = Sections::open(part, "RWAV")?;
        // The record has a location for the data too, but most fan tools write a wrong one.
        let data = file.part.slice(&file.part.name, file.body_start(1, "DATA")?..u64::MAX);
        Self::parse(file.block(0, "INFO")?.at(0), &data)
    }

    fn parse(record: Record<'_>, data: &Part) -> Result<Self> {
        let header = WaveHeader::parse(record)?;
        if record.u8(6)? != 0 {
            return Err(record.corrupt("a wave's data is at a memory address instead of an offset"));
        }
        let loop_start = header.coding.sample_at(record.u32(8)?).max(0).cast_unsigned();
        let samples = (header.coding.sample_at(record.u32(0x0C)?) + 1).max(0).cast_unsigned();
        let audio = header.audio(&data.name, samples, loop_start)?;

        let channels = record.at(record.usize(0x10)?).array(header.channels, 4, "channel")?;
        let channel = |index| channels.get(index)?.usize(0).map(|offset| record.at(offset));
        let starts = (0..header.channels).map(|index| Ok(u64::from(channel(index)?.u32(0)?)));
        let starts: Vec<u64> = starts.collect::<Result<_>>()?;
        let adpcm_record = |index| Ok(record.at(channel(index)?.usize(4)?));
        let codec = header.coding.channel_codec(header.channels, adpcm_record)?;

        // The channel that comes last decides how much of the wave is there.
        let first = starts.iter().copied().min().unwrap_or(0);
        let last = starts.iter().copied().max().unwrap_or(0);
        let wanted = last..last + header.coding.bytes_for(samples);
        let last_run = data.slice("", wanted.clone());
        let run_bytes = last_run.bytes.len();
        if run_bytes == 0 && samples > 0 {
            return Err(match last_run.stated_len {
                0 => Error::corrupt(&data.name, "its samples start past the end of its data"),
                _ => data.truncated(&data.name, wanted),
            });
        }
        let runs = starts.iter().map(|start| start - first..start - first + run_bytes).collect();
        let storage = Storage {
            audio,
            bytes: data.bytes.window(first..last + run_bytes),
            missing_bytes: last_run.missing_bytes(),
            encoding: Encoding::Channels(codec, Interleave::Runs(runs)),
        };
        Ok(Self { storage, loops: header.loops })
    }
}

/// How an older file's WAVE block leads to its wave records.
#[derive(Clone, Copy)]
pub(super) enum WaveTable {
    /// RWSD 1.0: offsets with no count.
    BareOffsets,
    /// RWSD 1.1 and 1.2.
    Offsets,
    /// RBNK.
    References,
}

/// The waves of one file, by index.
pub(super) enum WaveSet {
    Inline { records: WiiBlock, table: WaveTable, data: Part },
    Archive { table: WiiBlock, data: Part },
}

impl WaveSet {
    /// The waves of an RWSD or RBNK `file`. With no WAVE block, its wave data is an RWAR.
    pub(super) fn open(file: &Sections, table: WaveTable, data: Part) -> Result<Self> {
        match file.optional_block(1, "WAVE")? {
            Some(records) => Ok(Self::Inline { records, table, data }),
            None => Self::from_rwar(data),
        }
    }

    pub(super) fn from_rwar(part: Part) -> Result<Self> {
        let file = Sections::open(part, "RWAR")?;
        let table = file.block(0, "TABL")?;
        limits::require(
            "the number of waves",
            table.at(0).table(RWAR_ITEM_BYTES, "wave")?.len() as u64,
            limits::TRACKS,
        )?;
        // Unlike all others, these references count from the block's start.
        let start = file.body_start(1, "DATA")? - BLOCK_HEADER_BYTES as u64;
        Ok(Self::Archive { table, data: file.part.slice(&file.part.name, start..u64::MAX) })
    }

    /// The number of waves in an RWAR.
    pub(super) fn archived(&self) -> usize {
        match self {
            Self::Inline { .. } => 0,
            Self::Archive { table, .. } => table.at(0).usize(0).unwrap_or(0),
        }
    }

    pub(super) fn get(&self, index: usize) -> Result<Wave> {
        let (Self::Inline { data, .. } | Self::Archive { data, .. }) = self;
        let name = format!("wave {index} of {}", data.name);
        match self {
            Self::Inline { records, table, .. } => {
                let record = inline_record(records, *table, index)?;
                Wave::parse(record, &data.slice(name, record.u32(0x14)?.into()..u64::MAX))
            }
            Self::Archive { table, .. } => {
                let item = table.at(0).table(RWAR_ITEM_BYTES, "wave")?.get(index)?;
                let lacks = || table.corrupt(format!("it lacks wave {index}"));
                let start = item.reference(0)?.ok_or_else(lacks)? as u64;
                Wave::from_rwav(data.slice(name, start..start + u64::from(item.u32(8)?)))
            }
        }
    }
}

fn inline_record(records: &WiiBlock, table: WaveTable, index: usize) -> Result<Record<'_>> {
    let list = records.at(0);
    let from_block_start = match table {
        WaveTable::References => return list.references("wave")?.follow(index),
        WaveTable::Offsets => list.table(4, "wave")?.get(index)?.usize(0)?,
        WaveTable::BareOffsets => {
            // With no count, the list can reach no further than the first record.
            let count = list.usize(0)?.saturating_sub(BLOCK_HEADER_BYTES) / 4;
            list.array(count, 4, "wave")?.get(index)?.usize(0)?
        }
    };
    Ok(records.at(from_block_start.wrapping_sub(BLOCK_HEADER_BYTES)))
}
