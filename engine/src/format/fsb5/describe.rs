//! From a directory entry to the format-neutral description of its track.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::codec::dsp::DspChannel;
use crate::codec::mpeg::header::Layer;
use crate::codec::mpeg::padding::StatedPadding;
use crate::codec::pcm::PcmFormat;
use crate::codec::{fadpcm, vag};
use crate::format::description::{
    ChannelCodec, Content, Description, Encoding, FmodSupport, Interleave, Storage, Voicing,
};
use crate::format::fsb5::bank::Fsb5Bank;
use crate::format::fsb5::entry::Entry;
#[cfg(feature = "vorbis")]
use crate::format::fsb5::vorbis;
use crate::format::info::{Audio, Codec, LoopPoints, TrackInfo, TrackKind, require_playable};
use crate::format::mpeg_lead::{self, Found};

impl Fsb5Bank {
    pub(crate) fn info(&self, index: usize) -> TrackInfo {
        let name = self.name(index).unwrap_or_default();
        let defaults = TrackInfo::new(index, name, TrackKind::Subsound);
        let Some((entry, data)) = self.entry(index) else {
            return TrackInfo { problem: self.broken_entry(), ..defaults };
        };
        let mut audio = self.header.codec().map(|codec| audio(codec, &entry));
        let problem = self.examine(&format!("track {index}"), &entry, data, &mut audio).err();
        TrackInfo { audio, startpoints: entry.startpoints(), problem, ..defaults }
    }

    pub(crate) fn describe(&self, index: usize) -> Result<Description> {
        let (info, track) = (self.info(index), format!("track {index}"));
        let (None, Some(audio), Some((entry, data))) =
            (&info.problem, info.audio, self.entry(index))
        else {
            return Err(info.problem.unwrap_or_else(|| Error::corrupt(track, "it has no entry")));
        };
        let (bytes, data_bytes) = (self.source.window(data.clone()), data.end - data.start);
        let encoding = match audio.codec {
            #[cfg(feature = "vorbis")]
            Codec::Vorbis => Encoding::Packets(vorbis::packets(&track, &entry, audio.channels)?),
            _ => self.encoding(&track, &entry, audio.codec, data_bytes)?,
        };
        let storage = Storage { audio, missing_bytes: data_bytes - bytes.len(), bytes, encoding };
        let unnamed = self.name(index).err().map(|cause| Warning::UnreadableName { cause });
        Ok(Description {
            info,
            content: Content::Samples(storage),
            voicing: Voicing::default(),
            warnings: Vec::from_iter(unnamed),
            fmod: FmodSupport::None("FMOD's streaming is modelled for FSB4, and not for FSB5"),
        })
    }

