//! One track of a bank, opened for playing.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits;
use crate::base::warning::Warning;
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::format::description::{Content, Description, FmodSupport, Voicing};
use crate::format::game::GameChoices;
use crate::format::info::TrackInfo;
use crate::sequence::RATE_HZ;
use crate::sequence::song::Song;
use crate::stream::codecs::{OpenedData, open_track};
use crate::stream::decoded::DecodedTrack;
use crate::stream::mpeg::fmod::source::FmodSource;
use crate::stream::track::TrackData;

/// About 50 minutes of stereo.
const DECODED_MIB: RangeInclusive<u64> = 0..=1024;

/// Where a track's data is kept while it plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Residence {
    /// In its file.
    Streamed,
    /// In memory, still coded.
    Loaded,
    /// In memory, as PCM.
    Decoded,
}

/// Shared by every [`Sound`](crate::Sound) that has this track.
pub(crate) struct OpenTrack {
    pub bank_id: u64,
    pub info: TrackInfo,
    pub voicing: Voicing,
    pub game: GameChoices,
    pub rate: u32,
    pub data: Arc<dyn TrackData>,
    /// The track's data as FMOD streams it. `None` where that is the same as `data`.
    pub fmod: Option<Arc<FmodSource>>,
    /// Why FMOD would not open the track's bank. `None` if it would.
    pub fmod_refusal: Option<&'static str>,
    /// The faults that the container found.
    warnings: Vec<Warning>,
    /// How many bytes of the track's data a cut-off file lacks.
    missing_bytes: u64,
}

impl OpenTrack {
    pub(super) fn open(
        description: Description,
        bank_id: u64,
        residence: Residence,
        decoder: MpegDecoder,
    ) -> Result<Self> {
        let in_memory = residence != Residence::Streamed;
        let Description { info, content, voicing, warnings, fmod } = description;
        let fmod_refusal = if let FmodSupport::None(reason) = fmod { Some(reason) } else { None };
        let (OpenedData { exact: data, fmod }, rate, missing_bytes) = match content {
            Content::Samples(storage) => {
                let data = open_track(&storage, info.index, in_memory, &fmod, decoder)?;
                (data, storage.audio.rate, storage.missing_bytes)
            }
            Content::Sequence(data) => {
                (OpenedData { exact: Arc::new(Song::load(&data)?), fmod: None }, RATE_HZ, 0)
            }
        };
        let game = voicing.game.unwrap_or_else(|| GameChoices::as_stated(&info));
        let track = Self {
            bank_id,
            info,
            voicing,
            game,
            rate,
            data,
            fmod,
            fmod_refusal,
            warnings,
            missing_bytes,
        };
        if residence == Residence::Decoded { track.decoded() } else { Ok(track) }
    }

    /// A track whose `data` the program makes.
    pub(super) fn of_program(info: TrackInfo, rate: u32, data: Arc<dyn TrackData>) -> Self {
        Self {
            bank_id: 0,
            game: GameChoices::as_stated(&info),
            info,
            voicing: Voicing::default(),
            rate,
            data,
            fmod: None,
            fmod_refusal: Some("it is no bank"),
            warnings: Vec::new(),
            missing_bytes: 0,
        }
    }

    /// Turns a track that is in memory into PCM.
    fn decoded(self) -> Result<Self> {
        let index = self.info.index;
        let (Some(audio), Some(samples)) = (self.info.audio, self.data.length().known()) else {
            let problem =
                format!("track {index} is a sequence, which cannot be held as PCM: load it");
            return Err(Error::invalid(InvalidKind::WrongKind, problem));
        };
        let mebibytes = (samples * (audio.channels * size_of::<f32>()) as u64).div_ceil(1 << 20);
        limits::require(
            &format!("the size of track {index} as PCM, in MiB,"),
            mebibytes,
            DECODED_MIB,
        )?;
        let own_loop = audio.loop_points.clamped(samples);
        let data =
            DecodedTrack::new(&self.data, samples as usize, own_loop.start..own_loop.end + 1)?;
        Ok(Self { data: Arc::new(data), fmod: None, ..self })
    }

    /// The faults that have been found so far.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let lengths = self.info.audio.map(|audio| audio.samples).zip(self.data.length().known());
        let shortfall = match (self.missing_bytes, lengths) {
            (missing_bytes @ 1.., _) => Some(Warning::Truncated { missing_bytes }),
            (0, Some((claimed, present))) if present < claimed => {
                Some(Warning::LengthBeyondData { claimed, present })
            }
            _ => None,
        };
        self.warnings.iter().cloned().chain(self.data.warnings()).chain(shortfall)
    }
}
