//! One playing sound on the audio thread.
//!
//! Rendering is three steps: read samples from the splicer, resample them, and sum them on the
//! bus. A block is split at every frame on which something is due, so the output does not depend on
//! the size of the blocks.

mod commands;
pub(crate) mod gains;
mod handover;
pub(crate) mod input;
mod jumps;
mod lifecycle;
mod loading;
mod pitch;
mod reporter;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use self::gains::VoiceGains;
use self::input::InputBuffer;
use self::jumps::Jumps;
use self::lifecycle::Lifecycle;
use self::loading::LoadState;
use self::pitch::PitchGlide;
use self::reporter::Reporter;
use crate::base::error::Error;
use crate::base::planes::Planes;
use crate::dsp::ramp::{BlockGain, FrameSpan};
use crate::dsp::resample::RateConversion;
use crate::mix::command::Start;
use crate::mix::event::{EndReason, EventKind, EventOrder, EventSender, VoiceId};
use crate::mix::groups::GroupTree;
use crate::mix::panner::Panner;
use crate::mix::status::VoiceStatus;
use crate::stream::track::Layers;

/// What the control side builds a voice from.
pub(crate) struct VoiceSetup {
    pub status: Arc<VoiceStatus>,
    pub layers: Layers,
    pub group: usize,
    pub input: InputBuffer,
    pub panner: Panner,
    pub gains: VoiceGains,
    pub conversion: RateConversion,
    pub pitch: f32,
    pub start: Start,
    pub is_paused: bool,
    pub is_raw: bool,
}

/// The block being mixed, and what all voices share while they add to it.
pub(super) struct MixBlock<'a> {
    /// The number of its first output frame.
    pub start: u64,
    pub bus: Planes<'a>,
    pub scratch: &'a mut [f32],
    pub groups: &'a GroupTree,
    pub events: &'a mut EventSender,
    pub starved_frames: u64,
}

pub(crate) struct ActiveVoice {
    life: Lifecycle,
    jumps: Jumps,
    loading: LoadState,
    input: InputBuffer,
    pitch: PitchGlide,
    gains: VoiceGains,
    panner: Panner,
    reporter: Reporter,
    /// A raw voice starts and seeks with no ramp.
    is_raw: bool,
    pub(super) group: usize,
    /// The first of the voices that start when this one ends. The resampler looks ahead into it.
    pub(super) follower: Option<VoiceId>,
}

impl ActiveVoice {
    pub(crate) fn new(id: VoiceId, setup: VoiceSetup) -> Box<Self> {
        let voice = Box::new(Self {
            life: Lifecycle::new(setup.start, setup.is_paused),
            jumps: Jumps::default(),
            loading: LoadState::new(setup.layers),
            input: setup.input,
            pitch: PitchGlide::new(setup.conversion, setup.pitch),
            gains: setup.gains,
            panner: setup.panner,
            reporter: Reporter::new(id, setup.status),
            is_raw: setup.is_raw,
            group: setup.group,
            follower: None,
        });
        voice.publish_hints();
        voice
    }

    pub(crate) fn id(&self) -> VoiceId {
        self.reporter.id
    }

    /// Why the voice failed, if it did. This locks and allocates, so only the control side calls
    /// it.
    pub(crate) fn failure(&mut self) -> Option<Error> {
        let cause = || self.reporter.status.last_failure().or_else(|| self.input.splicer.failure());
        self.life.has_failed().then(cause).flatten()
    }

    /// One past its last frame, once it has ended.
    pub(crate) fn end_frame(&self) -> Option<u64> {
        self.reporter.status.end_frame()
    }

    /// Adds the voice to the block.
    pub(super) fn render(&mut self, block: &mut MixBlock, mut follower: Option<&mut Self>) {
        let (mut now, block_end) = (block.start, block.start + block.bus.len() as u64);
        self.update_length();
        loop {
            if let Some(reason) = self.due_end(now) {
                self.end(block.events, now, reason);
                return self.reporter.status.set_end(now, block_end);
            }
            if now == block_end {
                self.reporter.status.drift.store(self.input.splicer.drift(), Relaxed);
                return self.publish_hints();
            }
            self.do_what_is_due(now);
            let until = self.next_due(now).min(block_end);
            if self.due_end(now).is_some() {
                continue;
            } else if self.is_sounding(now) {
                now += self.render_span(block, now, until - now, follower.as_deref_mut());
            } else {
                self.reporter.halted(now);
                now = until;
            }
        }
    }

