//! Schedules sequencer ticks within 3 ms frames. It uses integers, so it never drifts.

use crate::sequence::FRAME_MS;

const FRAMES_PER_MINUTE: u64 = 60_000 / FRAME_MS as u64;

/// Time is measured in units that make a frame `ticks_per_minute` long and a tick
/// [`FRAMES_PER_MINUTE`] long.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    ticks_per_minute: u64,
    /// The time of the next tick, from the start of this frame.
    next_tick: u64,
}

impl Clock {
    /// The first tick is due at once.
    pub(super) fn new() -> Self {
        Self { ticks_per_minute: 1, next_tick: 0 }
    }

    pub(super) fn is_tick_due(self) -> bool {
        self.next_tick < self.ticks_per_minute
    }

    /// Schedules the next tick. Call it after running a tick, with the tempo then in force.
    pub(super) fn schedule_tick(&mut self, ticks_per_minute: u32) {
        let now = self.next_tick * u64::from(ticks_per_minute) / self.ticks_per_minute;
        *self =
            Self { ticks_per_minute: ticks_per_minute.into(), next_tick: now + FRAMES_PER_MINUTE };
    }

    /// Moves to the next frame. Call it only when no tick is due.
    pub(super) fn end_frame(&mut self) {
        self.next_tick -= self.ticks_per_minute;
    }

    /// Whether the tempo is 0. This is permanent, since only a tick can change the tempo.
    pub(super) fn is_frozen(self) -> bool {
        self.ticks_per_minute == 0
    }
}
