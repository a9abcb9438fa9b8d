//! One track, or several in lockstep, ready to be played any number of times at once.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits::MAX_CHANNELS;
use crate::base::text::Timestamp;
use crate::base::warning::Warning;
use crate::base::{limits, valid};
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::format::description::Description;
use crate::format::game::GameChoices;
use crate::format::info::{LoopMode, LoopPoints, TrackInfo};
use crate::sequence::VARIABLES;
use crate::sequence::song::Song;
use crate::sound::defaults::Defaults;
use crate::sound::open_track::{OpenTrack, Residence};
use crate::sound::streaming::Streaming;
use crate::stream::length::Length;
use crate::stream::mpeg::fmod::source::FmodSource;
use crate::stream::track::Layers;
use crate::stream::transport::LoopRegion;

/// A seek runs a sequence from its beginning, so its distance has a limit.
const MAX_SEQUENCE_SEEK_HOURS: u64 = 2;
/// Within this time after a startpoint, "previous" goes to the startpoint before it.
const PREVIOUS_GRACE_SECONDS: u64 = 1;
/// What errors call a [`Position::Sample`].
pub(crate) const PLACE_ASKED_FOR: &str = "the place asked for";

/// A place in a track.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// This sample, from 0.
    Sample(u64),
    /// This startpoint, from 0 in playing order.
    Startpoint(usize),
    /// The sample nearest to this time from the track's start.
    Time(Duration),
}

/// Tells a sound and its clones from every other sound that exists at the same time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SoundId(usize);

/// One track, or several layered, ready to play. Clones share one sound and compare equal, and all
/// its voices share its bytes. Any thread but the audio thread may use it.
#[derive(Clone)]
pub struct Sound {
    pub(crate) tracks: Arc<[Arc<OpenTrack>]>,
    /// The tracks' data for this way of `streaming`.
    pub(crate) data: Layers,
    pub(crate) streaming: Streaming,
    pub(crate) startpoints: Arc<[u64]>,
    pub(super) defaults: Arc<Mutex<Defaults>>,
}

impl Sound {
    /// `tracks` must not be empty.
    pub(super) fn new(tracks: Arc<[Arc<OpenTrack>]>) -> Self {
        Self {
            startpoints: tracks[0].info.startpoints.iter().map(|point| point.sample).collect(),
            data: Layers::new(tracks.iter().map(|track| Arc::clone(&track.data)).collect()),
            streaming: Streaming::Exact,
            defaults: Arc::default(),
            tracks,
        }
    }

    /// A track that belongs to no bank.
    pub(crate) fn described(description: Description) -> Result<Self> {
        Ok(Self::new(
            [OpenTrack::open(description, 0, Residence::Streamed, MpegDecoder::Auto)?.into()]
                .into(),
        ))
    }

    /// Layers sounds so that they play in lockstep as one voice. Their stems are numbered in this
    /// order. The first sound gives the length, the loop and the startpoints.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no sound, if their rates differ, or if one of several is a
    /// sequence or a callback. [`Error::Limit`] for more than 256 channels in all.
    pub fn layered(sounds: &[Sound]) -> Result<Self> {
        let refuse = |problem: String| Err(Error::invalid(InvalidKind::Layers, problem));
        let first = match sounds {
            [] => return refuse("there is no sound to layer".into()),
            [only] => return Ok(only.clone()),
            [first, ..] => first,
        };
        for sound in sounds {
            let (index, rate) = (sound.info().index, sound.rate());
            if sound.data.length() == Length::Unknown {
                return refuse(format!("{}, which cannot be layered", sound.unbounded_kind()));
            }
            if rate != first.rate() {
                return refuse(format!(
                    "track {index} is at {rate} Hz and track {} at {} Hz, so they cannot play in lockstep",
                    first.info().index,
                    first.rate()
                ));
            }
        }
        let sound = Self::new(sounds.iter().flat_map(|it| it.tracks.iter().cloned()).collect());
        let channels = sound.channels() as u64;
        limits::require("the number of layered channels", channels, 1..=MAX_CHANNELS as u64)?;
        Ok(sound)
    }

    /// The directory entry of its first track.
    pub fn info(&self) -> &TrackInfo {
        &self.tracks[0].info
    }

    /// The directory entry of each of its tracks.
    pub fn tracks(&self) -> impl Iterator<Item = &TrackInfo> {
        self.tracks.iter().map(|track| &track.info)
    }

