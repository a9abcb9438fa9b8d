//! The events that the engine reports to the game, and how the audio thread sends them.

use ringbuf::HeapProd;
use ringbuf::traits::{Observer, Producer};

use crate::base::error::Error;

/// Identifies a voice. No two voices of one process have the same id, even on different engines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VoiceId(pub(crate) u64);

impl VoiceId {
    /// The id as a number, which is never 0.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// Something that happened on an output frame. The event is sent when that frame is rendered, which
/// is before it is [heard](crate::Engine::audible_frame).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Event {
    /// The output frame. Under resampling it is the first one at or after the event's sample.
    pub frame: u64,
    /// The voice that it happened to, unless it concerns the device.
    pub voice: Option<VoiceId>,
    /// What happened.
    pub kind: EventKind,
    /// The voice's [user data](crate::Voice::set_user_data) at the time, or 0.
    pub user_data: u64,
}

/// What happened in an [`Event`]. Each `sample` is a position in the voice's track.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum EventKind {
    /// The sample of startpoint `index` is played.
    #[non_exhaustive]
    Startpoint { index: usize, sample: u64 },
    /// The first frame after a wrap. It comes before a startpoint on the same sample.
    #[non_exhaustive]
    Loop { sample: u64 },
    /// The first frame after a seek or a jump.
    #[non_exhaustive]
    Jump { sample: u64 },
    /// A scheduled start or jump was not ready in time. It sounds from this frame on, and its first
    /// `frames` were skipped.
    #[non_exhaustive]
    Late { frames: u64 },
    /// The disk has fallen behind. The voice is silent until it catches up, and keeps its place in
    /// time.
    Starved,
    /// The voice is over. The frame and `sample` are each one past the last that was played.
    #[non_exhaustive]
    End { sample: u64, reason: EndReason },
    /// The device called `name` has stopped. The clock stands still until one is opened again.
    #[non_exhaustive]
    DeviceLost { name: String },
    /// Play goes on where it was, on the device called `name`.
    #[non_exhaustive]
    DeviceRestored { name: String },
}

/// Why a voice ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum EndReason {
    /// It played to its end, or for its duration.
    Finished,
    /// It or its group was told to stop.
    Stopped,
    /// It was stolen to make room for another voice.
    Stolen,
    /// Its bytes could not be read, or its sequence could not go on.
    Failed(Error),
}

impl EndReason {
    /// A placeholder. Copying an error allocates, so the control side fills in the real cause.
    pub(super) const FAILED: Self = Self::Failed(Error::Finished);
}

/// Gathers one block's events from all voices, and sends them in the order of their frames.
pub(super) struct EventSender {
    /// The events, each with its sort keys within its frame: its order, then its arrival.
    gathered: Vec<(Event, EventOrder, usize)>,
    sender: HeapProd<Event>,
    lost: u64,
}

/// Sorts `End` before other events on the same frame, so that the order does not depend on the
/// block size. An end can be found in the block before the one that holds its frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EventOrder {
    End,
    Other,
}

impl EventSender {
    pub(super) fn new(sender: HeapProd<Event>) -> Self {
        Self { gathered: Vec::with_capacity(sender.capacity().get()), sender, lost: 0 }
    }

    pub(super) fn post(
        &mut self,
        frame: u64,
        voice: VoiceId,
        user_data: u64,
        order: EventOrder,
        kinds: impl ExactSizeIterator<Item = EventKind>,
    ) {
        let room = self.gathered.capacity() - self.gathered.len();
        self.lost += kinds.len().saturating_sub(room) as u64;
        for kind in kinds.take(room) {
            self.gathered.push((
                Event { frame, voice: Some(voice), kind, user_data },
                order,
                self.gathered.len(),
            ));
        }
    }

    /// Sends the gathered events, and returns how many were lost for lack of room.
    pub(super) fn send(&mut self) -> u64 {
        self.gathered
            .sort_unstable_by_key(|(event, order, arrival)| (event.frame, *order, *arrival));
        let count = self.gathered.len();
        let sent = self.sender.push_iter(self.gathered.drain(..).map(|(event, ..)| event));
        std::mem::take(&mut self.lost) + (count - sent) as u64
    }
}
