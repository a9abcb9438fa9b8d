//! One playing sound on the audio thread.
//!
//! Rendering is three steps: read samples from the splicer, resample them, and sum them on a bus. A
//! silent voice does none of them, and only keeps its time. A block is split at every frame on
//! which something is due, so the output does not depend on the size of the blocks.

mod commands;
pub(crate) mod gains;
mod grouping;
mod handover;
pub(crate) mod input;
mod jumps;
mod lifecycle;
mod loading;
pub(super) mod parked;
pub(crate) mod pitch;
mod reporter;
mod settings;
mod silence;
mod sleep;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use self::gains::VoiceGains;
use self::grouping::Membership;
use self::input::InputBuffer;
use self::jumps::Jumps;
use self::lifecycle::Lifecycle;
use self::loading::LoadState;
use self::pitch::PitchGlide;
use self::reporter::Reporter;
use self::settings::Spatial;
use self::sleep::Sleep;
use crate::base::error::Error;
use crate::dsp::filter::FilterPair;
use crate::dsp::ramp::{BlockGain, FrameSpan};
use crate::dsp::resample::phase::Phase;
use crate::dsp::resample::{Filter, RateConversion};
use crate::mix::bus::Buses;
use crate::mix::command::Start;
use crate::mix::event::{EndReason, EventKind, EventOrder, EventSender, VoiceId};
use crate::mix::groups::GroupTree;
use crate::mix::panner::Panner;
use crate::mix::space::Scene;
use crate::mix::status::VoiceStatus;
use crate::stream::track::Layers;

/// What the control side builds a voice from. The other settings are in the status's controls.
pub(crate) struct VoiceSetup {
    pub status: Arc<VoiceStatus>,
    pub layers: Layers,
    pub group: usize,
    pub input: InputBuffer,
    pub panner: Panner,
    /// `None` leaves each track at its own pan.
    pub pan: Option<f32>,
    pub gains: VoiceGains,
    pub filters: FilterPair,
    pub conversion: RateConversion,
    pub start: Start,
    pub is_raw: bool,
}

/// What every voice is mixed against.
pub(super) struct Environment {
    /// The number of the next output frame: the first of the block that is being mixed.
    pub now: u64,
    pub groups: GroupTree,
    scene: Scene,
    /// Counts the changes to `scene`, so that a voice can tell whether it has seen the last.
    scene_version: u64,
}

impl Environment {
    pub(super) fn new(groups: GroupTree) -> Self {
        Self { now: 0, groups, scene: Scene::default(), scene_version: 0 }
    }

    pub(super) fn change_scene(&mut self) -> &mut Scene {
        self.scene_version += 1;
        &mut self.scene
    }
}

/// The block being mixed, and what all voices share while they add to it.
pub(super) struct MixBlock<'a> {
    pub env: &'a Environment,
    pub frames: usize,
    pub buses: &'a mut Buses,
    pub scratch: &'a mut [f32],
    pub events: &'a mut EventSender,
    pub counts: BlockCounts,
}

