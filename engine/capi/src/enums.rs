//! The engine's choices as C numbers. One that comes from C is checked before it becomes an enum.

use std::time::Duration;

use fsbplay_engine::{Layout, LoopMode, Looping, Position, Resampler, Rolloff, Speakers};
use fsbplay_engine::{MpegDecoder, TrackKind, When};
use strum::FromRepr;

use crate::status::{Failure, Outcome};

pub(crate) fn unknown(kind: &str, number: i32) -> Failure {
    Failure::invalid(format!("{number} is not an {kind}"))
}

/// How to interpret the channels of a track that has more than two.
#[repr(i32)]
#[derive(Clone, Copy, FromRepr)]
pub enum FsbplayLayout {
    /// Speakers, in the order FL FR C LFE SL SR BL BR; or FL FR SL SR for four.
    Surround,
    /// Six speakers, in the order L C R LS RS LFE.
    ProTools,
    /// Each pair is a stereo sound of its own.
    Stems,
    /// Each channel is a mono sound of its own.
    MonoStems,
}

impl From<Layout> for FsbplayLayout {
    fn from(layout: Layout) -> Self {
        match layout {
            Layout::ProTools => Self::ProTools,
            Layout::Stems => Self::Stems,
            Layout::MonoStems => Self::MonoStems,
            _ => Self::Surround,
        }
    }
}

pub(crate) fn layout(number: i32) -> Outcome<Layout> {
    Ok(match FsbplayLayout::from_repr(number).ok_or_else(|| unknown("FsbplayLayout", number))? {
        FsbplayLayout::Surround => Layout::Surround,
        FsbplayLayout::ProTools => Layout::ProTools,
        FsbplayLayout::Stems => Layout::Stems,
        FsbplayLayout::MonoStems => Layout::MonoStems,
    })
}

/// What a bank says about looping a track.
#[repr(i32)]
pub enum FsbplayLoopMode {
    /// The bank does not say, and the game decides.
    Unstated,
    /// Play it once.
    Off,
    /// Wrap from the loop's end to its start.
    Forward,
    /// Turn around at both ends.
    PingPong,
}

impl From<LoopMode> for FsbplayLoopMode {
    fn from(mode: LoopMode) -> Self {
        match mode {
            LoopMode::Off => Self::Off,
            LoopMode::Forward => Self::Forward,
            LoopMode::PingPong => Self::PingPong,
            _ => Self::Unstated,
        }
    }
}

/// What sort of sound a track is.
#[repr(i32)]
pub enum FsbplayTrackKind {
    /// A track of an FSB bank, a loose audio file, or the program's own samples.
    Subsound,
    /// A Wii wave.
    Wave,
    /// A Wii stream.
    Stream,
    /// A Wii sequence: notes played on instruments.
    Sequence,
}

impl From<TrackKind> for FsbplayTrackKind {
    fn from(kind: TrackKind) -> Self {
        match kind {
            TrackKind::Wave => Self::Wave,
            TrackKind::Stream => Self::Stream,
            TrackKind::Sequence => Self::Sequence,
            _ => Self::Subsound,
        }
    }
}

/// As a number of passes: play straight through.
pub const FSBPLAY_NO_LOOP: i32 = 0;
/// As a number of passes: loop until stopped.
pub const FSBPLAY_FOREVER: i32 = -1;

pub(crate) fn looping(passes: i32) -> Outcome<Looping> {
    match passes {
        FSBPLAY_FOREVER => Ok(Looping::Forever),
        FSBPLAY_NO_LOOP => Ok(Looping::Off),
        1.. => Ok(Looping::Passes(passes.unsigned_abs())),
        _ => Err(Failure::invalid(format!("a sound cannot make {passes} passes"))),
    }
}

pub(crate) fn passes(looping: Looping) -> i32 {
    match looping {
        Looping::Forever => FSBPLAY_FOREVER,
        Looping::Passes(passes) => passes.try_into().unwrap_or(i32::MAX),
        _ => FSBPLAY_NO_LOOP,
    }
}

/// What to mix for. Each number is the count of channels, which are in WAV order.
#[repr(i32)]
#[derive(FromRepr)]
pub enum FsbplaySpeakers {
    /// Stereo, or the sound card's own layout.
    Default = 0,
    /// One speaker.
    Mono = 1,
    /// FL FR.
    Stereo = 2,
    /// FL FR RL RR.
    Quad = 4,
    /// FL FR C LFE, and the surround pair.
    Surround51 = 6,
    /// FL FR C LFE BL BR SL SR.
    Surround71 = 8,
}

