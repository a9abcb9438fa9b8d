//! A seeded song as a function of time, so that a test knows its value at any stretch without
//! resampling it.

use std::f64::consts::{PI, TAU};

use fsbplay_tests::Pcm;

/// A little over 18 MPEG frames. A hit's coding error varies by 10 dB with its place in a frame, so
/// hits can be compared only if they lie alike.
pub const BEAT_SECONDS: f64 = 20_741.0 / 44_100.0;

/// Each beat has a hit and a swelling note, over a pad that runs through the loop's seam.
#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub seed: u64,
    pub intro_beats: usize,
    pub loop_beats: usize,
    /// Whether the last note rings for a beat past the loop's end.
    pub has_tail: bool,
}

impl Score {
    pub fn intro(&self) -> f64 {
        self.intro_beats as f64 * BEAT_SECONDS
    }

    pub fn period(&self) -> f64 {
        self.loop_beats as f64 * BEAT_SECONDS
    }

    pub fn end(&self) -> f64 {
        self.intro() + self.period()
    }

    /// A stem as an editor would save it.
    pub fn stem(&self, stem: usize, rate: u32) -> Pcm {
        let seconds = self.end() + if self.has_tail { BEAT_SECONDS } else { 0.0 };
        Pcm::from_fn(rate, 2, (seconds * f64::from(rate)).round() as usize, |n, side| {
            (32768.0 * self.once(2 * stem + side, n as f64 / f64::from(rate))).round() as i16
        })
    }

    /// What should be heard while it loops. A circle has the tail over its first pass too.
    pub fn looped(&self, channel: usize, seconds: f64, is_circle: bool) -> f64 {
        if seconds < self.intro() {
            return self.once(channel, seconds);
        }
        let in_body = self.intro() + (seconds - self.intro()) % self.period();
        let tail = self.once(channel, in_body + self.period());
        self.once(channel, in_body) + if is_circle || seconds >= self.end() { tail } else { 0.0 }
    }

    fn once(&self, channel: usize, seconds: f64) -> f64 {
        let beats = self.intro_beats + self.loop_beats;
        let hertz = |voice: usize, lowest: f64| {
            let seed = self.seed << 32 | (channel as u64) << 16 | voice as u64;
            lowest * fastrand::Rng::with_seed(seed).f64().exp2()
        };
        let beat = (seconds / BEAT_SECONDS) as usize;
        let mut sum = 0.0;
        for beat in (beat.saturating_sub(1)..=beat).filter(|&it| it < beats && seconds >= 0.0) {
            let t = seconds - beat as f64 * BEAT_SECONDS;
            let is_cut = beat + 1 == self.intro_beats || beat + 1 == beats && !self.has_tail;
            let swell = (t / BEAT_SECONDS / if is_cut { 1.0 } else { 2.0 }).min(1.0);
            sum += 0.03 * (PI * swell).sin().powi(2) * (TAU * hertz(beat + 2, 330.0) * t).sin();
            let hit = (1.0 - (-300.0 * t).exp()) * (-40.0 * t).exp();
            sum += 0.08 * hit * (TAU * hertz(1, 900.0) * t).sin();
        }
        if (self.intro()..self.end()).contains(&seconds) {
            // With few partials, the coding error of a window would be a matter of chance.
            for partial in 0..12 {
                let lowest = 110.0 * 1.4_f64.powi(partial);
                let cycles = (hertz(0xF000 + partial as usize, lowest) * self.period()).round();
                let phase = TAU * cycles * (seconds - self.intro()) / self.period();
                sum += 0.006 * (-0.9_f64).powi(partial) * phase.sin();
            }
        }
        sum
    }
}
