//! Everything that scales a whole voice.
//!
//! Some gains follow the engine's clock. The others follow the voice's *age*: the output frames
//! that it has sounded for, which stand still while it waits or is paused.

use crate::dsp::envelope::{Envelope, EnvelopeShape};
use crate::dsp::ramp::{BlockGain, FrameSpan, Ramp};
use crate::mix::command::FadeCommand;
use crate::mix::controls::GainTarget;

/// FMOD ramps a voice in over this many output frames.
const ONSET_FRAMES: u64 = 64;
/// Fades that may wait for their frame on one voice.
pub(crate) const MAX_SCHEDULED: usize = 32;

/// How a voice is to begin and end.
pub(crate) struct GainSetup {
    pub volume: f32,
    pub has_onset: bool,
    /// The age at which the voice ends, if its track has not.
    pub length_frames: Option<u64>,
    /// A fade that reaches silence at that age.
    pub end_fade_frames: u64,
    pub envelope: Option<EnvelopeShape>,
}

/// An envelope, with a linear ramp from each of its steps to the next.
struct SmoothedEnvelope {
    envelope: Envelope,
    step_frames: u64,
    ramp: Ramp,
}

pub(crate) struct VoiceGains {
    pub(super) volume: Ramp,
    /// Falls to 0 while the voice is muted.
    pub(super) unmuted: Ramp,
    /// Falls to 0 when the voice loses its place among the real ones.
    pub(super) place: Ramp,
    /// Falls to 0 for a pause.
    pub(super) pause: Ramp,
    /// Falls to 0 for a stop.
    pub(super) stop: Ramp,
    pub(super) length_frames: Option<u64>,
    /// The start ramp, by age.
    pub(super) onset: Ramp,
    end_fade: Ramp,
    envelope: Option<SmoothedEnvelope>,
    /// Fades that wait for their frame, the latest first.
    scheduled: Vec<(u64, FadeCommand)>,
}

impl VoiceGains {
    pub(crate) fn new(setup: &GainSetup, output_rate: u32) -> Self {
        let envelope = setup.envelope.map(Envelope::new).map(|envelope| SmoothedEnvelope {
            ramp: Ramp::steady(envelope.gain()),
            step_frames: u64::from(output_rate * Envelope::STEP_MS).div_ceil(1000),
            envelope,
        });
        let end = setup.length_frames.unwrap_or(u64::MAX);
        let mut gains = Self {
            volume: Ramp::steady(setup.volume),
            unmuted: Ramp::steady(1.0),
            place: Ramp::steady(1.0),
            pause: Ramp::steady(1.0),
            stop: Ramp::steady(1.0),
            length_frames: setup.length_frames,
            onset: Ramp::steady(1.0),
            end_fade: Ramp::new(1.0, 0.0, setup.end_fade_frames.min(end), end),
            envelope,
            scheduled: Vec::with_capacity(MAX_SCHEDULED),
        };
        if setup.has_onset {
            gains.ease_in(0);
        }
        gains
    }

    /// Begins the start ramp at `age`.
    pub(super) fn ease_in(&mut self, age: u64) {
        self.onset = Ramp::new(0.0, 1.0, ONSET_FRAMES, age + ONSET_FRAMES);
    }

    /// Queues a fade. The control side limits their number, so this never allocates.
    pub(super) fn schedule(&mut self, frame: u64, fade: FadeCommand) {
        let index = self.scheduled.partition_point(|&(other, _)| other > frame);
        self.scheduled.insert(index, (frame, fade));
    }

    /// The frames of the fades that wait, the first first.
    pub(super) fn scheduled_frames(&self) -> impl Iterator<Item = u64> {
        self.scheduled.iter().rev().map(|&(frame, _)| frame)
    }

    /// The highest gain that a fade of `wanted` which is due by frame `now` will head for, or 0.
    pub(super) fn due_gain(&self, wanted: GainTarget, now: u64) -> f32 {
        let due = self.scheduled.iter().rev().take_while(|&&(frame, _)| frame <= now);
        due.fold(0.0, |highest, &(_, fade)| match fade {
            FadeCommand::To { target, gain, .. } if target == wanted => gain.max(highest),
            _ => highest,
        })
    }

    pub(super) fn take_due(&mut self, now: u64) -> Option<FadeCommand> {
        self.scheduled.pop_if(|(frame, _)| *frame <= now).map(|(_, fade)| fade)
    }

    /// Whether the voice has a place among the real ones, or is still fading out of it.
    #[inline]
    pub(super) fn has_place(&self, now: u64) -> bool {
        self.place.silent_from().is_none_or(|frame| now < frame)
    }

    pub(super) fn has_envelope(&self) -> bool {
        self.envelope.is_some()
    }

    /// Begins the envelope's release, and returns whether there is an envelope.
    pub(super) fn release(&mut self) -> bool {
        self.envelope.as_mut().map(|it| it.envelope.release()).is_some()
    }

    pub(super) fn has_released(&self, age: u64) -> bool {
        self.envelope.as_ref().is_some_and(|it| it.envelope.is_done() && age >= it.ramp.end)
    }

    /// Steps the envelope if that is due. Returns the frames until its next step or the voice's
    /// end.
    pub(super) fn step_envelope(&mut self, age: u64) -> u64 {
        let next_step = self.envelope.as_mut().map(|it| {
            if age >= it.ramp.end {
                it.envelope.step();
                it.ramp.retarget(it.envelope.gain(), age, it.step_frames);
            }
            it.ramp.end
        });
        next_step.into_iter().chain(self.length_frames).fold(u64::MAX, u64::min) - age
    }

    pub(super) fn apply(&self, gain: &mut BlockGain, span: FrameSpan, age: u64) {
        for ramp in [&self.volume, &self.pause, &self.stop, &self.unmuted, &self.place] {
            gain.multiply(ramp, span);
        }
        let envelope = self.envelope.as_ref().map(|it| &it.ramp);
        for ramp in [&self.onset, &self.end_fade].into_iter().chain(envelope) {
            gain.multiply(ramp, FrameSpan { start: age, ..span });
        }
    }
}
