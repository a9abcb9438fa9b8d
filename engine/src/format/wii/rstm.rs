//! RSTM: a stream, stored as rows of one block per channel.

use crate::base::error::Result;
use crate::format::description::{Encoding, Interleave, Rows, StemSpec, Storage};
use crate::format::wii::record::{Record, WiiBlock};
use crate::format::wii::sections::{Part, Sections};
use crate::format::wii::wave::{Wave, WaveHeader};
use crate::format::wii::{gain, pan};

pub(crate) struct WiiStream {
    /// The file's name in error messages.
    pub name: String,
    pub file_bytes: u64,
    pub wave: Wave,
    pub tracks: Vec<StemSpec>,
    /// The first channel that a track refers to but the stream lacks.
    pub absent_channel: Option<usize>,
    /// Samples in each block of a channel.
    pub block_samples: u64,
}

impl WiiStream {
    pub(super) fn open(part: Part) -> Result<Self> {
        let file = Sections::open(part, "RSTM")?;
        let name = &file.part.name;
        let head = Head::read(&file)?;
        let record = head.stream_record()?;
        let header = WaveHeader::parse(record)?;
        let audio = header.audio(name, record.u32(0x0C)?.into(), record.u32(8)?.into())?;
        let codec = header.coding.channel_codec(header.channels, |it| head.adpcm_record(it))?;

        let rows = rows(record, &header)?;
        let row_bytes = |block_bytes| rows.skip_bytes + header.channels as u64 * block_bytes;
        let start = u64::from(record.u32(0x10)?);
        let end = (rows.count - 1)
            .saturating_mul(row_bytes(rows.block_bytes))
            .saturating_add(start + row_bytes(rows.last_block_bytes));
        let data = file.part.slice(name, start..end);
        if data.bytes.len() == 0 && audio.samples > 0 {
            return Err(file.part.truncated(format!("the audio of {name}"), start..end));
        }
        let storage = Storage {
            audio,
            missing_bytes: data.missing_bytes(),
            bytes: data.bytes,
            encoding: Encoding::Channels(codec, Interleave::Rows(rows)),
        };
        let listed = head.tracks(header.channels)?;
        let absent_channel = listed
            .iter()
            .flat_map(|track| &track.channels)
            .copied()
            .find(|&it| it >= header.channels);
        // Drops channels that the stream lacks, and ends the list at the first track that has none
        // left.
        let tracks = listed.into_iter().map_while(|mut track| {
            track.channels.retain(|&channel| channel < header.channels);
            (!track.channels.is_empty()).then_some(track)
        });
        Ok(Self {
            name: name.clone(),
            file_bytes: file.part.bytes.len(),
            wave: Wave { storage, loops: header.loops },
            tracks: tracks.collect(),
            absent_channel,
            block_samples: header.coding.samples_in(rows.block_bytes),
        })
    }

    /// The tracks that a sound's `mask` picks; the first, if it picks none.
    pub(super) fn picked_tracks(&self, mask: u16) -> Vec<StemSpec> {
        let is_picked = |index: &usize| mask >> index & 1 != 0;
        let picked = (0..self.tracks.len().min(16)).filter(is_picked);
        match picked.map(|index| self.tracks[index].clone()).collect::<Vec<_>>() {
            none if none.is_empty() => self.tracks.iter().take(1).cloned().collect(),
            picked => picked,
        }
    }
}

/// The HEAD block, whose layout depends on the file's version.
enum Head {
    /// Version 0.1: records at fixed offsets, and no track list.
    Fixed(WiiBlock),
    /// Version 1.0: references lead to the records.
    Linked(WiiBlock),
}

impl Head {
    const FIXED_STREAM_RECORD_BYTES: usize = 0x30;
    const FIXED_ADPCM_RECORD_BYTES: usize = 0x30;

    fn read(file: &Sections) -> Result<Self> {
        // Tools leave wrong versions in files of the later layout, so the tag decides.
        if !file.starts_with_block("HEAD") {
            return file.block(0, "HEAD").map(Self::Linked);
        }
        let adpcm_bytes = usize::from(u8::MAX) * Self::FIXED_ADPCM_RECORD_BYTES;
        file.first_block("HEAD", Self::FIXED_STREAM_RECORD_BYTES + adpcm_bytes).map(Self::Fixed)
    }

    fn stream_record(&self) -> Result<Record<'_>> {
        match self {
            Self::Fixed(head) => Ok(head.at(0)),
            Self::Linked(head) => head.at(0).follow(0, "the stream's record"),
        }
    }

    fn adpcm_record(&self, channel: usize) -> Result<Record<'_>> {
        match self {
            Self::Fixed(head) => {
                Ok(head
                    .at(Self::FIXED_STREAM_RECORD_BYTES + channel * Self::FIXED_ADPCM_RECORD_BYTES))
            }
            Self::Linked(head) => {
                let list = head.at(0).follow(0x10, "the channel list")?;
                let channels = list.at(4).reference_array(list.u8(0)?.into(), "channel")?;
                channels.follow(channel)?.follow(0, "a channel's ADPCM coefficients")
            }
        }
    }

    /// With no list, each pair of channels is a track.
    fn tracks(&self, channels: usize) -> Result<Vec<StemSpec>> {
        let track = |pair: &[usize]| StemSpec { channels: pair.into(), volume: 1.0, pan: 0.0 };
        match self {
            Self::Fixed(_) => Ok(Vec::from_iter(0..channels).chunks(2).map(track).collect()),
            Self::Linked(head) => tracks(head.at(0).follow(8, "the track list")?),
        }
    }
}

fn rows(record: Record<'_>, header: &WaveHeader) -> Result<Rows> {
    let block_bytes = u64::from(record.u32(0x18)?);
    let block_samples = header.coding.samples_in(block_bytes);
    if block_samples == 0 || header.coding.bytes_for(block_samples) != block_bytes {
        let problem = format!("blocks of {block_bytes} bytes do not hold whole frames of samples");
        return Err(record.corrupt(problem));
    }
    Ok(Rows {
        count: record.u32(0x14)?.max(1).into(),
        skip_bytes: record.u16(6)?.into(),
        block_bytes,
        last_block_bytes: record.u32(0x28)?.into(),
    })
}

fn tracks(list: Record<'_>) -> Result<Vec<StemSpec>> {
    let [count, form] = list.bytes(0)?;
    let table = list.at(4).reference_array(count.into(), "track")?;
    let mut tracks = Vec::new();
    for index in 0..table.len() {
        let track = table.follow(index)?;
        let ([volume, position], rest) =
            if form == 0 { ([127, 64], track) } else { (track.bytes(0)?, track.at(8)) };
        let listed = rest.at(1).array(rest.u8(0)?.min(2).into(), 1, "channel")?;
        let channels = listed.iter().map(|c| Ok(c.u8(0)?.into())).collect::<Result<Vec<_>>>()?;
        tracks.push(StemSpec { channels, volume: gain(volume), pan: pan(position) });
    }
    Ok(tracks)
}
