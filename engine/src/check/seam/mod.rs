//! Listens to a loop's seam, one stem at a time, as the engine renders it.

mod click;
mod dropout;
pub(super) mod excerpt;
mod gap;
mod onset;

use parking_lot::{Mutex, MutexGuard};

use self::click::Click;
use self::excerpt::Excerpt;
use self::gap::Hole;
use crate::base::error::Result;
use crate::check::DECODER_LAG_SAMPLES;
use crate::check::finding::{Finding, Level, Rule};
use crate::check::report::CloseUp;
use crate::check::words::duration;
use crate::dsp::level::decibels;
use crate::format::info::Audio;
use crate::sound::handle::Sound;

/// A shorter loop is a single-cycle waveform, whose seam cannot be judged.
pub(super) const SHORTEST_LOOP_SAMPLES: u64 = 64;
/// A longer hole is taken for a rest in the music.
const LONGEST_GAP_MS: f64 = 100.0;
/// The most samples, of all channels together, on each side of a wrap that lies in silence.
const MOST_SIDE_SAMPLES: usize = 1 << 22;
const CLOSE_UP_SIDE_MS: f64 = 125.0;

/// Lets only one thread hold a long excerpt, which takes up to 32 MiB.
static FAR_EXCERPT: Mutex<()> = Mutex::new(());

/// The seam of one track.
pub(super) struct SeamCheck<'a> {
    sound: &'a Sound,
    audio: Audio,
    near: Excerpt,
    /// Rendered only once a stem needs it.
    far: Option<(Excerpt, MutexGuard<'static, ()>)>,
}

impl<'a> SeamCheck<'a> {
    /// `audio` has the clamped loop.
    pub(super) fn new(sound: &'a Sound, audio: Audio) -> Result<Self> {
        let loop_samples = audio.loop_points.end + 1 - audio.loop_points.start;
        let side = (3 * loop_samples).min(audio.rate.max(8_000).into()) as usize;
        let runs_on = audio.codec.is_mpeg() && audio.loop_points.start == 0;
        let decoder_lag = if runs_on { DECODER_LAG_SAMPLES } else { 0 };
        let side = side.min(MOST_SIDE_SAMPLES / sound.channels());
        Ok(Self {
            sound,
            audio,
            near: Excerpt::render(sound, audio, side, decoder_lag)?,
            far: None,
        })
    }

    /// What is wrong with the seam of the stem on `channels`. A gap's edges do not count as clicks.
    pub(super) fn judge(&mut self, channels: &[usize]) -> Result<Option<Finding>> {
        let near = self.near.pick(channels);
        let far_side = near.loop_samples.min(MOST_SIDE_SAMPLES / self.sound.channels());
        let mut hole = gap::find(&near);
        if hole == Hole::Open && far_side > near.wrap {
            if self.far.is_none() {
                let turn = FAR_EXCERPT.lock();
                let far = Excerpt::render(self.sound, self.audio, far_side, near.decoder_lag)?;
                self.far = Some((far, turn));
            }
            hole = self.far.as_ref().map_or(hole, |(far, _)| gap::find(&far.pick(channels)));
        }
        let gap = match hole {
            Hole::Found(samples) => Some(self.gap(samples.len())),
            Hole::None | Hole::Open => None,
        };
        if gap.as_ref().is_some_and(|gap| gap.level > Level::Note) {
            return Ok(gap);
        }
        let dropout = || {
            gap::dropout(&near)
                .or_else(|| dropout::find(&near))
                .map(|samples| self.dropout(samples))
        };
        Ok(click::find(&near).map(|click| self.click(click)).or(gap).or_else(dropout))
    }

    pub(super) fn close_up(&self, channels: &[usize]) -> CloseUp {
        self.near.close_up(channels, self.near.samples_in_ms(CLOSE_UP_SIDE_MS).min(self.near.wrap))
    }

    fn gap(&self, samples: usize) -> Finding {
        let length = duration(samples as f64, self.audio.rate);
        if samples > self.near.samples_in_ms(LONGEST_GAP_MS) {
            return Finding::note(Rule::LoopGap, format!("a rest of {length} at the loop seam"))
                .effect("the sound stops for that long on every pass")
                .fix(
                    "nothing, if the rest is meant; otherwise move the loop's ends in to the sound",
                );
        }
        Finding::warning(Rule::LoopGap, format!("{length} of silence at the loop seam"))
            .effect("the sound drops out on every pass, and the beat stumbles")
            .fix(self.cure_for_silence())
    }

    fn dropout(&self, samples: usize) -> Finding {
        let length = duration(samples as f64, self.audio.rate);
        Finding::warning(
            Rule::LoopClick,
            format!("the sound breaks off for {length} at the loop seam"),
        )
        .effect("a tick on every pass")
        .fix(self.cure_for_silence())
    }

    fn cure_for_silence(&self) -> &'static str {
        match self.audio.codec.is_mpeg() {
            true => {
                "build it again with `fsbplay build`, which leaves out the silence that an MP3 \
                 encoder adds at both ends"
            }
            false => "trim the silence from the loop's ends, or move them in to the sound",
        }
    }

    fn click(&self, Click { size, .. }: Click) -> Finding {
        let message = format!(
            "the waveform jumps by {size:.3} of full scale ({:.0} dBFS) at the loop seam",
            decibels(size)
        );
        Finding::warning(Rule::LoopClick, message)
            .effect("a click on every pass")
            .fix("crossfade the loop's end into what precedes its start, or move an end to where the waveforms meet")
    }
}

fn power_ratio(decibels: f64) -> f64 {
    libm::pow(10.0, decibels / 10.0)
}
