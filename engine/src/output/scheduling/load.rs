//! Measures how much of the time a thread is awake.

use std::time::{Duration, Instant};

/// Load is averaged over at least this long.
const WINDOW: Duration = Duration::from_millis(100);

/// A load above this is an overload.
const HIGH: f32 = 0.75;

/// An overload is over once the load has stayed below this for [`RECOVERY`].
const LOW: f32 = 0.5;
const RECOVERY: Duration = Duration::from_secs(2);

pub(super) struct Load {
    window_start: Instant,
    asleep: Duration,
    overloaded_until: Instant,
}

impl Load {
    pub fn new(now: Instant) -> Self {
        Self { window_start: now, asleep: Duration::ZERO, overloaded_until: now }
    }

    pub fn add_sleep(&mut self, time: Duration) {
        self.asleep += time;
    }

    pub fn is_too_high(&mut self, now: Instant) -> bool {
        let elapsed = now - self.window_start;
        if elapsed >= WINDOW {
            let limit = if self.window_start < self.overloaded_until { LOW } else { HIGH };
            if 1.0 - self.asleep.div_duration_f32(elapsed) > limit {
                self.overloaded_until = now + RECOVERY;
            }
            (self.window_start, self.asleep) = (now, Duration::ZERO);
        }
        now < self.overloaded_until
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict after each `(milliseconds, percent awake)`.
    fn verdicts<const N: usize>(spells: [(u32, u32); N]) -> [bool; N] {
        let (mut now, step) = (Instant::now(), Duration::from_millis(10));
        let mut load = Load::new(now);
        spells.map(|(milliseconds, percent)| {
            (0..milliseconds / 10).fold(false, |_, _| {
                now += step;
                load.add_sleep(step * (100 - percent) / 100);
                load.is_too_high(now)
            })
        })
    }

    #[test]
    fn a_thread_that_hardly_sleeps_is_caught_in_a_tenth_of_a_second() {
        assert_eq!(verdicts([(5000, 70), (100, 80)]), [false, true]);
    }

    #[test]
    fn a_short_burst_is_no_overload() {
        assert_eq!(verdicts([(50, 100), (50, 10)]), [false, false]);
    }

    #[test]
    fn an_overload_ends_after_two_seconds_of_low_load() {
        let spells = [(100, 100), (5000, 60), (1900, 40), (100, 40)];
        assert_eq!(verdicts(spells), [true, true, true, false]);
    }
}
