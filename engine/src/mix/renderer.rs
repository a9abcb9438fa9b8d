//! The audio thread's entry. A device's thread, a host's callback and an offline loop all use it.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use ringbuf::traits::{Consumer, Observer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use crate::base::error::Result;
use crate::dsp::BLOCK_FRAMES;
use crate::dsp::level::peak;
use crate::dsp::simd::vectorised;
use crate::mix::clock::OutputClock;
use crate::mix::controls::GroupControls;
use crate::mix::event::{Event, EventSender};
use crate::mix::groups::MAX_GROUPS;
use crate::mix::latest::Stamp;
use crate::mix::message::{Command, Garbage};
use crate::mix::mixer::Mixer;
use crate::mix::speakers::Speakers;
use crate::mix::status::EngineStatus;

/// Commands that may wait for one `render`. The ring also has room to stop each voice once.
pub(crate) const MAX_COMMANDS: usize = 4096;
/// Events that may wait for the game.
pub(crate) const MAX_EVENTS: usize = 8192;

pub(crate) struct RendererSetup {
    pub rate: u32,
    pub speakers: Speakers,
    pub voices: usize,
    pub events: usize,
    pub decodes_ahead: bool,
    pub clock: OutputClock,
    pub master: Arc<GroupControls>,
}

/// The control side's ends of the rings.
pub(crate) struct ControlRings {
    pub commands: HeapProd<(Stamp, Command)>,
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
    mixer: Mixer,
    commands: HeapCons<(Stamp, Command)>,
    events: EventSender,
    status: Arc<EngineStatus>,
    kept_alive: Option<Box<dyn Send + Sync>>,
}

impl Renderer {
    pub(crate) fn new(setup: RendererSetup, status: Arc<EngineStatus>) -> (Self, ControlRings) {
        let voice_capacity = setup.voices + MAX_COMMANDS;
        let (command_sender, commands) = HeapRb::new(MAX_COMMANDS + voice_capacity).split();
        let (event_sender, events) = HeapRb::new(setup.events).split();
        let (garbage, garbage_receiver) =
            HeapRb::new(2 * voice_capacity + MAX_COMMANDS + MAX_GROUPS + 1).split();
        let master = Arc::clone(&setup.master);
        let renderer = Self {
            mixer: Mixer::new(setup.speakers.channels(), voice_capacity, master, garbage),
            commands,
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
    pub(crate) fn keep_alive(&mut self, owner: Box<dyn Send + Sync>) {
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
            let (frames, counts) = self.mixer.mix(left.len() / channels, &mut self.events);
            let block;
            (block, left) = left.split_at_mut(frames * channels);
            interleave(self.mixer.output(), block);

            let status = &self.status;
            status.peak_bits.fetch_max(peak(block).to_bits(), Relaxed);
            status.real_voices.store(counts.real_voices, Relaxed);
            status.starved_frames.fetch_add(counts.starved_frames, Relaxed);
            status.lost_events.fetch_add(self.events.send(), Relaxed);
            status.frames.store(self.mixer.now(), Release);
        }
    }

    /// Waits until every byte that the next `frames` may need is in memory, so that no voice
    /// starves. Offline, call it before each [`render`](Self::render). Never call it in real time.
    ///
    /// # Errors
    /// The first read that failed. Its voice ends with the same error, and the others are prepared.
    pub fn prepare(&mut self, frames: usize) -> Result<()> {
        self.take_commands();
        self.mixer.prepare(frames, self.setup.decodes_ahead)
    }

    /// The number of the next output frame: how many have been rendered.
    pub fn now(&self) -> u64 {
        self.mixer.now()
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

    /// Applies the queued commands and the changed settings, in the order that they were sent.
    fn take_commands(&mut self) {
        let (limit, mut has_changes) = self.status.stamps.take();
        // Takes only the commands already queued, so that a busy sender cannot hold up the audio
        // thread.
        for _ in 0..self.commands.occupied_len() {
            let Some((stamp, command)) = self.commands.try_pop() else { break };
            has_changes |= matches!(command, Command::Group(..));
            self.mixer.take_shared_settings(&self.status.controls, stamp);
            self.mixer.apply(command, stamp);
        }
        if has_changes {
            self.mixer.take_shared_settings(&self.status.controls, limit);
            self.mixer.take_voice_settings(limit);
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.status.is_closed.store(true, Relaxed);
    }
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
