//! What a caller can choose.

use fsbplay_engine::Codec;
use fsbplay_engine::check::Profile;

/// The settings of a build. In a replacement, what is left unset is taken from the old track.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether the sound loops. By default a song does, and an effect does if its file has a loop
    /// or if `length`, `intro` or `fit` is set.
    pub loops: Option<bool>,
    /// Where the loop ends. What follows is the tail, which rings on over the loop's start.
    /// Default: the end of the first source's loop, else of the longest source.
    pub length: Option<Time>,
    /// Where the loop starts. Default: the start of the first source's loop, else 0.
    pub intro: Option<Time>,
    /// Default: [`Fit::Exact`] with an intro, else [`Fit::Stretch`].
    pub fit: Option<Fit>,
    /// Default: a song gets the first source's cue markers, else its first sample. Effects get none.
    pub startpoints: Option<Startpoints>,
    /// One gain for every source.
    pub gain: Gain,
    /// Default: [`Profile::LittleBigPlanet`].
    pub profile: Option<Profile>,
    /// MP3, IMA ADPCM or PCM. Default: MP3.
    pub codec: Option<Codec>,
    /// MP3's kbit/s for each stereo pair. Default: 160, or the most that the rate allows.
    pub bitrate: Option<u32>,
    /// In Hz. Default: 44,100 for a LittleBigPlanet song, else the sources' if the codec has it.
    pub rate: Option<u32>,
    /// Overrides the name of every track that is written.
    pub name: Option<String>,
}

impl Options {
    /// Whether the sound loops, where `otherwise` is the answer if no option concerns the loop.
    pub(crate) fn loops_or(&self, otherwise: bool) -> bool {
        let has_loop_option = self.length.is_some() || self.intro.is_some() || self.fit.is_some();
        self.loops.unwrap_or(has_loop_option || otherwise)
    }
}

/// A place in the sources.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Time {
    /// Seconds from their start.
    Seconds(f64),
    /// Samples of the first source.
    Samples(u64),
}

impl Time {
    pub(crate) fn seconds(self, first_source_rate: u32) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Samples(samples) => samples as f64 / f64::from(first_source_rate),
        }
    }
}

/// Turns bars into time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tempo {
    /// Beats per minute.
    pub bpm: f64,
    /// Beats per bar.
    pub meter: u32,
}

impl Tempo {
    /// The time after `count` bars.
    pub fn bars(self, count: f64) -> Time {
        Time::Seconds(count * f64::from(self.meter) * 60.0 / self.bpm)
    }
}

/// How a loop is made to end on an MPEG frame, as FMOD needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// The loop is the whole track, resampled to a whole number of frames. The tail is mixed into
    /// its start. IMA and PCM loop on any sample, and are not stretched.
    Stretch,
    /// The tempo is kept. The track plays on into a second pass, and the loop is its last part.
    Exact,
}

/// Where a game may begin to play.
#[derive(Debug, Clone, PartialEq)]
pub enum Startpoints {
    /// The first source's cue markers.
    Markers,
    /// These places.
    At(Vec<Time>),
}

/// The level of the sources in the bank.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gain {
    /// A factor; 1 is unity.
    Fixed(f32),
    /// Unity, or just low enough that the decoded stems' sum does not clip.
    Auto,
}

impl Default for Gain {
    fn default() -> Self {
        Self::Fixed(1.0)
    }
}
