//! Groups with effects. Such a group's voices are summed on a bus of its own:
//!
//! ```text
//! voices -> low-pass -> high-pass -> reverb -> callback -> volume -> limiter -> monitor -> parent
//! ```

use std::cmp::Reverse;
use std::sync::Arc;

use crate::base::planes::Planes;
use crate::base::ring::SampleRing;
use crate::dsp::BLOCK_FRAMES;
use crate::dsp::filter::{FilterPair, Pass};
use crate::dsp::limiter::Limiter;
use crate::dsp::ramp::{BlockGain, FrameSpan};
use crate::dsp::reverb::Reverb;
use crate::mix::controls::GroupControls;
use crate::mix::groups::{GroupNode, GroupTree, MAX_GROUPS, Tap};
use crate::mix::latest::Stamp;

/// The host's own effect. It changes interleaved frames in place.
pub(crate) type EffectCallback = Box<dyn FnMut(&mut [f32]) + Send>;

/// The parts of a bus that are made only when they are first wanted.
pub(crate) enum BusPart {
    Reverb(Option<Box<Reverb>>),
    Callback(Option<EffectCallback>),
    Monitor(Option<Arc<SampleRing>>),
}

pub(crate) struct Bus {
    samples: Box<[f32]>,
    filters: FilterPair,
    reverb: Option<Box<Reverb>>,
    callback: Option<EffectCallback>,
    /// Where the callback's frames are interleaved.
    interleaved: Box<[f32]>,
    limiter: Limiter,
    monitor: Option<Arc<SampleRing>>,
    /// The frame on which the bus is returned to the control side.
    retire_frame: u64,
}

impl Bus {
    /// A bus with every effect off.
    pub(crate) fn new(channels: usize, rate: u32) -> Self {
        Self {
            samples: vec![0.0; channels * BLOCK_FRAMES].into(),
            filters: FilterPair::new(channels, rate),
            reverb: None,
            callback: None,
            interleaved: vec![0.0; channels * BLOCK_FRAMES].into(),
            limiter: Limiter::new(rate),
            monitor: None,
            retire_frame: u64::MAX,
        }
    }

    /// Puts `part` in its place, and returns what was there.
    pub(super) fn attach(&mut self, part: BusPart) -> BusPart {
        use std::mem::replace;
        match part {
            BusPart::Reverb(new) => BusPart::Reverb(replace(&mut self.reverb, new)),
            BusPart::Callback(new) => BusPart::Callback(replace(&mut self.callback, new)),
            BusPart::Monitor(new) => BusPart::Monitor(replace(&mut self.monitor, new)),
        }
    }

    pub(super) fn retire(&mut self, now: u64) {
        let reverb = self.reverb.as_ref().filter(|reverb| now < reverb.active_until());
        self.retire_frame = now + reverb.map_or(0, |reverb| reverb.tail_frames());
    }

    /// Applies the settings that changed up to `limit`. `is_heard` says whether they must glide.
    pub(super) fn take_settings(
        &mut self,
        controls: &GroupControls,
        limit: Stamp,
        now: u64,
        is_heard: impl Fn() -> bool,
    ) {
        for pass in Pass::BOTH {
            if let Some(hz) = controls.cutoffs[pass as usize].take(limit) {
                self.filters.set(pass, hz, now, is_heard());
            }
        }
        if let (Some([wet, decay_seconds]), Some(reverb)) =
            (controls.reverb.take(limit), &mut self.reverb)
        {
            reverb.set(wet, decay_seconds, now);
        }
        if let Some(ceiling) = controls.limiter_ceiling.take(limit) {
            self.limiter.set(ceiling, now);
        }
    }

    /// Whether a tail may be sounding on frame `now`, even with no voice.
    pub(super) fn may_ring(&self, now: u64) -> bool {
        self.callback.is_some() || self.reverb.as_ref().is_some_and(|it| now < it.active_until())
    }

    pub(super) fn tap(&self) -> Option<Tap> {
        // The host's monitors hold the ring's other references.
        let is_monitored = self.monitor.as_ref().is_some_and(|ring| Arc::strong_count(ring) > 1);
        let monitor = is_monitored.then_some(Tap::AfterVolume);
        self.callback.as_ref().map(|_| Tap::BeforeVolume).or(monitor)
    }

    /// The frame from which no effect is at work.
    fn active_until(&self) -> u64 {
        let reverb = self.reverb.as_ref().map_or(0, |reverb| reverb.active_until());
        let until = self.filters.active_until().max(reverb).max(self.limiter.active_until());
        self.tap().map_or(until, |_| u64::MAX).min(self.retire_frame)
    }

