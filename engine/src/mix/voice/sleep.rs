//! A voice with nothing to do for a while is asleep: blocks are mixed without looking at it.
//!
//! A paused or waiting voice simply stands. A virtual voice *coasts*: only its resampler's phase
//! moves, and only when it is asked for. It wakes before its next wrap, startpoint, jump or end.

use std::sync::atomic::Ordering::Relaxed;

use crate::dsp::resample::RateConversion;
use crate::mix::groups::GroupTree;
use crate::mix::ranking::Claim;
use crate::mix::voice::ActiveVoice;
use crate::mix::voice::input::CoastingPhase;
use crate::mix::voice::pitch::playable;
use crate::mix::voice::reporter::Reporter;

/// Keeps the phase's arithmetic far from overflow.
const MAX_COAST_SAMPLES: usize = 1 << 20;
/// A streamed voice wakes this often, to tell the loader where it is and to hear of failed reads.
const STREAMED_WAKES_PER_SECOND: u32 = 8;

#[derive(Default)]
pub(super) struct Sleep {
    /// The latest frame to wake on. 0 while the voice is awake.
    due: u64,
    pub coast: Option<Coast>,
    /// [`ActiveVoice::own_claim`], which cannot change while the voice is asleep.
    pub claim: Option<Claim>,
}

#[derive(Clone, Copy)]
pub(super) struct Coast {
    phase: CoastingPhase,
    /// The frame that the phase has been moved up to.
    since: u64,
    conversion: RateConversion,
    /// The pitch without the Doppler shift.
    pitch: f32,
    /// The latest frame to wake on, at any speed.
    due: u64,
    /// The frame to wake on at the present speed.
    pub wake_frame: u64,
}

impl Coast {
    /// Changes speed on frame `now`.
    #[inline]
    pub(super) fn set_doppler(&mut self, doppler: f32, now: u64, reporter: &mut Reporter) {
        self.catch_up(now, reporter);
        self.phase.step = self.conversion.step(playable(self.pitch * doppler));
        reporter.moving(now, self.phase.step.ratio());
        self.find_wake_frame();
    }

    #[inline]
    fn find_wake_frame(&mut self) {
        let frames = self.phase.frames_left().saturating_sub(1);
        self.wake_frame = self.due.min(self.since + frames as u64);
    }

    /// Moves the phase up to frame `now`.
    #[inline]
    fn catch_up(&mut self, now: u64, reporter: &mut Reporter) {
        let frames = now - std::mem::replace(&mut self.since, now);
        self.phase.advance(frames as usize);
        reporter.age += frames;
    }
}

impl ActiveVoice {
    /// Blocks that end by this frame can leave the voice alone. 0 while it is awake.
    #[inline]
    pub(in crate::mix) fn wake_frame(&self) -> u64 {
        self.sleep.coast.as_ref().map_or(self.sleep.due, |coast| coast.wake_frame)
    }

    #[inline]
    pub(super) fn is_coasting(&self) -> bool {
        self.sleep.coast.is_some()
    }

    /// Puts the voice to sleep at the end of a block, if nothing is due soon.
    pub(super) fn sleep_if_idle(&mut self, now: u64, groups: &GroupTree) {
        let is_sounding = self.is_sounding(now);
        let can_coast = || self.input.is_skipping() && !self.gains.has_envelope();
        if is_sounding && !can_coast() || self.is_waiting_on_another() || self.is_changing(now) {
            return;
        }
        let rate = self.pitch.conversion.output_rate;
        let poll = self.is_streamed().then(|| now + u64::from(rate / STREAMED_WAKES_PER_SECOND));
        let end = self.gains.length_frames.map(|it| now.saturating_add(it - self.reporter.age));
        let next_due = self.next_due(now - 1, groups);
        // An end is found in the block that leads up to it, so the voice wakes a frame early.
        let due = poll.into_iter().chain(end.filter(|_| is_sounding)).fold(next_due, u64::min) - 1;
        let coast = is_sounding.then(|| {
            let phase = self.input.begin_coasting(MAX_COAST_SAMPLES);
            let (conversion, pitch) = (self.pitch.conversion, self.pitch.target());
            let mut coast = Coast { phase, since: now, conversion, pitch, due, wake_frame: due };
            coast.find_wake_frame();
            coast
        });
        self.sleep = Sleep { due, coast, claim: Some(self.own_claim(now)) };
    }

    /// Whether the voice waits for a leader or a loader, which it must look at in every block.
    fn is_waiting_on_another(&self) -> bool {
        self.leader().is_some() || self.loading.is_waiting() || self.jumps.loading().is_some()
    }

    /// Whether its level or its pitch is still on a ramp.
    fn is_changing(&self, now: u64) -> bool {
        let mut ramps =
            [&self.gains.volume, &self.gains.unmuted].into_iter().chain(&self.panner.stem_gains);
        ramps.any(|ramp| now < ramp.end) || self.pitch.is_gliding(now)
    }

    /// Makes the voice's state that of frame `now`, so that it can be changed or rendered.
    #[inline]
    pub(in crate::mix) fn wake(&mut self, now: u64) {
        if let Some(mut coast) = std::mem::take(&mut self.sleep).coast {
            coast.catch_up(now, &mut self.reporter);
            self.input.finish_coasting(coast.phase);
        }
    }

    /// Changes the Doppler shift. A coasting voice changes speed without waking.
    #[inline]
    pub(super) fn set_doppler(&mut self, doppler: f32, now: u64) {
        self.pitch.doppler = doppler;
        if let Some(coast) = &mut self.sleep.coast {
            coast.set_doppler(doppler, now, &mut self.reporter);
        }
        self.publish_speed(now);
    }

    /// Tells the loader how fast the voice reads, and readies the step of one that has not begun.
    #[inline]
    pub(super) fn publish_speed(&mut self, now: u64) {
        if self.reporter.age == 0 {
            self.input.set_step(self.pitch.step_at(now).0);
        }
        if self.is_streamed() {
            self.reporter.status.pitch_bits.store(self.pitch.highest(now).to_bits(), Relaxed);
        }
    }
}
