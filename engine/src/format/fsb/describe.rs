//! From a directory entry to the format-neutral description of its track.

use super::{BankFlags, Entry, FsbBank, Mode};
use crate::codec::dsp::DspChannel;
use crate::codec::mpeg::Layer;
use crate::codec::pcm::PcmFormat;
use crate::codec::vag;
use crate::format::{
    Audio, ChannelCodec, Codec, Content, Description, Encoding, Interleave, Storage, TrackInfo,
    TrackKind, Voicing, limits, mpeg_lead,
};
use crate::{Error, Result};

impl FsbBank {
    pub(crate) fn info(&self, index: usize) -> TrackInfo {
        let blank = TrackInfo::new(index, self.name(index), TrackKind::Subsound);
        let Some(entry) = self.entries.get(index) else {
            return TrackInfo { problem: self.broken_entry.clone(), ..blank };
        };
        let has_startpoints = entry.mode.contains(Mode::STARTPOINTS);
        let startpoints = has_startpoints.then(|| entry.startpoint_table(&self.directory));
        let [min_distance, max_distance] =
            entry.distances.unwrap_or([blank.min_distance, blank.max_distance]);
        let audio = self.audio(index);
        TrackInfo {
            audio: Some(audio),
            loop_mode: entry.mode.loop_mode(),
            startpoints: startpoints.flatten().unwrap_or_default(),
            layout: entry.mode.layout(entry.channels),
            volume: f32::from(entry.volume.min(255)) / 255.0,
            pan: match entry.pan.min(255) {
                128 => 0.0,
                pan => 2.0 * f32::from(pan) / 255.0 - 1.0,
            },
            priority: entry.priority.min(256),
            min_distance,
            max_distance,
            problem: self.storage(index, audio).err(),
            ..blank
        }
    }

    pub(crate) fn describe(&self, index: usize) -> Result<Description> {
        let info = self.info(index);
        match (&info.problem, info.audio) {
            (None, Some(audio)) => Ok(Description {
                content: Content::Samples(self.storage(index, audio)?),
                info,
                voicing: Voicing {
                    is_little_big_planet_stems: audio.channels == 6
                        && self.entries[index].mode - Mode::STARTPOINTS
                            == Mode::LITTLE_BIG_PLANET_STEMS,
                    ..Voicing::default()
                },
                warnings: self.directory_warning().into_iter().collect(),
            }),
            (problem, _) => Err(problem.clone().unwrap_or(Error::invalid("no such track"))),
        }
    }

    /// Whether its tracks are one LittleBigPlanet song: all in that game's modes, with startpoints
    /// on the first alone.
    pub(crate) fn is_layered_song(&self) -> bool {
        let has_startpoints = |entry: &Entry| {
            entry.mode.contains(Mode::STARTPOINTS)
                && entry.startpoint_table(&self.directory).is_some_and(|table| !table.is_empty())
        };
        let fits = |(index, entry): (usize, &Entry)| {
            entry.mode.is_little_big_planet() && has_startpoints(entry) == (index == 0)
        };
        self.header.tracks > 1
            && self.broken_entry.is_none()
            && self.entries.iter().enumerate().all(fits)
    }

    fn audio(&self, index: usize) -> Audio {
        let entry = &self.entries[index];
        let stated = entry.mode.codec();
        let data = self.source.window(self.data_ranges[index].clone());
        let codec = match stated.is_mpeg().then(|| mpeg_lead::first_layer(&data)).flatten() {
            Some(Layer::Two) => Codec::Mp2,
            Some(Layer::Three) => Codec::Mp3,
            None => stated,
        };
        Audio {
            codec,
            channels: entry.channels,
            rate: entry.rate,
            samples: entry.samples.into(),
            loop_points: entry.loop_points,
        }
    }

    fn storage(&self, index: usize, audio: Audio) -> Result<Storage> {
        let track = format!("track {index}");
        limits::require_playable(&track, &audio)?;
        let range = self.data_ranges[index].clone();
        let stated_bytes = range.end - range.start;
        let encoding = self.encoding(&track, &self.entries[index], stated_bytes)?;
        let bytes = self.source.window(range.clone());
        if bytes.len() == 0 && stated_bytes > 0 {
            let (start, end, available) = (range.start, range.end, self.source.len());
            return Err(Error::Truncated { what: track, start, end, available });
        }
        Ok(Storage { audio, missing_bytes: stated_bytes - bytes.len(), bytes, encoding })
    }

    fn encoding(&self, track: &str, entry: &Entry, data_bytes: u64) -> Result<Encoding> {
        let flags = self.header.flags;
        let unsupported = |what| {
            Error::unsupported(format!("{track} is {what}, which fsbplay has no decoder for"))
        };
        if flags.contains(BankFlags::SOURCE_FORMAT) {
            return Err(unsupported("kept in its source format (bank flag 0x01)"));
        }
        let is_big_endian = flags.contains(BankFlags::BIG_ENDIAN_PCM);
        let pcm = |format: PcmFormat| (ChannelCodec::Pcm(format), format.sample_bytes());
        let is_true_stereo = entry.channels == 2 && entry.mode.contains(Mode::IMA_TRUE_STEREO);
        let (codec, turn_bytes) = match entry.mode.codec() {
            Codec::Mp3 | Codec::Mp2 => return Ok(Encoding::Mpeg(flags.padding())),
            Codec::Xma => return Err(unsupported("XMA")),
            Codec::Celt => return Err(unsupported("CELT")),
            Codec::Pcm8 => pcm(PcmFormat::U8),
            Codec::Pcm16 => pcm(if is_big_endian { PcmFormat::S16Be } else { PcmFormat::S16Le }),
            Codec::PcmFloat => pcm(if is_big_endian { PcmFormat::F32Be } else { PcmFormat::F32Le }),
            Codec::Ima => (ChannelCodec::Ima, if is_true_stereo { 4 } else { 2 }),
            Codec::Vag => (ChannelCodec::Vag, vag::FRAME_BYTES),
            Codec::Dsp => {
                let records = self.directory[entry.extras.clone()].as_chunks().0;
                let records = records.get(..entry.channels).ok_or_else(|| {
                    Error::corrupt(track, "its entry lacks the DSP-ADPCM coefficients")
                })?;
                (ChannelCodec::Dsp(records.iter().map(DspChannel::parse).collect()), 2)
            }
        };
        let interleave = if entry.channels == 1 || flags.contains(BankFlags::NOT_INTERLEAVED) {
            let channels = entry.channels as u64;
            let run = data_bytes / channels;
            Interleave::Runs((0..channels).map(|n| n * run..(n + 1) * run).collect())
        } else {
            Interleave::Every(turn_bytes)
        };
        Ok(Encoding::Channels(codec, interleave))
    }
}