    /// The settings that the sound's voices start with.
    pub fn defaults(&self) -> Defaults {
        *self.defaults.lock()
    }

    /// Replaces the defaults, for this sound and its clones. Voices that have begun keep their
    /// settings.
    ///
    /// # Errors
    /// [`Error::Invalid`] or [`Error::Limit`] for a value that a play would refuse, or for a cap of 0.
    pub fn set_defaults(&self, defaults: Defaults) -> Result<()> {
        self.loop_region(defaults.loop_points)?;
        *self.defaults.lock() = defaults.checked()?;
        Ok(())
    }

    /// Samples per second.
    pub fn rate(&self) -> u32 {
        self.tracks[0].rate
    }

    /// The channels of all its tracks.
    pub fn channels(&self) -> usize {
        self.data.iter().map(|track| track.channels()).sum()
    }

    /// The length that will play; `None` for a sequence. It is less than the bank says if the data
    /// ends early, which may be found only during play: see [`scan`](Self::scan).
    pub fn samples(&self) -> Option<u64> {
        self.data.length().known()
    }

    /// The [length](Self::samples) as a time.
    pub fn duration(&self) -> Option<Duration> {
        self.samples().map(|samples| self.time_of(samples))
    }

    /// The time from the track's start to `sample`, at pitch 1.
    pub fn time_of(&self, sample: u64) -> Duration {
        Duration::from_secs(sample) / self.rate()
    }

    /// The nearest number of samples to `time`.
    pub fn samples_in(&self, time: Duration) -> u64 {
        (time.as_secs_f64() * f64::from(self.rate())).round() as u64
    }

    /// The loop as it will play, after clamping. A sequence has none.
    pub fn loop_points(&self) -> Option<LoopPoints> {
        Some(self.info().audio?.loop_points.clamped(self.samples()?))
    }

    /// The sample of the first startpoint after `sample`. After the last, it wraps round to the
    /// first.
    pub fn next_startpoint(&self, sample: u64) -> Option<u64> {
        let points = self.playable_startpoints();
        points.iter().find(|&&point| point > sample).or(points.first()).copied()
    }

    /// The sample of the last startpoint before `sample`. Before the first, it wraps round to the
    /// last. As on a CD player, a startpoint less than a second back is skipped.
    pub fn previous_startpoint(&self, sample: u64) -> Option<u64> {
        let points = self.playable_startpoints();
        let grace = PREVIOUS_GRACE_SECONDS * u64::from(self.rate());
        let current = points.iter().rfind(|&&point| point <= sample);
        let before =
            current.map_or(0, |&point| if sample - point < grace { point } else { sample });
        points.iter().rfind(|&&point| point < before).or(points.last()).copied()
    }

    fn playable_startpoints(&self) -> &[u64] {
        &self.startpoints[..self.startpoints.partition_point(|&it| !self.data.length().ends_by(it))]
    }

    /// The faults that have been found so far, each with the index of its track. Those of the
    /// [whole bank](crate::Bank::warnings) are repeated for each track that they concern.
    pub fn warnings(&self) -> Vec<(usize, Warning)> {
        let each = self.tracks.iter();
        each.flat_map(|track| track.warnings().map(|it| (track.info.index, it))).collect()
    }

    /// The [`warnings`](Self::warnings), without those of the whole bank.
    pub fn track_warnings(&self) -> Vec<(usize, Warning)> {
        self.warnings().into_iter().filter(|(_, warning)| !warning.concerns_bank()).collect()
    }

    /// Walks every MPEG frame, which waits for the disk. After it the length is final, and so are
    /// the warnings, except for damage that only decoding shows.
    ///
    /// # Errors
    /// [`Error::Io`] if a read fails.
    pub fn scan(&self) -> Result<()> {
        Ok(self.data.iter().try_for_each(|track| track.scan())?)
    }

    /// What [`Play::as_game`](crate::Play::as_game) chooses for it.
    pub fn game_choices(&self) -> GameChoices {
        let widest = self.tracks.iter().rev().max_by_key(|track| track.data.channels());
        let GameChoices { layout, layout_reason, .. } = widest.unwrap_or(&self.tracks[0]).game;
        GameChoices { layout, layout_reason, ..self.tracks[0].game }
    }

    pub(crate) fn id(&self) -> SoundId {
        SoundId(Arc::as_ptr(&self.defaults).addr())
    }

    /// Says what a sound of unknown length is, for an error message.
    fn unbounded_kind(&self) -> String {
        match self.callback() {
            Some(_) => "the sound is a callback".into(),
            None => format!("{} is a sequence", self.title()),
        }
    }

