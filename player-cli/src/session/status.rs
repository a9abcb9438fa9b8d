//! The session's state as text, for the view and the status line.

use fsbplay_engine::{Printable, Scheduling, Timestamp, counted, decibels};

use crate::session::Session;

impl Session<'_> {
    /// `1:06.5 / 3:26.4  pass 2`.
    pub fn clock(&self) -> String {
        let time = |samples| format!("{:.1}", Timestamp::new(samples, self.plan.sound.rate()));
        let length = self.plan.sound.samples().map(|samples| format!(" / {}", time(samples)));
        let (position, pass) = (time(self.position()), self.voice.progress().pass + 1);
        format!("{position}{}  pass {pass}", length.unwrap_or_default())
    }

    pub fn activity(&self) -> &'static str {
        match () {
            _ if self.device_lost_at.is_some() => "no device",
            _ if self.has_ended() => "ended",
            _ if self.voice.is_paused() => "paused",
            _ if self.repeats_seam => "playing the seam",
            _ => "playing",
        }
    }

    /// How far the sound is from its position: `52 ms early (2304 samples)`.
    pub fn drift(&self) -> Option<String> {
        let drift = Some(self.voice.drift()).filter(|&drift| drift != 0)?;
        let (samples, way) = (drift.unsigned_abs(), if drift < 0 { "early" } else { "late" });
        let ms = samples as f64 * 1000.0 / f64::from(self.plan.sound.rate());
        Some(format!("{ms:.0} ms {way} ({})", counted(samples as usize, "sample")))
    }

    pub fn has_clipped(&self) -> bool {
        self.player.stats().peak > 1.0
    }

    /// The underruns, and any clipping.
    pub fn health(&self) -> String {
        let mut underruns = counted(self.player.underruns() as usize, "underrun");
        if self.player.underruns() > 0 && self.player.scheduling() == Scheduling::Normal {
            underruns += " (only normal scheduling)";
        }
        let clipping = format!("clipping {:+.1} dB  ", decibels(self.player.stats().peak));
        if self.has_clipped() { clipping + &underruns } else { underruns }
    }

    pub fn device(&self) -> String {
        let (name, channels) = (self.player.device_name(), self.player.speakers().channels());
        format!("{}, {channels} ch, {} Hz", Printable(&name), self.player.rate())
    }
}
