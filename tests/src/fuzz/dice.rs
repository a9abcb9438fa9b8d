//! Choices of the values that a game passes.

use std::time::Duration;

use fsbplay_engine::{Cone, LoopPoints, Looping, Sound};

/// Where choices come from: a fuzzer's bytes, or random numbers.
pub struct Dice<'a>(pub &'a mut dyn FnMut() -> u8);

impl Dice<'_> {
    /// A number below `limit`, which may be up to 2^24.
    pub fn below(&mut self, limit: u64) -> u64 {
        let bytes = if limit > 256 { 3 } else { 1 };
        (0..bytes).fold(0, |number, _| number << 8 | u64::from((self.0)())) % limit.max(1)
    }

    /// One of `choices`.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize].clone()
    }

    pub(super) fn looping(&mut self) -> Looping {
        self.pick(&[Looping::Off, Looping::Forever, Looping::Forever, Looping::Passes(2)])
    }

    pub(super) fn sample(&mut self, sound: &Sound) -> u64 {
        self.below(sound.samples().unwrap_or(10_000) + 1)
    }

    pub(super) fn loop_points(&mut self, sound: &Sound) -> LoopPoints {
        let start = self.sample(sound);
        LoopPoints::new(start, start + self.pick(&[1, 2, 100, 1_151, 50_000]))
    }

    pub(super) fn pitch(&mut self) -> f32 {
        self.pick(&[1.0, 1.0, 1.0, 0.5, 0.99, 1.01, 1.5, 2.0, 1.0 / 256.0, 16.0, 0.0])
    }

    pub(super) fn time(&mut self) -> Duration {
        Duration::from_millis(self.pick(&[0, 1, 20, 300]))
    }

    pub(super) fn is_yes(&mut self) -> bool {
        self.below(2) == 1
    }

    pub(super) fn vector(&mut self) -> [f32; 3] {
        let scale = self.pick(&[0.0, 0.05, 0.05, 0.3, 3.0, 1e30]);
        [(); 3].map(|()| scale * (self.below(256) as f32 - 128.0))
    }

    pub(super) fn cutoff(&mut self) -> f32 {
        self.pick(&[0.0, 0.0, 20.0, 800.0, 5000.0, 1e9])
    }

    pub(super) fn cone(&mut self) -> Cone {
        Cone::new(self.pick(&[0.0, 90.0]), self.pick(&[90.0, 360.0]), self.pick(&[0.0, 0.5]))
    }
}
