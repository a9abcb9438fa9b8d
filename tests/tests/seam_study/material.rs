//! Sounds that repeat exactly, so that a loop of their whole length is seamless by construction.

use std::f32::consts::TAU;

use fastrand::Rng;

pub const RATE: u32 = 44_100;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Material {
    /// One note: a sine, or a few harmonics, or a sawtooth with its own jump in every cycle.
    Tone,
    Chord,
    /// From a hiss to a rumble.
    Noise,
    /// A kick or a snare on the first sample, and on every beat, over a pad.
    Drums,
    /// A chord at -55 to -40 dBFS.
    Quiet,
    /// Drums alone, which have died away before the seam.
    Rest,
    /// A chord that fades to nothing, and begins again at full level.
    FadeOut,
    /// A chord that fades in a straight line, quickly, and leaves as much silence as a gap has.
    FadeToSilence,
    /// One kick, tom, rim shot or wood block on the first sample, over a pad.
    Hit,
}

/// One channel's period.
pub type Period = Vec<f32>;

impl Material {
    /// Two channels of `samples`. A `smooth` sound has no jumps of its own among which a click
    /// could hide: no sawtooth and no hiss.
    pub fn make(self, samples: usize, smooth: bool, rng: &mut Rng) -> [Period; 2] {
        let level = match self {
            Self::Quiet => gain(between(rng, -55.0, -40.0)),
            _ => gain(between(rng, -28.0, -14.0)),
        };
        // The channels share their notes and beats, and differ in phase and noise.
        let score = rng.u64(..);
        [(); 2].map(|()| {
            let mut studio = Studio { samples, score: Rng::with_seed(score), own: rng.fork() };
            at_level(studio.play(self, smooth), level)
        })
    }
}

struct Studio {
    samples: usize,
    score: Rng,
    own: Rng,
}

impl Studio {
    fn play(&mut self, material: Material, smooth: bool) -> Period {
        match material {
            Material::Tone if !smooth && self.score.u8(..3) == 0 => self.sawtooth(),
            Material::Tone => self.notes(&[0], 6),
            Material::Chord | Material::Quiet => self.chord(),
            Material::Noise => self.noise(if smooth { 0.99 } else { 0.0 }),
            Material::Drums => {
                let pad = at_level(self.chord(), between(&mut self.score, 0.3, 1.0));
                at_level(self.drums(), 1.0).iter().zip(pad).map(|(hit, pad)| hit + pad).collect()
            }
            Material::Rest => self.drums(),
            Material::FadeOut => {
                let seconds = between(&mut self.score, 0.15, 0.6);
                let (curve, silence) = (self.score.i32(1..=3), self.score.usize(..3000));
                self.fading(seconds, curve, silence)
            }
            Material::FadeToSilence => {
                let seconds = between(&mut self.score, 0.05, 0.4);
                let silence = self.score.usize(12..90) * RATE as usize / 1000;
                self.fading(seconds, 1, silence)
            }
            Material::Hit => self.hit_over_pad(),
        }
    }

    /// A whole number of cycles in the period, for a note between 55 and 880 Hz.
    fn cycles(&mut self) -> f32 {
        55.0 * between(&mut self.score, 0.0, 4.0).exp2() * self.samples as f32 / RATE as f32
    }

    /// A chord whose fade of `seconds` ends `silence` samples before the period does.
    fn fading(&mut self, seconds: f32, curve: i32, silence: usize) -> Period {
        let (fade, end) = (seconds * RATE as f32, self.samples - silence);
        let gain = |n: usize| (end.saturating_sub(n) as f32 / fade).min(1.0).powi(curve);
        self.chord().iter().enumerate().map(|(n, sample)| sample * gain(n)).collect()
    }

    /// A ringing that starts with a jump or with a corner, over a chord whose RMS level is 1.
    fn hit_over_pad(&mut self) -> Period {
        let (hertz, decay_seconds) = match self.score.bool() {
            true => (between(&mut self.score, 50.0, 250.0), between(&mut self.score, 0.025, 0.08)),
            false => {
                (between(&mut self.score, 900.0, 3000.0), between(&mut self.score, 0.002, 0.01))
            }
        };
        let phase = if self.score.bool() { 0.0 } else { TAU / 4.0 };
        let peak = between(&mut self.score, 1.0, 4.0);
        let hit = (0..).map(|n| {
            let seconds = n as f32 / RATE as f32;
            peak * (TAU * hertz * seconds + phase).sin() * (-seconds / decay_seconds).exp()
        });
        at_level(self.chord(), 1.0).iter().zip(hit).map(|(pad, hit)| pad + hit).collect()
    }

    fn chord(&mut self) -> Period {
        let third = self.score.u8(3..=4);
        self.notes(&[0, third, 7], 3)
    }

    fn notes(&mut self, semitones: &[u8], most_harmonics: usize) -> Period {
        let (root, samples) = (self.cycles(), self.samples);
        let sine = Vec::from_iter((0..samples).map(|n| (TAU * n as f32 / samples as f32).sin()));
        let mut sum = vec![0.0; samples];
        for &semitone in semitones {
            let cycles = (root * (f32::from(semitone) / 12.0).exp2()) as usize;
            for harmonic in 1..=self.score.usize(1..=most_harmonics) {
                let mut phase = self.own.usize(..samples);
                for sample in &mut sum {
                    *sample += sine[phase] / harmonic as f32;
                    phase = (phase + harmonic * cycles) % samples;
                }
            }
        }
        sum
    }

    /// It jumps on the very seam.
    fn sawtooth(&mut self) -> Period {
        let (cycles, samples) = (self.cycles() as usize, self.samples);
        (0..samples).map(|n| (n * cycles % samples) as f32 / samples as f32 - 0.5).collect()
    }

    /// White noise through a low-pass filter, which goes round twice to settle.
    fn noise(&mut self, least_pole: f32) -> Period {
        let pole = 1.0
            - (1.0 - least_pole) * 0.004f32.powf(self.score.f32()).max(0.004 / (1.0 - least_pole));
        let white = Vec::from_iter((0..self.samples).map(|_| self.own.f32() - 0.5));
        let filtered = white.iter().chain(&white).scan(0.0, |state, sample| {
            *state = pole * *state + sample;
            Some(*state)
        });
        filtered.skip(self.samples).collect()
    }

    fn drums(&mut self) -> Period {
        let (beats, mut sum) = (self.score.usize(1..=4), vec![0.0; self.samples]);
        for beat in 0..beats {
            let (is_kick, decay_seconds) =
                (self.score.bool(), between(&mut self.score, 0.015, 0.08));
            // Half of the kicks start with a jump, as a drum machine's do.
            let mut phase = if self.score.bool() { 0.0 } else { TAU / 4.0 };
            for n in 0..self.samples {
                let seconds = n as f32 / RATE as f32;
                phase += TAU * (50.0 + 110.0 * (-seconds / 0.02).exp()) / RATE as f32;
                let sound = if is_kick { phase.sin() } else { 2.0 * self.own.f32() - 1.0 };
                sum[(beat * self.samples / beats + n) % self.samples] +=
                    sound * (-seconds / decay_seconds).exp();
            }
        }
        sum
    }
}

pub fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

/// At this RMS level, or lower if it would clip.
fn at_level(mut period: Period, level: f32) -> Period {
    let peak = period.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    let ceiling = if level < 0.25 { 0.9 / peak } else { f32::MAX };
    let scale = (level / rms(&period)).min(ceiling);
    period.iter_mut().for_each(|sample| *sample *= scale);
    period
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn gain(decibels: f32) -> f32 {
    10f32.powf(decibels / 20.0)
}
