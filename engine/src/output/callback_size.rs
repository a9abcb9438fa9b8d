//! Tracks how many frames a device asks for at once.

/// A callback is remembered for between one and two times this long.
const WINDOW_SECONDS: usize = 5;

/// The size of a device's largest recent callback. Older ones expire, so that one large callback
/// does not add latency permanently.
pub(super) struct LargestCallback {
    window_frames: usize,
    elapsed_frames: usize,
    in_this_window: usize,
    in_last_window: usize,
}

impl LargestCallback {
    pub fn new(rate: u32) -> Self {
        let window_frames = WINDOW_SECONDS * rate as usize;
        Self { window_frames, elapsed_frames: 0, in_this_window: 0, in_last_window: 0 }
    }

    /// Adds a callback of `frames`, and returns the largest.
    pub fn add(&mut self, frames: usize) -> usize {
        if self.elapsed_frames >= self.window_frames {
            self.in_last_window = std::mem::take(&mut self.in_this_window);
            self.elapsed_frames = 0;
        }
        self.elapsed_frames += frames;
        self.in_this_window = self.in_this_window.max(frames);
        self.in_this_window.max(self.in_last_window)
    }
}
