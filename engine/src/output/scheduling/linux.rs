//! Thread scheduling on Linux.

use std::ops::RangeInclusive;

use rlimit::Resource;
use thread_priority::{NormalThreadSchedulePolicy, RealtimeThreadSchedulePolicy};
use thread_priority::{ThreadPriority, ThreadSchedulePolicy};

use crate::output::config::MixFormat;
use crate::output::scheduling::Scheduling;

const NORMAL: ThreadSchedulePolicy =
    ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Other);
const ROUND_ROBIN: ThreadSchedulePolicy =
    ThreadSchedulePolicy::Realtime(RealtimeThreadSchedulePolicy::RoundRobin);

/// thread-priority maps these to the nice levels from -1 to -20.
const ABOVE_NORMAL: RangeInclusive<u8> = 49..=99;

/// Gives this thread the lowest nice level that is allowed, and ends any real-time scheduling.
/// The threads that it starts inherit both.
pub(in crate::output) fn raise_priority() -> Scheduling {
    take_best(|priority| set(priority, NORMAL))
}

fn take_best(is_granted: impl FnMut(ThreadPriority) -> bool) -> Scheduling {
    let mut best_first = ABOVE_NORMAL.rev().flat_map(ThreadPriority::try_from);
    if best_first.any(is_granted) { Scheduling::Raised } else { Scheduling::Normal }
}

fn set(priority: ThreadPriority, policy: ThreadSchedulePolicy) -> bool {
    let thread = thread_priority::thread_native_id();
    thread_priority::set_thread_priority_and_policy(thread, priority, policy).is_ok()
}

/// This thread's real-time scheduling.
pub(super) struct RealTime(());

impl RealTime {
    /// Whether real-time scheduling is safe. The kernel kills a process whose real-time thread runs
    /// past `RLIMIT_RTTIME` without sleeping, and with enough voices one block exceeds any limit. A
    /// library in the process may set that limit at any time.
    pub fn is_safe() -> bool {
        Resource::RTTIME.get_soft().is_ok_and(|limit| limit == rlimit::INFINITY)
    }

    /// Asks for the lowest priority: any `RLIMIT_RTPRIO` allows it, and it leaves the sound server,
    /// whose deadlines are shorter, ahead of the mixer.
    pub fn request(_: MixFormat) -> Option<Self> {
        set(ThreadPriority::Min, ROUND_ROBIN).then_some(Self(()))
    }

    pub fn release(self) {
        raise_priority();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_nice_level_that_is_allowed_is_taken() {
        for lowest_allowed in -20..=0 {
            let mut nice = 0;
            let scheduling = take_best(|priority| {
                let asked = priority.to_posix(NORMAL).unwrap();
                let is_allowed = asked >= lowest_allowed;
                if is_allowed {
                    nice = asked;
                }
                is_allowed
            });
            assert_eq!(nice, lowest_allowed);
            assert_eq!(scheduling == Scheduling::Raised, nice < 0);
        }
    }
}
