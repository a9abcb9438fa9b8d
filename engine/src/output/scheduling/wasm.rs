//! WebAssembly has no thread scheduling to ask for.

use crate::output::config::MixFormat;
use crate::output::scheduling::Scheduling;

pub(in crate::output) fn raise_priority() -> Scheduling {
    Scheduling::Normal
}

/// Never granted.
pub(super) enum RealTime {}

impl RealTime {
    pub fn is_safe() -> bool {
        false
    }

    pub fn request(_: MixFormat) -> Option<Self> {
        None
    }

    pub fn release(self) {}
}