    /// Finds what is plainly wrong with a track, and corrects `audio` to its frames' MPEG layer.
    fn examine(
        &self,
        track: &str,
        entry: &Entry,
        data: Range<u64>,
        audio: &mut Option<Audio>,
    ) -> Result<()> {
        let Some(audio) = audio else {
            let number = self.header.codec_number;
            return Err(no_decoder(track, &format!("in FSB5 codec {number}")));
        };
        if let Some(kind) = entry.short_chunk {
            return Err(Error::corrupt(track, format!("its chunk of type {kind} is too short")));
        }
        if entry.rate.is_none() {
            return Err(Error::corrupt(track, "its entry states no known sample rate"));
        }
        require_playable(track, audio)?;
        let (bytes, data_bytes) = (self.source.window(data.clone()), data.end - data.start);
        match audio.codec {
            #[cfg(feature = "vorbis")]
            Codec::Vorbis => _ = vorbis::known_setup(track, entry)?,
            codec => _ = self.encoding(track, entry, codec, data_bytes)?,
        }
        if data_bytes == 0 && audio.samples > 0 {
            return Err(Error::corrupt(track, "its entry leaves it none of the bank's data"));
        }
        if data_bytes > 0 && bytes.len() == 0 {
            let (start, end) = (self.start + data.start, self.start + data.end);
            return Err(Error::Truncated { what: track.into(), start, end, available: self.end() });
        }
        if audio.codec.is_mpeg() && audio.samples > 0 {
            let is_whole = bytes.len() == data_bytes;
            let at_start = mpeg_lead::layer_at_start(&bytes).map(Found::Frames);
            match at_start.map_or_else(|| mpeg_lead::search(bytes), Ok)? {
                Found::Frames(Layer::Two) => audio.codec = Codec::Mp2,
                Found::Zeros | Found::NoFrames if is_whole => {
                    return Err(Error::corrupt(track, mpeg_lead::NO_FRAMES));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// For every codec that needs nothing but the entry.
    fn encoding(&self, track: &str, entry: &Entry, codec: Codec, bytes: u64) -> Result<Encoding> {
        let is_big_endian = self.header.is_big_endian;
        let pcm = |format: PcmFormat| (ChannelCodec::Pcm(format), format.sample_bytes());
        let (channel_codec, turn_bytes) = match codec {
            Codec::Mp3 | Codec::Mp2 => return Ok(Encoding::Mpeg(StatedPadding::Fsb5)),
            Codec::Pcm8 => pcm(PcmFormat::U8),
            Codec::Pcm16 => pcm(if is_big_endian { PcmFormat::S16Be } else { PcmFormat::S16Le }),
            Codec::Pcm24 => pcm(PcmFormat::S24Le),
            Codec::Pcm32 => pcm(PcmFormat::S32Le),
            Codec::PcmFloat => pcm(if is_big_endian { PcmFormat::F32Be } else { PcmFormat::F32Le }),
            Codec::Ima => (ChannelCodec::Ima, if entry.channels == 2 { 4 } else { 2 }),
            Codec::Vag => (ChannelCodec::Vag, vag::FRAME_BYTES),
            Codec::Fadpcm => (ChannelCodec::Fadpcm, fadpcm::FRAME_BYTES),
            Codec::Dsp => {
                let records = entry.dsp_records.as_chunks().0.get(..entry.channels);
                let records = records.ok_or_else(|| {
                    Error::corrupt(track, "its entry lacks the DSP-ADPCM coefficients")
                })?;
                (ChannelCodec::Dsp(records.iter().map(DspChannel::parse).collect()), 2)
            }
            Codec::Vorbis => {
                return Err(Error::unsupported(format!(
                    "{track} is Vorbis, and this build of fsbplay lacks the `vorbis` feature"
                )));
            }
            Codec::Xwma => return Err(no_decoder(track, "xWMA")),
            Codec::Opus => return Err(no_decoder(track, "Opus")),
            other => return Err(no_decoder(track, &other.name().to_uppercase())),
        };
        let has_runs = !self.header.is_interleaved && matches!(codec, Codec::Dsp | Codec::Vag);
        let interleave = if entry.channels == 1 || has_runs {
            let (channels, run) = (entry.channels as u64, bytes / entry.channels as u64);
            Interleave::Runs((0..channels).map(|n| n * run..(n + 1) * run).collect())
        } else {
            Interleave::Every(turn_bytes)
        };
        Ok(Encoding::Channels(channel_codec, interleave))
    }
}

fn no_decoder(track: &str, what: &str) -> Error {
    Error::unsupported(format!("{track} is {what}, which fsbplay has no decoder for"))
}

fn audio(codec: Codec, entry: &Entry) -> Audio {
    let layers = entry.vorbis_layers.filter(|_| codec == Codec::Vorbis).unwrap_or(1).max(1);
    let whole = LoopPoints::new(0, entry.samples.saturating_sub(1));
    Audio {
        codec,
        channels: entry.channels.saturating_mul(layers as usize),
        rate: entry.rate.unwrap_or(0),
        samples: entry.samples,
        loop_points: entry.loop_points.unwrap_or(whole),
    }
}
