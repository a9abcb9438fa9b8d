//! A file's loop and markers, whichever way it states them.

use crate::base::warning::Warning;
use crate::format::info::{LoopMode, LoopPoints, StartpointInfo};

#[derive(Debug, Clone, Copy)]
pub(super) struct Loop {
    pub points: LoopPoints,
    pub mode: LoopMode,
}

#[derive(Debug, Clone, Default)]
pub(super) enum StatedLoop {
    #[default]
    None,
    Loop {
        start: u64,
        /// The sample after its last. `None` is the end of the audio.
        end: Option<u64>,
        mode: LoopMode,
    },
    /// Why the loop cannot be used, as a phrase that follows "its loop".
    Unusable(String),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Marks {
    pub stated_loop: StatedLoop,
    /// In any order.
    pub startpoints: Vec<StartpointInfo>,
}

impl Marks {
    /// The loop to play in audio of `samples`, with a warning if it differs from the stated loop.
    pub(super) fn playable_loop(&self, samples: u64) -> (Loop, Option<Warning>) {
        let last = samples.saturating_sub(1);
        let none = Loop { points: LoopPoints::new(0, last), mode: LoopMode::Off };
        let warning = |problem| Some(Warning::StatedLoop { problem });
        let ignored = |problem: &str| (none, warning(format!("{problem}, and is ignored")));
        let (start, end, mode) = match self.stated_loop {
            StatedLoop::None => return (none, None),
            StatedLoop::Unusable(ref problem) => return ignored(problem),
            StatedLoop::Loop { start, end, mode } => (start, end.unwrap_or(samples), mode),
        };
        let points = LoopPoints::new(start, end.saturating_sub(1));
        if start >= last {
            return ignored(&format!("starts at sample {start}, in audio of {samples} samples"));
        }
        if start >= points.end {
            return ignored(&format!(
                "ends at sample {}, not after its start, {start}",
                points.end
            ));
        }
        // Many editors write an exclusive loop end, so an overrun of one sample gets no warning.
        let overrun =
            format!("ends at sample {}, past the audio, so it ends at {last}", points.end);
        let warning = warning(overrun).filter(|_| points.end > samples);
        (Loop { points: points.clamped(samples), mode }, warning)
    }
}