pub(crate) fn speakers(number: i32) -> Outcome<Option<Speakers>> {
    Ok(
        match FsbplaySpeakers::from_repr(number)
            .ok_or_else(|| unknown("FsbplaySpeakers", number))?
        {
            FsbplaySpeakers::Default => None,
            FsbplaySpeakers::Mono => Some(Speakers::Mono),
            FsbplaySpeakers::Stereo => Some(Speakers::Stereo),
            FsbplaySpeakers::Quad => Some(Speakers::Quad),
            FsbplaySpeakers::Surround51 => Some(Speakers::Surround51),
            FsbplaySpeakers::Surround71 => Some(Speakers::Surround71),
        },
    )
}

/// How a sound is brought to the engine's rate.
#[repr(i32)]
#[derive(FromRepr)]
pub enum FsbplayResampler {
    /// A windowed sinc.
    Sinc,
    /// Linear interpolation, as in FMOD. It is cheaper, but aliases.
    Linear,
}

pub(crate) fn resampler(number: i32) -> Outcome<Resampler> {
    match FsbplayResampler::from_repr(number).ok_or_else(|| unknown("FsbplayResampler", number))? {
        FsbplayResampler::Sinc => Ok(Resampler::Sinc),
        FsbplayResampler::Linear => Ok(Resampler::Linear),
    }
}

/// Which decoder plays MPEG audio. On what encoders make, 16-bit output agrees to one step.
#[repr(i32)]
#[derive(FromRepr)]
pub enum FsbplayDecoder {
    /// The engine's own for Layer III from 32 kHz up, which is about three times as fast, and
    /// minimp3 for the rest.
    Auto,
    /// minimp3 for every frame.
    Minimp3,
}

pub(crate) fn decoder(number: i32) -> Outcome<MpegDecoder> {
    match FsbplayDecoder::from_repr(number).ok_or_else(|| unknown("FsbplayDecoder", number))? {
        FsbplayDecoder::Auto => Ok(MpegDecoder::Auto),
        FsbplayDecoder::Minimp3 => Ok(MpegDecoder::Minimp3),
    }
}

/// How a sound in 3D gets quieter between its two distances.
#[repr(i32)]
#[derive(FromRepr)]
pub enum FsbplayRolloff {
    /// Half as loud at twice the distance.
    Inverse,
    /// Falls linearly to silence.
    Linear,
}

impl From<Rolloff> for FsbplayRolloff {
    fn from(rolloff: Rolloff) -> Self {
        if rolloff == Rolloff::Linear { Self::Linear } else { Self::Inverse }
    }
}

pub(crate) fn rolloff(number: i32) -> Outcome<Rolloff> {
    match FsbplayRolloff::from_repr(number).ok_or_else(|| unknown("FsbplayRolloff", number))? {
        FsbplayRolloff::Inverse => Ok(Rolloff::Inverse),
        FsbplayRolloff::Linear => Ok(Rolloff::Linear),
    }
}

/// The unit of a jump's target.
#[repr(i32)]
#[derive(FromRepr)]
pub enum FsbplayPosition {
    /// Samples from the sound's beginning.
    Sample,
    /// Startpoints.
    Startpoint,
    /// Milliseconds from the sound's beginning.
    Millisecond,
}

pub(crate) fn position(number: i32, target: u64) -> Outcome<Position> {
    match FsbplayPosition::from_repr(number).ok_or_else(|| unknown("FsbplayPosition", number))? {
        FsbplayPosition::Sample => Ok(Position::Sample(target)),
        FsbplayPosition::Millisecond => Ok(Position::Time(Duration::from_millis(target))),
        FsbplayPosition::Startpoint => {
            Ok(Position::Startpoint(target.try_into().unwrap_or(usize::MAX)))
        }
    }
}

/// As the time of a jump: as soon as the target is ready.
pub const FSBPLAY_NOW: i64 = -1;
/// As the time of a jump: when the voice next reaches a startpoint.
pub const FSBPLAY_AT_NEXT_STARTPOINT: i64 = -2;
/// As the time of a jump: when the voice next reaches its loop's end.
pub const FSBPLAY_AT_LOOP_END: i64 = -3;

pub(crate) fn when(number: i64) -> Outcome<When> {
    match number {
        0.. => Ok(When::At(number.unsigned_abs())),
        FSBPLAY_NOW => Ok(When::Now),
        FSBPLAY_AT_NEXT_STARTPOINT => Ok(When::NextStartpoint),
        FSBPLAY_AT_LOOP_END => Ok(When::LoopEnd),
        _ => Err(Failure::invalid(format!("{number} is no time for a jump"))),
    }
}