    pub(crate) fn sequence(&self) -> Option<Arc<Song>> {
        let data: Arc<dyn Any + Send + Sync> = self.tracks[0].data.clone();
        data.downcast().ok()
    }

    /// The sound's name in error messages.
    pub(crate) fn title(&self) -> String {
        format!("track {}", self.info().index)
    }

    /// The first track's FMOD data, if the sound is streamed as FMOD does and the track has any.
    fn fmod(&self) -> Option<&FmodSource> {
        self.tracks[0].fmod.as_deref().filter(|_| self.streaming == Streaming::Fmod)
    }

    /// Whether a seek to `sample` has no effect: FMOD ignores one past the end of a running loop.
    pub(crate) fn ignores_seek(&self, sample: u64, region: &LoopRegion, loops: bool) -> bool {
        loops && self.fmod().is_some() && region.range().is_some_and(|range| sample >= range.end)
    }

    /// The sound's length and loop. `loop_points` overrides the bank's.
    pub(crate) fn loop_region(&self, loop_points: Option<LoopPoints>) -> Result<LoopRegion> {
        let own = self.info().audio.map(|audio| audio.loop_points);
        if own.is_none() && loop_points.is_some() {
            return Err(self.no_loop_error());
        }
        Ok(LoopRegion {
            length: self.data.length(),
            loop_points: loop_points.or(own).unwrap_or(LoopPoints::new(0, 0)),
            never_leaves_loop: self.fmod().is_some_and(FmodSource::is_short),
            // FMOD too ignores ping-pong in a codec that cannot be decoded backwards.
            is_ping_pong: self.info().loop_mode == LoopMode::PingPong
                && !self.data.needs_pre_roll(),
        })
    }

    /// The error for using loop points on a sound of unknown length.
    pub(crate) fn no_loop_error(&self) -> Error {
        let reason = match self.callback() {
            Some(_) => "which cannot seek or loop",
            None => "whose own commands say where it loops",
        };
        Error::invalid(InvalidKind::WrongKind, format!("{}, {reason}", self.unbounded_kind()))
    }

    /// The sample that `position` names, if the sound has it.
    pub(crate) fn sample_at(&self, position: Position) -> Result<u64> {
        let (sample, what) = match position {
            Position::Sample(sample) => (sample, Cow::from(PLACE_ASKED_FOR)),
            Position::Time(time) => (self.samples_in(time), PLACE_ASKED_FOR.into()),
            Position::Startpoint(index) => {
                valid::index(&self.title(), "startpoint", index, self.startpoints.len())?;
                (self.startpoints[index], format!("startpoint {index}").into())
            }
        };
        match self.data.length() {
            Length::Known(samples) if sample >= samples && sample > 0 => {
                Err(self.past_the_end(&what, sample, samples))
            }
            Length::Unknown if sample > 0 && self.callback().is_some() => Err(self.no_loop_error()),
            Length::Unknown if sample > MAX_SEQUENCE_SEEK_HOURS * 3600 * u64::from(self.rate()) => {
                let time = Timestamp::new(sample, self.rate());
                let problem = format!(
                    "{what} is at {time}, but a seek in a sequence reaches only {MAX_SEQUENCE_SEEK_HOURS} hours"
                );
                Err(Error::invalid(InvalidKind::TooLarge, problem))
            }
            _ => Ok(sample),
        }
    }

    /// The error for `what`, which is at `sample`, beyond the `samples` that there are.
    pub(crate) fn past_the_end(&self, what: &str, sample: u64, samples: u64) -> Error {
        let time = |sample| Timestamp::new(sample, self.rate());
        let is_cut_off =
            self.tracks[0].warnings().any(|it| matches!(it, Warning::Truncated { .. }));
        let problem = format!(
            "{what} is at {} (sample {sample}), past the end of {}, which is {} long ({samples} samples){}",
            time(sample),
            self.title(),
            time(samples),
            if is_cut_off { " because the file is cut off" } else { "" }
        );
        Error::invalid(InvalidKind::PastTheEnd, problem)
    }

    pub(crate) fn require_variable(&self, index: u8) -> Result<()> {
        valid::index(
            &self.title(),
            "variable",
            index.into(),
            self.sequence().map_or(0, |_| VARIABLES),
        )
    }
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Sound {}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sound").field(&Vec::from_iter(self.tracks().map(|it| &it.name))).finish()
    }
}
