//! How things stand, in words for the view and the status line.

use fsbplay_engine::{Printable, Timestamp};

use super::{Deck, State};
use crate::words::counted;

impl Deck<'_> {
    /// `1:06.5 / 3:26.4  pass 2`.
    pub fn clock(&self) -> String {
        let time = |samples| format!("{:.1}", Timestamp::new(samples, self.plan.sound.rate()));
        let length = self.plan.sound.samples().map(|samples| format!(" / {}", time(samples)));
        let position = time(self.position().unwrap_or(0));
        format!("{position}{}  pass {}", length.unwrap_or_default(), self.wraps() + 1)
    }

    pub fn activity(&self) -> &'static str {
        match self.state {
            _ if self.device_lost_at.is_some() => "no device",
            State::Paused { .. } => "paused",
            State::Ended { .. } => "ended",
            State::Playing if self.audition.is_some() => "playing the seam",
            State::Playing => "playing",
        }
    }

    pub fn has_clipped(&self) -> bool {
        self.player.stats().peak > 1.0
    }

    /// The underruns, and any clipping.
    pub fn health(&self) -> String {
        let underruns = counted(self.player.underruns() as usize, "underrun");
        match self.has_clipped() {
            true => {
                format!("clipping {:+.1} dB  {underruns}", 20.0 * self.player.stats().peak.log10())
            }
            false => underruns,
        }
    }

    pub fn device(&self) -> String {
        let (name, channels) = (self.player.device_name(), self.player.speakers().channels());
        format!("{}, {channels} ch, {} Hz", Printable(&name), self.player.rate())
    }

    /// The highest level of each stem since the last call.
    pub fn take_peaks(&self) -> Vec<f32> {
        self.voice.take_stem_peaks()
    }
}
