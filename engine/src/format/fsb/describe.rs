//! From a directory entry to the format-neutral description of its track.

use std::io;

use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::codec::dsp::DspChannel;
use crate::codec::mpeg::header::Layer;
use crate::codec::pcm::PcmFormat;
use crate::codec::vag;
use crate::format::description::{
    ChannelCodec, Content, Description, Encoding, FmodSupport, Interleave, Storage, Voicing,
};
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::blank;
use crate::format::fsb::entry::Entry;
use crate::format::fsb::flags::{BankFlags, Mode};
use crate::format::fsb::game::game_choices;
use crate::format::fsb::header::Version;
use crate::format::info::{Audio, Codec, StartpointInfo, TrackInfo, TrackKind, require_playable};
use crate::format::mpeg_lead;
use crate::format::mpeg_lead::Found;

impl FsbBank {
    pub(crate) fn info(&self, index: usize) -> TrackInfo {
        let defaults = TrackInfo::new(index, self.name(index), TrackKind::Subsound);
        let Some(entry) = self.entries.get(index - self.first_track) else {
            return TrackInfo { problem: self.broken_entry.clone(), ..defaults };
        };
        let has_startpoints = entry.mode.contains(Mode::STARTPOINTS);
        let startpoints = has_startpoints.then(|| entry.startpoint_table(&self.directory));
        let [min_distance, max_distance] =
            entry.distances.unwrap_or([defaults.min_distance, defaults.max_distance]);
        let found = self.search_frames(index).ok().flatten();
        let audio = audio(entry, found);
        let problem = match (self.storage(index, audio), found) {
            (Err(problem), _) => Some(problem),
            (Ok(Storage { missing_bytes: 0, .. }), Some(Found::NoFrames)) if audio.samples > 0 => {
                Some(Error::corrupt(format!("track {index}"), mpeg_lead::NO_FRAMES))
            }
            _ => None,
        };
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
            problem,
            ..defaults
        }
    }

    pub(crate) fn describe(&self, index: usize) -> Result<Description> {
        let info = self.info(index);
        let audio = match (&info.problem, info.audio) {
            (Some(problem), _) => return Err(problem.clone()),
            (None, audio) => {
                audio.ok_or_else(|| Error::corrupt("the directory", "it lacks an entry"))?
            }
        };
        let mut storage = self.storage(index, audio)?;
        let mut warnings = Vec::from_iter(self.directory_warning());
        if self.search_frames(index)? == Some(Found::Zeros) {
            storage = blank::storage(audio, storage.bytes.len());
            warnings.push(Warning::BlankTrack);
        }
        let game = Some(game_choices(&info, self.entry(index).mode));
        let voicing = Voicing { game, ..Voicing::default() };
        Ok(Description {
            info,
            content: Content::Samples(storage),
            voicing,
            warnings,
            fmod: self.fmod_support(index),
        })
    }

    fn fmod_support(&self, index: usize) -> FmodSupport {
        FmodSupport::None(if self.header.version != Version::V4 {
            "FMOD 4.44 does not open FSB3 banks"
        } else if self.header.version_field != Version::V4.field() {
            "FMOD 4.44 does not open a bank with a wrong version"
        } else if self.header.flags.contains(BankFlags::NOT_INTERLEAVED) {
            "FMOD 4.44 does not open a bank whose channels are not interleaved"
        } else {
            let following = self.source.window(self.data_range(index).end..self.data_end());
            return FmodSupport::Streams { following };
        })
    }

    /// The first track's startpoints, if it has any and every track is in one of LittleBigPlanet's
    /// modes. The table is read even if the startpoints mode bit is clear.
    pub(crate) fn little_big_planet_startpoints(&self) -> Option<Vec<StartpointInfo>> {
        let table = self.entries.first()?.startpoint_table(&self.directory)?;
        let is_in_modes = self.entries.iter().all(|entry| entry.mode.is_little_big_planet());
        (is_in_modes && !table.is_empty()).then_some(table)
    }

    /// Whether its tracks are meant as the layers of one LittleBigPlanet song.
    pub(crate) fn is_meant_as_layers(&self) -> bool {
        self.header.tracks > 1
            && self.broken_entry.is_none()
            && self.little_big_planet_startpoints().is_some()
    }

    /// Whether the tracks are meant as layers and are also built correctly: FMOD finds startpoints
    /// on the first track and on no other.
    pub(crate) fn is_layered_song(&self) -> bool {
        let has_startpoints = |entry: &Entry| {
            entry.mode.contains(Mode::STARTPOINTS)
                && entry.startpoint_table(&self.directory).is_some_and(|table| !table.is_empty())
        };
        let fits = |(index, entry)| has_startpoints(entry) == (index == 0);
        self.is_meant_as_layers() && self.entries.iter().enumerate().all(fits)
    }

    /// What an MPEG track's data holds. `None` for any other codec.
    fn search_frames(&self, index: usize) -> io::Result<Option<Found>> {
        if !self.entry(index).mode.codec().is_mpeg() {
            return Ok(None);
        }
        let (range, data) = (self.data_range(index), self.data(index));
        if let Some(layer) = mpeg_lead::layer_at_start(&data) {
            return Ok(Some(Found::Frames(layer)));
        }
        if let Some(&known) = self.searches.lock().get(&range) {
            return Ok(Some(known));
        }
        // Blank tracks occur in FSB3 alone. In an FSB4, zeros are damage.
        let may_be_blank = self.header.version != Version::V4 && !self.is_cut(index);
        let found = match mpeg_lead::search(data)? {
            Found::Zeros if !may_be_blank => Found::NoFrames,
            found => found,
        };
        self.searches.lock().insert(range, found);
        Ok(Some(found))
    }

    fn storage(&self, index: usize, audio: Audio) -> Result<Storage> {
        let track = format!("track {index}");
        require_playable(&track, &audio)?;
        let range = self.data_range(index);
        let stated_bytes = range.end - range.start;
        let encoding = self.encoding(&track, self.entry(index), stated_bytes)?;
        let bytes = self.source.window(range.clone());
        if bytes.len() == 0 && stated_bytes > 0 {
            let [start, end, available] =
                [range.start, range.end, self.source.len()].map(|offset| self.start + offset);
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
            other => return Err(unsupported(other.name())),
        };
        let interleave = if entry.channels == 1 || flags.contains(BankFlags::NOT_INTERLEAVED) {
            let channels = entry.channels as u64;
            let run = entry.run_bytes(data_bytes);
            Interleave::Runs((0..channels).map(|n| n * run..(n + 1) * run).collect())
        } else {
            Interleave::Every(turn_bytes)
        };
        Ok(Encoding::Channels(codec, interleave))
    }
}

/// The entry's audio format. The MPEG layer found in the frames overrides the mode bits.
fn audio(entry: &Entry, found: Option<Found>) -> Audio {
    let codec = match found {
        Some(Found::Frames(Layer::Two)) => Codec::Mp2,
        Some(Found::Frames(Layer::Three)) => Codec::Mp3,
        _ => entry.mode.codec(),
    };
    let Entry { channels, rate, samples, loop_points, .. } = *entry;
    Audio { codec, channels, rate, samples: samples.into(), loop_points }
}
