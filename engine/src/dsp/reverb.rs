//! A reverb: a feedback delay network, after Jot and Chaigne.
//!
//! ```text
//! mono sum -> low-pass -> allpass diffusers -> + -> 16 delay lines -> absorption -> Hadamard -> speakers
//!                                              ^------------------------------------'
//! ```
//!
//! The Hadamard matrix loses no energy, so the decay is set by the absorption filters alone. Each
//! takes from its line what the signal should lose in that line's time. Each speaker gets another
//! row of the matrix, so their signals are uncorrelated.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use crate::base::planes::Planes;
use crate::dsp::ramp::Ramp;
use crate::dsp::{flush, glide_frames};

/// The times to fall by 60 dB that can be asked for.
pub(crate) const DECAY_SECONDS: RangeInclusive<f32> = 0.1..=60.0;

const LINES: usize = 16;
/// Lengths in frames at 48 kHz, 17 to 79 ms. They are primes, so that echoes seldom coincide.
const LINE_FRAMES: [u32; LINES] =
    [809, 907, 1009, 1109, 1231, 1361, 1511, 1667, 1847, 2053, 2269, 2521, 2789, 3089, 3413, 3779];
/// Short enough to ring for less than the shortest decay.
const DIFFUSER_FRAMES: [u32; 4] = [89, 149, 227, 331];
const DIFFUSION: f32 = 0.6;
/// The sign with which the input enters each line. It correlates equally with every matrix row.
const INPUT_SIGNS: [f32; LINES] =
    [1., 1., 1., -1., 1., 1., 1., -1., 1., 1., 1., -1., -1., -1., -1., 1.];
/// The input is dulled above this, and at this frequency the decay takes `TREBLE_DECAY` of its time.
const TREBLE_HZ: f32 = 7000.0;
const TREBLE_DECAY: f32 = 0.85;

type PerLine = [f32; LINES];

pub(crate) struct Reverb {
    /// The gain of the reverberation that is added to the input.
    wet: Ramp,
    decay_seconds: f32,
    /// The tunings before and after the last change of decay, and the glide from 0 to 1 between.
    tunings: [Tuning; 2],
    glide: Ramp,
    network: Network,
    rate: u32,
    /// The subwoofer's channel, which gets no reverberation.
    lfe: Option<usize>,
}

impl Reverb {
    /// A reverb that is off.
    pub(crate) fn new(rate: u32, lfe: Option<usize>) -> Self {
        let network = Network::new(rate);
        Self {
            wet: Ramp::steady(0.0),
            decay_seconds: 1.0,
            tunings: [Tuning::new(1.0, &network, rate); 2],
            glide: Ramp::steady(1.0),
            network,
            rate,
            lfe,
        }
    }

    /// Glides to new settings from frame `now`. A `wet` of 0 fades the tail out and turns it off.
    pub(crate) fn set(&mut self, wet: f32, decay_seconds: f32, now: u64) {
        let was_active = now < self.active_until();
        // An empty network has no tail to click, so the first settings apply at once.
        let frames = if was_active { glide_frames(self.rate) } else { 0 };
        if wet > 0.0 && !was_active {
            self.network.clear();
        }
        if wet > 0.0 && (decay_seconds != self.decay_seconds || !was_active) {
            self.decay_seconds = decay_seconds;
            self.tunings =
                [self.tuning_at(now), Tuning::new(decay_seconds, &self.network, self.rate)];
            self.glide = Ramp::new(0.0, 1.0, frames, now + frames);
        }
        self.wet.retarget(wet, now, frames);
    }

    /// The frame from which the reverb is off.
    pub(crate) fn active_until(&self) -> u64 {
        self.wet.silent_from().unwrap_or(u64::MAX)
    }

    /// The frames in which a tail falls by 120 dB.
    pub(crate) fn tail_frames(&self) -> u64 {
        (2.0 * self.decay_seconds * self.rate as f32) as u64
    }

    fn tuning_at(&self, frame: u64) -> Tuning {
        let [old, new] = &self.tunings;
        if frame < self.glide.end { old.towards(new, self.glide.at(frame)) } else { *new }
    }

    /// Adds the reverberation to `samples`. The first is on frame `start`.
    pub(crate) fn process(&mut self, samples: &mut Planes, start: u64) {
        let lfe = self.lfe;
        let speakers = samples.channel_count() - usize::from(lfe.is_some());
        // At a `wet` of 1, a source between two speakers gets a tail of its own energy.
        let input_gain = if speakers == 1 { 1.0 } else { (0.5 / speakers as f32).sqrt() };
        for (index, frame) in (0..samples.len()).zip(start..) {
            let input: f32 = without(lfe, samples).map(|channel| channel[index]).sum();
            let rows = self.network.next(input * input_gain, &self.tuning_at(frame));
            let wet = self.wet.at(frame);
            for (channel, row) in without(lfe, samples).zip(rows[1..].iter().cycle()) {
                channel[index] += row * wet;
            }
        }
    }
}

fn without<'a>(lfe: Option<usize>, samples: &'a mut Planes) -> impl Iterator<Item = &'a mut [f32]> {
    samples.each().enumerate().filter(move |&(index, _)| Some(index) != lfe).map(|(_, it)| it)
}

