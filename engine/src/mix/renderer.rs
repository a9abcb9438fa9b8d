//! The mixer. A device's thread, a host's callback and an offline loop all drive the same one.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use crate::base::error::Result;
use crate::base::limits::MAX_CHANNELS;
use crate::base::planes::Planes;
use crate::dsp::BLOCK_FRAMES;
use crate::dsp::level::peak;
use crate::dsp::simd::vectorised;
use crate::mix::DECLICK_FRAMES;
use crate::mix::clock::OutputClock;
use crate::mix::command::{GroupCommand, JumpCommand, VoiceCommand};
use crate::mix::event::{Event, EventSender, VoiceId};
use crate::mix::groups::{GroupNode, GroupTree};
use crate::mix::space::Listener;
use crate::mix::speakers::Speakers;
use crate::mix::status::EngineStatus;
use crate::mix::voice::{ActiveVoice, MixBlock};
use crate::stream::cursor::Cursor;

pub(crate) enum Command {
    Play(Box<ActiveVoice>),
    Voice(VoiceId, VoiceCommand),
    Group(usize, GroupCommand),
    Listener(Listener),
}

/// Memory that is returned to the control side to be freed. Each command brings at most one such
/// item, though a voice may keep it for a while.
pub(crate) enum Garbage {
    Voice(Box<ActiveVoice>),
    Cursor(#[expect(dead_code, reason = "it is only here to be dropped")] Cursor),
}

/// Commands that may wait for one `render`.
const MAX_COMMANDS: usize = 4096;
/// Events that may wait for the game.
pub(crate) const MAX_EVENTS: usize = 8192;

pub(crate) struct RendererSetup {
    pub rate: u32,
    pub speakers: Speakers,
    pub voices: usize,
    pub events: usize,
    pub decodes_ahead: bool,
    pub clock: OutputClock,
}

/// The control side's ends of the rings.
pub(crate) struct ControlRings {
    pub commands: HeapProd<Command>,
    pub events: HeapCons<Event>,
    /// It cannot overflow as long as it is emptied before each command is sent.
    pub garbage: HeapCons<Garbage>,
    /// The most voices that the renderer can hold. It is above the configured limit, because a
    /// stolen voice stays until it has faded out.
    pub voice_capacity: usize,
}

/// Makes the sound of an [`Engine`](crate::Engine). Call [`render`](Self::render) from an audio
/// callback, or in a loop with [`prepare`](Self::prepare) to work offline.
///
/// One thread at a time drives it, and that is the *audio thread*. Dropping it frees memory and may
/// wait for the loader threads, so do not drop it in an audio callback.
pub struct Renderer {
    setup: RendererSetup,
    now: u64,
    /// In the order of their ids, which is also the order that they are summed in.
    #[expect(
        clippy::vec_box,
        reason = "a voice comes and goes in its box, so that no memory is freed here"
    )]
    voices: Vec<Box<ActiveVoice>>,
    groups: GroupTree,
    listener: Listener,
    bus: Box<[f32]>,
    scratch: Box<[f32]>,
    commands: HeapCons<Command>,
    garbage: HeapProd<Garbage>,
    events: EventSender,
    status: Arc<EngineStatus>,
    kept_alive: Option<Arc<dyn Send + Sync>>,
}

impl Renderer {
    pub(crate) fn new(setup: RendererSetup, status: Arc<EngineStatus>) -> (Self, ControlRings) {
        let voice_capacity = setup.voices + MAX_COMMANDS;
        let (command_sender, commands) = HeapRb::new(MAX_COMMANDS).split();
        let (event_sender, events) = HeapRb::new(setup.events).split();
        let (garbage, garbage_receiver) =
            HeapRb::new(2 * voice_capacity + MAX_COMMANDS + 1).split();
        let renderer = Self {
            now: 0,
            voices: Vec::with_capacity(voice_capacity),
            groups: GroupTree::new(),
            listener: Listener::default(),
            bus: vec![0.0; setup.speakers.channels() * BLOCK_FRAMES].into(),
            scratch: vec![0.0; MAX_CHANNELS * BLOCK_FRAMES].into(),
            commands,
            garbage,
            events: EventSender::new(event_sender),
            status,
            kept_alive: None,
            setup,
        };
        (
            renderer,
            ControlRings {
                commands: command_sender,
                events,
                garbage: garbage_receiver,
                voice_capacity,
            },
        )
    }

