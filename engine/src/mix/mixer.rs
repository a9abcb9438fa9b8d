//! The state of the mix, and what commands and settings do to it.

use std::sync::Arc;

use ringbuf::HeapProd;
use ringbuf::traits::Producer;

use crate::base::error::Result;
use crate::base::limits::MAX_CHANNELS;
use crate::dsp::BLOCK_FRAMES;
use crate::dsp::ramp::FrameSpan;
use crate::mix::DECLICK_FRAMES;
use crate::mix::bus::Buses;
use crate::mix::command::{GroupCommand, JumpCommand, VoiceCommand};
use crate::mix::controls::{EngineControls, GroupControls};
use crate::mix::event::{EventSender, VoiceId};
use crate::mix::groups::GroupTree;
use crate::mix::latest::Stamp;
use crate::mix::message::{Command, Garbage};
use crate::mix::ranking::Ranking;
use crate::mix::voice::{BlockCounts, Environment, MixBlock};
use crate::mix::voice_list::VoiceList;

pub(super) struct Mixer {
    env: Environment,
    voices: VoiceList,
    ranking: Ranking,
    buses: Buses,
    scratch: Box<[f32]>,
    garbage: HeapProd<Garbage>,
}

impl Mixer {
    pub(super) fn new(
        channels: usize,
        voice_capacity: usize,
        master: Arc<GroupControls>,
        garbage: HeapProd<Garbage>,
    ) -> Self {
        Self {
            env: Environment::new(GroupTree::new(master)),
            voices: VoiceList::new(voice_capacity),
            ranking: Ranking::new(voice_capacity),
            buses: Buses::new(channels),
            scratch: vec![0.0; MAX_CHANNELS * BLOCK_FRAMES].into(),
            garbage,
        }
    }

    /// The number of the next output frame.
    pub(super) fn now(&self) -> u64 {
        self.env.now
    }

    /// The last block's channels, one after the other.
    pub(super) fn output(&self) -> &[f32] {
        self.buses.output()
    }

    /// Carries out a command that was sent at `stamp`.
    pub(super) fn apply(&mut self, command: Command, stamp: Stamp) {
        // A loader's cursor comes at no fixed time, so it must not change which voices are real.
        if !matches!(command, Command::Voice(_, VoiceCommand::Cued(..))) {
            self.ranking.invalidate();
        }
        match command {
            Command::Play(voice) => self.voices.admit(voice, &self.env, stamp),
            Command::Voice(id, command) => self.command_voice(id, command, stamp),
            Command::Group(group, command) => self.command_group(group, command, stamp),
        }
    }

    fn command_voice(&mut self, id: VoiceId, command: VoiceCommand, stamp: Stamp) {
        let mut discard = |cursor| discard(&mut self.garbage, Garbage::Cursor(cursor));
        let mut command = Some(command);
        self.voices.command(id, &self.env, stamp, |voice| {
            command.take().into_iter().for_each(|it| voice.apply(it, &self.env, &mut discard));
        });
        // The voice has ended.
        if let Some(
            VoiceCommand::Jump(JumpCommand { cursor, .. }) | VoiceCommand::Cued(_, cursor),
        ) = command
        {
            discard(cursor);
        }
    }

    fn command_group(&mut self, group: usize, command: GroupCommand, stamp: Stamp) {
        let now = self.env.now;
        let garbage = match (command, self.buses.of_group(group)) {
            (GroupCommand::Create { parent, controls }, _) => {
                self.voices.forget_group(group, &self.env);
                self.env.groups.create(group, parent, controls).map(Garbage::Group)
            }
            (GroupCommand::Fade { target, frames }, _) => {
                self.env.groups.nodes[group].volume.retarget(target, now, frames);
                None
            }
            (GroupCommand::Stop, _) => {
                self.voices.command_group(group, &self.env, stamp, |voice| voice.stop(now));
                None
            }
            (GroupCommand::AddBus(bus), slot) => {
                slot.replace(bus).map(|old| Garbage::Bus(group, old))
            }
            (GroupCommand::Attach(part), Some(bus)) => {
                let old = bus.attach(part);
                self.env.groups.nodes[group].tap = bus.tap();
                Some(Garbage::BusPart(old))
            }
            (GroupCommand::Attach(part), None) => Some(Garbage::BusPart(part)),
            (GroupCommand::Retire, bus) => {
                bus.iter_mut().for_each(|bus| bus.retire(now));
                None
            }
        };
        garbage.into_iter().for_each(|garbage| discard(&mut self.garbage, garbage));
    }