    fn planes(&mut self, frames: usize) -> Planes<'_> {
        Planes::new(&mut self.samples, BLOCK_FRAMES).into_span(0..frames)
    }

    fn process(&mut self, node: &GroupNode, span: FrameSpan) {
        let mut samples = Planes::new(&mut self.samples, BLOCK_FRAMES).into_span(0..span.frames);
        self.filters.process(&mut samples, span.start);
        if let Some(reverb) = self.reverb.as_mut().filter(|it| span.start < it.active_until()) {
            reverb.process(&mut samples, span.start);
        }
        if let Some(callback) = &mut self.callback {
            call(callback, &mut samples, &mut self.interleaved);
        }
        let mut gain = BlockGain::Steady(1.0);
        node.apply_volume(&mut gain, span);
        samples.each().for_each(|channel| gain.scale(channel));
        if span.start < self.limiter.active_until() {
            self.limiter.process(&mut samples);
        }
        if let Some(ring) = &self.monitor {
            for (channel, samples) in samples.each().enumerate() {
                ring.write(channel, span.start, samples.iter().copied());
            }
            ring.set_end(span.start + span.frames as u64);
        }
    }
}

fn call(callback: &mut EffectCallback, samples: &mut Planes, interleaved: &mut [f32]) {
    let channels = samples.channel_count();
    let interleaved = &mut interleaved[..channels * samples.len()];
    for (channel, samples) in samples.each().enumerate() {
        interleaved[channel..].iter_mut().step_by(channels).zip(samples).for_each(|(a, b)| *a = *b);
    }
    callback(interleaved);
    for (channel, samples) in samples.each().enumerate() {
        for (sample, &changed) in
            samples.iter_mut().zip(interleaved[channel..].iter().step_by(channels))
        {
            // One NaN would stay in a later filter or reverb for good.
            *sample = if changed.is_finite() { changed } else { 0.0 };
        }
    }
}

/// The output, and the buses of the groups that have had an effect.
pub(super) struct Buses {
    output: Box<[f32]>,
    by_group: Box<[Option<Box<Bus>>]>,
    /// The groups that are buses in this block, each before its ancestors.
    active: Vec<usize>,
}

impl Buses {
    pub(super) fn new(channels: usize) -> Self {
        Self {
            output: vec![0.0; channels * BLOCK_FRAMES].into(),
            by_group: (0..MAX_GROUPS).map(|_| None).collect(),
            active: Vec::with_capacity(MAX_GROUPS),
        }
    }

    /// The output's channels, one block after the other.
    pub(super) fn output(&self) -> &[f32] {
        &self.output
    }

    pub(super) fn of_group(&mut self, group: usize) -> &mut Option<Box<Bus>> {
        &mut self.by_group[group]
    }

    /// Whether a tail may be sounding in `group` or below it.
    pub(super) fn may_ring(&self, group: usize, groups: &GroupTree, now: u64) -> bool {
        let rings =
            |index: usize| self.by_group[index].as_ref().is_some_and(|bus| bus.may_ring(now));
        self.active.iter().any(|&index| groups.is_within(index, group) && rings(index))
    }

    /// The first `frames` of a group's bus, or with `None` of the output.
    pub(super) fn planes(&mut self, group: Option<usize>, frames: usize) -> Planes<'_> {
        match group.and_then(|group| self.by_group[group].as_mut()) {
            Some(bus) => bus.planes(frames),
            None => Planes::new(&mut self.output, BLOCK_FRAMES).into_span(0..frames),
        }
    }

    /// Decides which groups are buses from frame `now`, and passes those that have retired to
    /// `discard`. Returns the frame on which that must be decided again.
    pub(super) fn route(
        &mut self,
        groups: &mut GroupTree,
        now: u64,
        mut discard: impl FnMut(usize, Box<Bus>),
    ) -> u64 {
        let mut next_change = u64::MAX;
        self.active.clear();
        for (group, (node, slot)) in groups.nodes.iter_mut().zip(&mut self.by_group).enumerate() {
            slot.take_if(|bus| bus.retire_frame <= now)
                .into_iter()
                .for_each(|bus| discard(group, bus));
            let until = slot.as_ref().map_or(0, |bus| bus.active_until());
            node.is_bus = now < until;
            node.tap = slot.as_ref().and_then(|bus| bus.tap());
            if node.is_bus {
                self.active.push(group);
                next_change = next_change.min(until);
            }
        }
        self.active.sort_unstable_by_key(|&group| (Reverse(groups.depth(group)), group));
        next_change
    }

    pub(super) fn silence(&mut self, frames: usize) {
        self.planes(None, frames).silence();
        for &group in &self.active {
            self.by_group[group].iter_mut().for_each(|bus| bus.planes(frames).silence());
        }
    }

    /// Runs each bus's effects, and adds it to the next bus above or to the output.
    pub(super) fn mix_down(&mut self, groups: &GroupTree, span: FrameSpan) {
        for index in 0..self.active.len() {
            let (group, mut gain) = (self.active[index], BlockGain::Steady(1.0));
            let Some(mut bus) = self.by_group[group].take() else { continue };
            let node = &groups.nodes[group];
            bus.process(node, span);
            let above = node.parent.and_then(|parent| groups.apply_volume(parent, &mut gain, span));
            for (samples, sums) in
                bus.planes(span.frames).each().zip(self.planes(above, span.frames).each())
            {
                gain.mix(samples, sums);
            }
            self.by_group[group] = Some(bus);
        }
    }
}
