//! Gets the mixer thread the best scheduling that the system grants, for as long as that is safe.

mod load;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(not(any(target_os = "linux", target_family = "wasm")), path = "other.rs")]
mod system;

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use system::RealTime;

use self::load::Load;
use crate::output::config::MixFormat;

pub(super) use system::raise_priority;

/// How the system schedules a [`Player`](crate::Player)'s mixer thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheduling {
    /// Like any other thread. A busy machine can cause underruns.
    Normal,
    /// With a larger share of the processor: on Linux, the lowest nice level that is allowed.
    Raised,
    /// Ahead of every normal thread.
    RealTime,
}

/// A [`Scheduling`] that the mixer thread sets, and any thread reads.
#[derive(Default)]
pub(super) struct SharedScheduling(AtomicU8);

impl SharedScheduling {
    pub fn get(&self) -> Scheduling {
        use Scheduling::*;
        [Normal, Raised, RealTime][usize::from(self.0.load(Relaxed))]
    }

    fn set(&self, scheduling: Scheduling) {
        self.0.store(scheduling as u8, Relaxed);
    }
}

/// Manages the scheduling of the thread that created it. A real-time thread that never sleeps
/// starves every other thread on its core, so real time is given up during an overload.
pub(super) struct PriorityManager<'a> {
    mix_format: MixFormat,
    granted: &'a SharedScheduling,
    real_time: Option<RealTime>,
    /// What the thread has when it is not real-time.
    fallback: Scheduling,
    load: Load,
    wants_real_time: bool,
}

impl<'a> PriorityManager<'a> {
    pub fn new(mix_format: MixFormat, granted: &'a SharedScheduling) -> Self {
        let (fallback, load) = (raise_priority(), Load::new(Instant::now()));
        granted.set(fallback);
        let mut scheduler =
            Self { mix_format, granted, real_time: None, fallback, load, wants_real_time: false };
        scheduler.review();
        scheduler
    }

    /// Sleeps, and records the time as idle. All other time counts as load, even time spent waiting
    /// for a core.
    pub fn sleep(&mut self, time: Duration) {
        thread::sleep(time);
        self.load.add_sleep(time);
    }

    /// Takes or gives up real time, if that is due. Call it before each block.
    pub fn review(&mut self) {
        let wanted = !self.load.is_too_high(Instant::now()) && RealTime::is_safe();
        if wanted == self.wants_real_time {
            return;
        }
        self.wants_real_time = wanted;
        if wanted {
            self.real_time = RealTime::request(self.mix_format);
        } else if let Some(real_time) = self.real_time.take() {
            real_time.release();
        }
        self.granted.set(self.real_time.as_ref().map_or(self.fallback, |_| Scheduling::RealTime));
    }
}
