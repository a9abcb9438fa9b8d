//! Thread scheduling on Windows (MMCSS) and macOS (a time constraint).

use audio_thread_priority::RtPriorityHandle;
use thread_priority::ThreadPriority;

use crate::output::config::MixFormat;
use crate::output::scheduling::Scheduling;

/// Gives this thread the highest normal priority.
pub(in crate::output) fn raise_priority() -> Scheduling {
    thread_priority::set_current_thread_priority(ThreadPriority::Max)
        .map_or(Scheduling::Normal, |()| Scheduling::Raised)
}

/// This thread's real-time scheduling.
pub(super) struct RealTime(RtPriorityHandle);

impl RealTime {
    /// Neither system kills a real-time thread for running too long.
    pub fn is_safe() -> bool {
        true
    }

    pub fn request(mix_format: MixFormat) -> Option<Self> {
        audio_thread_priority::promote_current_thread_to_real_time(
            mix_format.buffer_frames,
            mix_format.rate,
        )
        .ok()
        .map(Self)
    }

    pub fn release(self) {
        // If this fails, both systems still throttle the thread.
        let _ = audio_thread_priority::demote_current_thread_from_real_time(self.0);
    }
}
