//! Everything that scales a whole voice.
//!
//! Some gains follow the engine's clock. The others follow the voice's *age*: the frames that it has
//! sounded for, which stand still while it waits or is paused.

use crate::format::EnvelopeShape;
use crate::mix::ramp::{Curve, Ramp, Span};
use crate::sequence::{Envelope, FRAME_SAMPLES, RATE_HZ};

/// FMOD starts a voice over this many output frames.
const ONSET_FRAMES: u64 = 64;

/// How a voice begins and ends, as it was asked for.
pub(crate) struct Shape {
    pub volume: f32,
    pub has_onset: bool,
    /// The age at which it ends, if its track has not.
    pub length_frames: Option<u64>,
    /// A fade that arrives at that age.
    pub end_fade_frames: u64,
    pub envelope: Option<EnvelopeShape>,
}

/// A Wii envelope, which moves once in each of that console's audio frames.
struct Stepped {
    envelope: Envelope,
    step_frames: u64,
    ramp: Ramp,
}

pub(crate) struct Gains {
    pub(super) volume: Ramp,
    /// Shuts for a pause.
    pub(super) gate: Ramp,
    /// Falls to a stop.
    pub(super) out: Ramp,
    pub(super) length_frames: Option<u64>,
    pub(super) onset: Ramp,
    end_fade: Ramp,
    stepped: Option<Stepped>,
}

impl Gains {
    pub(crate) fn new(shape: &Shape, output_rate: u32) -> Self {
        let stepped = shape.envelope.map(Envelope::new).map(|envelope| Stepped {
            ramp: Ramp::steady(envelope.gain()),
            step_frames: (u64::from(output_rate) * FRAME_SAMPLES as u64).div_ceil(RATE_HZ.into()),
            envelope,
        });
        let end = shape.length_frames.unwrap_or(u64::MAX);
        let mut gains = Self {
            volume: Ramp::steady(shape.volume),
            gate: Ramp::steady(1.0),
            out: Ramp::steady(1.0),
            length_frames: shape.length_frames,
            onset: Ramp::steady(1.0),
            end_fade: Ramp::new(1.0, 0.0, shape.end_fade_frames.min(end), end),
            stepped,
        };
        if shape.has_onset {
            gains.ease_in(0);
        }
        gains
    }

    pub(super) fn ease_in(&mut self, age: u64) {
        self.onset = Ramp::new(0.0, 1.0, ONSET_FRAMES, age + ONSET_FRAMES);
    }

    /// Begins the envelope's release, and says whether there is one.
    pub(super) fn release(&mut self) -> bool {
        self.stepped.as_mut().map(|stepped| stepped.envelope.release()).is_some()
    }

    pub(super) fn has_released(&self, age: u64) -> bool {
        self.stepped
            .as_ref()
            .is_some_and(|stepped| stepped.envelope.is_done() && age >= stepped.ramp.end)
    }

    /// Steps the envelope if that is due, and says how many frames may sound before the next call.
    pub(super) fn clear_frames(&mut self, age: u64) -> u64 {
        let until_step = self.stepped.as_mut().map(|stepped| {
            if age >= stepped.ramp.end {
                stepped.envelope.step();
                stepped.ramp.aim(stepped.envelope.gain(), age, stepped.step_frames);
            }
            stepped.ramp.end
        });
        until_step.into_iter().chain(self.length_frames).fold(u64::MAX, u64::min) - age
    }

    pub(super) fn apply(&self, gain: &mut Curve, span: Span, age: u64) {
        for ramp in [&self.volume, &self.gate, &self.out] {
            gain.multiply(ramp, span);
        }
        for ramp in [&self.onset, &self.end_fade]
            .into_iter()
            .chain(self.stepped.as_ref().map(|stepped| &stepped.ramp))
        {
            gain.multiply(ramp, Span { start: age, ..span });
        }
    }
}