    /// Holds `owner` until the renderer is dropped.
    pub(crate) fn keep_alive(&mut self, owner: Arc<dyn Send + Sync>) {
        self.kept_alive = Some(owner);
    }

    /// Overwrites `out` with the next output frames, interleaved. Samples that make no whole frame
    /// are set to 0. The sound is the same however it is divided between calls.
    ///
    /// This never locks, allocates, frees, reads a file or panics.
    pub fn render(&mut self, out: &mut [f32]) {
        self.take_commands();
        let channels = self.setup.speakers.channels();
        let (mut left, rest) = out.split_at_mut(out.len() - out.len() % channels);
        rest.fill(0.0);
        while !left.is_empty() {
            let block;
            (block, left) = left.split_at_mut(left.len().min(channels * self.next_block_frames()));
            self.mix(block.len() / channels);
            interleave(&self.bus, block);
            self.status.peak_bits.fetch_max(peak(block).to_bits(), Relaxed);
        }
    }

    /// Waits until every byte that the next `frames` may need is in memory, so that no voice
    /// starves. Offline, call it before each [`render`](Self::render). Never call it in real time.
    ///
    /// # Errors
    /// The first read that failed. Its voice ends with the same error, and the others are prepared.
    pub fn prepare(&mut self, frames: usize) -> Result<()> {
        self.take_commands();
        let each = self
            .voices
            .iter_mut()
            .map(|voice| voice.prepare(self.now, frames, self.setup.decodes_ahead));
        each.reduce(Result::and).unwrap_or(Ok(()))
    }

    /// The number of the next output frame: how many have been rendered.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Output frames per second.
    pub fn rate(&self) -> u32 {
        self.setup.rate
    }

    /// The output's speaker layout.
    pub fn speakers(&self) -> Speakers {
        self.setup.speakers
    }

    /// The clock on which the host reports when rendered frames are heard.
    pub fn output_clock(&self) -> OutputClock {
        self.setup.clock.started()
    }

    fn take_commands(&mut self) {
        // Takes only the commands already queued, so that a busy sender cannot hold up the audio
        // thread.
        for _ in 0..self.commands.occupied_len() {
            match self.commands.try_pop() {
                Some(Command::Play(voice)) => self.admit(voice),
                Some(Command::Voice(id, change)) => self.change_voice(id, change),
                Some(Command::Group(group, change)) => self.change_group(group, change),
                Some(Command::Listener(listener)) => {
                    self.listener = listener;
                    self.voices
                        .iter_mut()
                        .for_each(|voice| voice.listener_moved(&listener, self.now));
                }
                None => break,
            }
        }
    }

    fn admit(&mut self, mut voice: Box<ActiveVoice>) {
        let leader = voice.leader().and_then(|leader| find(&mut self.voices, leader));
        voice.join(self.now, &self.listener, &self.groups, leader);
        self.voices.push(voice);
    }

    fn change_voice(&mut self, id: VoiceId, change: VoiceCommand) {
        let mut discard = |cursor| discard(&mut self.garbage, Garbage::Cursor(cursor));
        match (find(&mut self.voices, id), change) {
            (Some(voice), change) => voice.apply(change, self.now, &self.listener, &mut discard),
            (
                None,
                VoiceCommand::Jump(JumpCommand { cursor, .. }) | VoiceCommand::Cued(_, cursor),
            ) => discard(cursor),
            (None, _) => {}
        }
    }