    /// Applies the engine's and the groups' settings, as far as they changed up to `limit`.
    pub(super) fn take_shared_settings(&mut self, controls: &EngineControls, limit: Stamp) {
        if !controls.changes.take(limit) {
            return;
        }
        // A pause decides whether a change is ramped, so it keeps its place among the changes.
        while let Some((stamp, group)) = self.next_pause(limit) {
            self.take_values(controls, stamp);
            self.voices.take_settings(&self.env, stamp);
            let Environment { groups, now, .. } = &mut self.env;
            let is_heard = self.voices.is_heard(group, groups, *now);
            let node = &mut groups.nodes[group];
            node.is_paused = node.controls.is_paused.take(stamp).unwrap_or(node.is_paused);
            groups.inherit_pauses(*now, if is_heard { DECLICK_FRAMES } else { 0 });
            self.voices.take_settings(&self.env, stamp);
        }
        self.take_values(controls, limit);
    }

    /// The first of the pauses and resumes that wait, with its group.
    fn next_pause(&self, limit: Stamp) -> Option<(Stamp, usize)> {
        let nodes = self.env.groups.nodes.iter().enumerate();
        nodes
            .filter_map(|(group, node)| Some((node.controls.is_paused.waiting(limit)?, group)))
            .min()
    }

    fn take_values(&mut self, controls: &EngineControls, limit: Stamp) {
        if let Some(listener) = controls.listener.take(limit) {
            self.env.change_scene().listener = listener;
        }
        if let Some(space) = controls.space.take(limit) {
            self.env.change_scene().space = space;
        }
        if let Some(count) = controls.real_voices.take(limit) {
            self.ranking.set_real_voices(count.map(|count| count as usize));
        }
        (0..self.env.groups.nodes.len()).for_each(|group| self.take_group_values(group, limit));
    }

    fn take_group_values(&mut self, group: usize, limit: Stamp) {
        let Environment { groups, now, .. } = &mut self.env;
        let (now, controls) = (*now, &groups.nodes[group].controls);
        let may_ring = self.buses.may_ring(group, groups, now);
        let is_heard = || may_ring || self.voices.is_heard(group, groups, now);
        if let Some(bus) = self.buses.of_group(group) {
            bus.take_settings(controls, limit, now, is_heard);
        }
        let volume = controls.volume.set.take(limit);
        let unmuted = controls.is_muted.take(limit).map(|is_muted| f32::from(!is_muted));
        let frames = if volume.or(unmuted).is_some() && is_heard() { DECLICK_FRAMES } else { 0 };
        let pitch = controls.pitch.take(limit);

        let node = &mut groups.nodes[group];
        volume.inspect(|&volume| node.volume.retarget(volume, now, frames));
        unmuted.inspect(|&unmuted| node.unmuted.retarget(unmuted, now, frames));
        if let Some(pitch) = pitch {
            node.pitch = pitch;
            groups.inherit_pitches();
        }
    }

    /// Applies every voice's settings up to `limit`, and what has changed around it.
    pub(super) fn take_voice_settings(&mut self, limit: Stamp) {
        self.voices.take_settings(&self.env, limit);
        self.ranking.invalidate();
    }

    /// Loads all that the next `frames` may need. It blocks, so it is only for offline renders.
    pub(super) fn prepare(&mut self, frames: usize, in_parallel: bool) -> Result<()> {
        self.voices.rank(&mut self.ranking, &self.env);
        let (now, mut outcome) = (self.env.now, Ok(()));
        self.voices.prepare(now, now.saturating_add(frames as u64), |voice| {
            let prepared = voice.prepare(&self.env, frames, in_parallel);
            outcome = std::mem::replace(&mut outcome, Ok(())).and(prepared);
        });
        outcome
    }

    /// Mixes one block of at most `max_frames`, and returns its length.
    pub(super) fn mix(
        &mut self,
        max_frames: usize,
        events: &mut EventSender,
    ) -> (usize, BlockCounts) {
        let now = self.env.now;
        self.voices.rank(&mut self.ranking, &self.env);
        let retired = |group, bus| discard(&mut self.garbage, Garbage::Bus(group, bus));
        let next_routing = self.buses.route(&mut self.env.groups, now, retired);
        let end = next_routing.min(self.ranking.next_frame()).min(self.voices.next_chain_change());
        let frames =
            (end.saturating_sub(now).clamp(1, BLOCK_FRAMES as u64) as usize).min(max_frames);

        self.buses.silence(frames);
        let (env, buses, scratch) = (&self.env, &mut self.buses, &mut *self.scratch);
        let mut block =
            MixBlock { env, frames, buses, scratch, events, counts: BlockCounts::default() };
        self.voices.render(&mut block, |voice| discard(&mut self.garbage, Garbage::Voice(voice)));
        let counts = block.counts;
        self.buses.mix_down(&self.env.groups, FrameSpan { start: now, frames });

        self.env.now += frames as u64;
        self.env.groups.publish_clocks(self.env.now);
        (frames, counts)
    }
}

fn discard(ring: &mut HeapProd<Garbage>, garbage: Garbage) {
    // The ring is sized so that it never fills. If it did, a leak would be better than a free here.
    std::mem::forget(ring.try_push(garbage));
}