    fn is_sounding(&self, now: u64) -> bool {
        self.life.is_playing() && (self.gains.pause.to > 0.0 || now < self.gains.pause.end)
    }

    fn do_what_is_due(&mut self, now: u64) {
        while let Some(fade) = self.gains.take_due(now) {
            self.reporter.status.scheduled.fetch_sub(1, Relaxed);
            self.fade(fade, now);
        }
        self.jump_if_due(now);
        self.life.begin_if_due(now, self.loading.start.is_none());
    }

    /// The next frame after `now` on which something is due.
    fn next_due(&self, now: u64) -> u64 {
        let frames = [
            self.life.start_frame(),
            self.life.stop_frame(),
            self.jumps.frame(),
            self.gains.next_scheduled_frame(),
            Some(self.gains.pause.end),
        ];
        frames.into_iter().flatten().filter(|&frame| frame > now).min().unwrap_or(u64::MAX)
    }

    /// Renders at most `frames` from frame `now`, and returns how many it did.
    fn render_span(
        &mut self,
        block: &mut MixBlock,
        now: u64,
        frames: u64,
        follower: Option<&mut Self>,
    ) -> u64 {
        let (step, filter, steady_frames) = self.pitch.at(now);
        let frames = frames.min(steady_frames).min(self.gains.step_envelope(self.reporter.age));
        self.reporter.moving(now, step.ratio());

        // Read.
        let is_ready = |next: &&mut Self| !next.life.is_playing() && next.loading.start.is_none();
        let next = follower.filter(is_ready).map(|next| &mut next.input);
        let frames = self.input.read(frames as usize, step, filter, next);
        let span = FrameSpan { start: now, frames };
        let is_starved = self.input.is_starved();

        // Resample.
        let samples = self.input.resample(frames, filter, block.scratch, |time, event| {
            self.reporter.report(block.events, now, step.ratio(), EventOrder::Other, time, event);
        });

        // Sum.
        let mut gain = BlockGain::Steady(1.0);
        self.gains.apply(&mut gain, span, self.reporter.age);
        block.groups.apply_volume(self.group, &mut gain, span);
        let offset = (now - block.start) as usize;
        self.panner.mix(&samples, &gain, span, &mut block.bus.span(offset..offset + frames));
        if self.reporter.status.is_metered.load(Relaxed) {
            self.panner.meter(&samples, now, &self.reporter.status);
        }

        if is_starved {
            self.starve(block, span);
        } else {
            self.recover(block, now);
        }
        self.reporter.age += frames as u64;
        frames as u64
    }

    fn due_end(&mut self, now: u64) -> Option<EndReason> {
        let age = self.reporter.age;
        match self.life.due_stop(now) {
            Some(reason) => Some(reason),
            _ if self.has_read_failed() => Some(EndReason::FAILED),
            _ if !self.life.is_playing() => None,
            _ if self.gains.has_released(age) => Some(EndReason::Stopped),
            _ if self.gains.length_frames.is_some_and(|it| age >= it) => Some(EndReason::Finished),
            _ if !self.input.has_ended() => None,
            _ if self.input.splicer.has_failed() => Some(EndReason::FAILED),
            _ => Some(EndReason::Finished),
        }
    }

    fn end(&mut self, events: &mut EventSender, now: u64, reason: EndReason) {
        if self.input.has_ended() {
            let ratio = self.input.step().ratio();
            self.input.finish(|time, event| {
                self.reporter.report(events, now, ratio, EventOrder::End, time, event);
            });
        }
        self.reporter.halted(now);
        self.life.end(&reason, self.reporter.age > 0);
        let sample = self.input.splicer.position();
        self.reporter.post(events, now, EventOrder::End, EventKind::End { sample, reason });
    }
}