impl MixBlock<'_> {
    /// One past its last frame.
    pub(super) fn end(&self) -> u64 {
        self.env.now + self.frames as u64
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockCounts {
    /// The voices that were mixed on the block's last frame.
    pub real_voices: usize,
    pub starved_frames: u64,
}

pub(crate) struct ActiveVoice {
    sleep: Sleep,
    spatial: Spatial,
    pitch: PitchGlide,
    reporter: Reporter,
    life: Lifecycle,
    membership: Membership,
    priority: u16,
    gains: VoiceGains,
    input: InputBuffer,
    jumps: Jumps,
    loading: LoadState,
    panner: Panner,
    filters: FilterPair,
    is_metered: bool,
    /// A raw voice starts and seeks with no ramp.
    is_raw: bool,
    /// The first of the voices that start when this one ends. The resampler looks ahead into it.
    pub(super) follower: Option<VoiceId>,
}

impl ActiveVoice {
    pub(crate) fn new(id: VoiceId, setup: VoiceSetup) -> Box<Self> {
        let controls = &setup.status.controls;
        let voice = Box::new(Self {
            sleep: Sleep::default(),
            spatial: Spatial::new(controls, setup.pan),
            pitch: PitchGlide::new(setup.conversion, controls.pitch.get()),
            life: Lifecycle::new(setup.start, controls.is_paused.get()),
            membership: Membership::new(setup.group),
            priority: controls.priority.get(),
            reporter: Reporter::new(id, setup.status),
            gains: setup.gains,
            input: setup.input,
            jumps: Jumps::default(),
            loading: LoadState::new(setup.layers),
            panner: setup.panner,
            filters: setup.filters,
            is_metered: false,
            is_raw: setup.is_raw,
            follower: None,
        });
        voice.publish_hints();
        voice
    }

    /// Makes a voice that has not been sent yet end as stolen, before it sounds.
    pub(crate) fn steal_unheard(&mut self) {
        self.fade_out(0, 0, true);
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

    pub(super) fn has_ended(&self) -> bool {
        self.life.has_ended()
    }

    /// Adds the voice to the block.
    pub(super) fn render(&mut self, block: &mut MixBlock, mut follower: Option<&mut Self>) {
        let (mut now, block_end, groups) = (block.env.now, block.end(), &block.env.groups);
        self.wake(now);
        self.update_length();
        let mut is_real = false;
        loop {
            if let Some(reason) = self.due_end(now) {
                self.end(block.events, now, reason);
                return self.reporter.status.set_end(now, block_end);
            }
            if now == block_end {
                block.counts.real_voices += usize::from(is_real);
                self.reporter.status.drift.store(self.input.splicer.drift(), Relaxed);
                self.publish_hints();
                return self.sleep_if_idle(now, groups);
            }
            self.do_what_is_due(now);
            let until = self.next_due(now, groups).min(block_end);
            is_real = self.is_sounding(now) && !self.is_silent(now, groups);
            if self.due_end(now).is_some() {
                continue;
            } else if self.is_sounding(now) {
                self.reporter.status.is_virtual.store(!is_real, Relaxed);
                now += self.play_span(block, now..until, is_real, follower.as_deref_mut());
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
            self.begin_scheduled(fade, now);
        }
        self.jump_if_due(now);
        self.life.begin_if_due(now, self.loading.start.is_none());
    }

    /// The next frame after `now` on which something is due.
    fn next_due(&self, now: u64, groups: &GroupTree) -> u64 {
        let frames = [
            self.life.start_frame(),
            self.life.stop_frame(),
            self.jumps.frame(),
            self.gains.scheduled_frames().next(),
            Some(self.gains.pause.end),
            self.silent_from(groups),
            self.next_stem_mute(now),
        ];
        frames.into_iter().flatten().filter(|&frame| frame > now).min().unwrap_or(u64::MAX)
    }

    /// Plays some or all of `frames`, and returns how many it did.
    fn play_span(
        &mut self,
        block: &mut MixBlock,
        frames: Range<u64>,
        is_real: bool,
        follower: Option<&mut Self>,
    ) -> u64 {
        let (now, max_frames) = (frames.start, frames.end - frames.start);
        let (step, steady_frames) = self.pitch.step_at(now);
        let max_frames =
            max_frames.min(steady_frames).min(self.gains.step_envelope(self.reporter.age));
        self.reporter.moving(now, step.ratio());

        let filter = self.pitch.filter_at(now);
        let frames = if is_real || !self.loading.can_skip {
            self.mute_silent_stems(now);
            let is_ready =
                |next: &&mut Self| !next.life.is_playing() && next.loading.start.is_none();
            let next = follower.filter(is_ready).map(|next| &mut next.input);
            self.input.read(max_frames as usize, step, filter, next)
        } else {
            self.input.skip(max_frames as usize, step, self.gains.has_place(now))
        };
        let span = FrameSpan { start: now, frames };
        let is_starved = self.input.is_starved();
        let phase = self.input.advance(frames, |time, event| {
            self.reporter.report(block.events, now, step.ratio(), EventOrder::Other, time, event);
        });
        if is_real {
            self.mix(block, span, phase, filter);
        } else {
            self.filters.reset_all();
        }

        if is_starved {
            self.starve(block, span);
        } else {
            self.recover(block, now);
        }
        self.reporter.age += frames as u64;
        frames as u64
    }

    /// Resamples the `span` that was just read from `phase`, filters it, and sums it on its bus.
    fn mix(&mut self, block: &mut MixBlock, span: FrameSpan, phase: Phase, filter: Filter) {
        let is_filtered = span.start < self.filters.active_until();
        let mut samples =
            self.input.resample(phase, span.frames, filter, block.scratch, is_filtered);
        for (channel, is_muted) in self.panner.muted_channels(span.start).filter(|_| is_filtered) {
            match is_muted {
                true => self.filters.reset(channel),
                false => {
                    self.filters.process_channel(channel, samples.channel_mut(channel), span.start)
                }
            }
        }
        let offset = (span.start - block.env.now) as usize;
        for (group, share) in self.membership.shares(span.start) {
            let mut gain = BlockGain::Steady(1.0);
            self.gains.apply(&mut gain, span, self.reporter.age);
            gain.multiply(share, span);
            let bus = block.env.groups.apply_volume(group, &mut gain, span);
            let mut bus =
                block.buses.planes(bus, block.frames).into_span(offset..offset + span.frames);
            self.panner.mix(&samples, &gain, span, &mut bus);
        }
        if self.is_metered {
            self.panner.meter(&samples, span.start, &self.reporter.status);
        }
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