    fn change_group(&mut self, group: usize, change: GroupCommand) {
        match change {
            GroupCommand::Create { parent } => {
                self.groups.0[group] = GroupNode::under(Some(parent))
            }
            GroupCommand::Volume { target, frames } => {
                let is_heard = self.voices.iter().any(|voice| {
                    voice.is_heard(self.now) && self.groups.is_within(voice.group, group)
                });
                let usual_frames = if is_heard { DECLICK_FRAMES } else { 0 };
                self.groups.0[group].volume.retarget(
                    target,
                    self.now,
                    frames.unwrap_or(usual_frames),
                );
            }
            GroupCommand::Pause(is_paused) => {
                self.groups.0[group].is_paused = is_paused;
                self.voices
                    .iter_mut()
                    .for_each(|voice| voice.group_pause_changed(&self.groups, self.now));
            }
            GroupCommand::Stop => {
                for voice in
                    self.voices.iter_mut().filter(|voice| self.groups.is_within(voice.group, group))
                {
                    voice.stop(self.now);
                }
            }
        }
    }

    /// How many frames can be mixed at once. Voices render a whole block in turn, so a block must
    /// end wherever a waiting follower may be stopped. Otherwise its leader could hand over to a
    /// voice that is already gone.
    fn next_block_frames(&self) -> usize {
        let frames = self.voices.iter().filter_map(|voice| voice.may_leave_chain_at());
        let clear = frames.map(|frame| frame.saturating_sub(self.now)).min().unwrap_or(u64::MAX);
        clear.clamp(1, BLOCK_FRAMES as u64) as usize
    }

    /// Sums every voice on the bus.
    fn mix(&mut self, frames: usize) {
        let mut block = MixBlock {
            start: self.now,
            bus: Planes::new(&mut self.bus, BLOCK_FRAMES).into_span(0..frames),
            scratch: &mut self.scratch,
            groups: &self.groups,
            events: &mut self.events,
            starved_frames: 0,
        };
        block.bus.silence();
        for index in 0..self.voices.len() {
            let (earlier, rest) = self.voices.split_at_mut(index);
            let Some((voice, later)) = rest.split_first_mut() else { break };
            // A leader is older than its followers, so it has rendered this block already.
            if let Some(leader) = voice.leader().and_then(|leader| find(earlier, leader))
                && let Some(end) = leader.end_frame()
            {
                voice.follow(leader, end);
            }
            let (leader, follower) =
                (voice.leader(), voice.follower.and_then(|id| find(later, id)));
            voice.render(&mut block, follower);
            // If a waiting voice ends, its follower becomes its leader's follower.
            if voice.end_frame().is_some()
                && let Some(leader) = leader.and_then(|leader| find(earlier, leader))
                && leader.follower == Some(voice.id())
            {
                leader.follower = voice.follower;
            }
        }
        self.status.starved_frames.fetch_add(block.starved_frames, Relaxed);

        for voice in self.voices.extract_if(.., |voice| voice.end_frame().is_some()) {
            discard(&mut self.garbage, Garbage::Voice(voice));
        }
        self.status.lost_events.fetch_add(self.events.send(), Relaxed);
        self.now += frames as u64;
        self.status.frames.store(self.now, Release);
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.status.is_closed.store(true, Relaxed);
    }
}

fn find(voices: &mut [Box<ActiveVoice>], id: VoiceId) -> Option<&mut ActiveVoice> {
    let place = voices.binary_search_by_key(&id, |voice| voice.id()).ok()?;
    Some(&mut voices[place])
}

fn discard(ring: &mut HeapProd<Garbage>, garbage: Garbage) {
    // The ring is sized so that it never fills. If it did, a leak would be better than a free here.
    std::mem::forget(ring.try_push(garbage));
}

fn interleave(bus: &[f32], out: &mut [f32]) {
    vectorised(
        #[inline(always)]
        || match bus.as_chunks::<BLOCK_FRAMES>().0 {
            [left, right] => {
                for (frame, (&left, &right)) in
                    out.as_chunks_mut().0.iter_mut().zip(left.iter().zip(right))
                {
                    *frame = [left, right];
                }
            }
            channels => {
                for (at, frame) in out.chunks_mut(channels.len()).enumerate() {
                    frame
                        .iter_mut()
                        .zip(channels)
                        .for_each(|(sample, channel)| *sample = channel[at]);
                }
            }
        },
    );
}