/// The coefficients that give one decay time.
#[derive(Clone, Copy)]
struct Tuning {
    /// Each line's absorption is a one-pole low-pass: `feed` times its input, plus `pole` times its
    /// last output.
    feed: PerLine,
    pole: PerLine,
    /// Keeps the tail's energy the same at any decay time.
    input_gain: f32,
}

impl Tuning {
    fn new(decay_seconds: f32, network: &Network, rate: u32) -> Self {
        let seconds = network.lines.each_ref().map(|line| line.samples.len() as f32 / rate as f32);
        let gains = seconds.map(|seconds| libm::exp10f(-3.0 * seconds / decay_seconds));
        let pole = gains.map(|gain| treble_pole(libm::powf(gain, 1.0 / TREBLE_DECAY - 1.0), rate));
        let power = gains.iter().map(|gain| gain * gain).sum::<f32>() / LINES as f32;
        Self {
            feed: std::array::from_fn(|line| gains[line] * (1.0 - pole[line])),
            pole,
            input_gain: ((1.0 - power) / power).sqrt(),
        }
    }

    fn towards(&self, other: &Self, share: f32) -> Self {
        let blend = |ours: f32, theirs: f32| ours + (theirs - ours) * share;
        Self {
            feed: std::array::from_fn(|line| blend(self.feed[line], other.feed[line])),
            pole: std::array::from_fn(|line| blend(self.pole[line], other.pole[line])),
            input_gain: blend(self.input_gain, other.input_gain),
        }
    }
}

/// The pole of a one-pole low-pass whose gain is 1 at 0 Hz, and `gain` at [`TREBLE_HZ`].
fn treble_pole(gain: f32, rate: u32) -> f32 {
    let cosine = libm::cosf((TAU * TREBLE_HZ / rate as f32).min(PI));
    // The smaller root of p^2 - 2bp + 1, in a form that keeps its precision as the gain nears 1.
    let inverse_b = (1.0 - gain * gain) / (1.0 - gain * gain * cosine);
    inverse_b / (1.0 + (1.0 - inverse_b * inverse_b).sqrt())
}

struct Network {
    /// Two one-pole low-passes in series: their pole, and their last outputs.
    input_pole: f32,
    dulled: [f32; 2],
    diffusers: [DelayLine; DIFFUSER_FRAMES.len()],
    lines: [DelayLine; LINES],
    /// The last output of each line's absorption filter.
    absorbed: PerLine,
}

impl Network {
    fn new(rate: u32) -> Self {
        // An odd length keeps the scaled lines from sharing the factor 2.
        let line = |frames: u32| DelayLine::new((frames * rate / 48_000) as usize | 1);
        Self {
            input_pole: treble_pole(0.8, rate),
            dulled: [0.0; 2],
            diffusers: DIFFUSER_FRAMES.map(line),
            lines: LINE_FRAMES.map(line),
            absorbed: [0.0; LINES],
        }
    }

    fn clear(&mut self) {
        (self.dulled, self.absorbed) = Default::default();
        self.diffusers.iter_mut().chain(&mut self.lines).for_each(|line| line.samples.fill(0.0));
    }

    /// Takes one sample, and gives one for each row of the matrix.
    fn next(&mut self, mut input: f32, tuning: &Tuning) -> PerLine {
        for last in &mut self.dulled {
            *last = flush(input + (*last - input) * self.input_pole);
            input = *last;
        }
        for diffuser in &mut self.diffusers {
            let delayed = diffuser.oldest();
            let fed = flush(input + DIFFUSION * delayed);
            diffuser.push(fed);
            input = delayed - DIFFUSION * fed;
        }
        let delayed = self.lines.each_ref().map(DelayLine::oldest);
        self.absorbed = std::array::from_fn(|line| {
            flush(tuning.feed[line] * delayed[line] + tuning.pole[line] * self.absorbed[line])
        });
        let rows = hadamard(self.absorbed);
        for ((line, row), sign) in self.lines.iter_mut().zip(rows).zip(INPUT_SIGNS) {
            line.push(row + sign * input * tuning.input_gain);
        }
        rows
    }
}

/// Multiplies by the orthonormal Hadamard matrix, in four stages of sums and differences.
#[inline(always)]
fn hadamard(mut values: PerLine) -> PerLine {
    for span in [1, 2, 4, 8] {
        values = std::array::from_fn(|line| match line & span {
            0 => values[line] + values[line ^ span],
            _ => values[line ^ span] - values[line],
        });
    }
    values.map(|value| value / 4.0)
}

struct DelayLine {
    samples: Box<[f32]>,
    /// The index of the oldest sample, which the next one replaces.
    next: usize,
}

impl DelayLine {
    fn new(frames: usize) -> Self {
        Self { samples: vec![0.0; frames].into(), next: 0 }
    }

    fn oldest(&self) -> f32 {
        self.samples[self.next]
    }

    fn push(&mut self, sample: f32) {
        self.samples[self.next] = sample;
        self.next = if self.next + 1 == self.samples.len() { 0 } else { self.next + 1 };
    }
}
