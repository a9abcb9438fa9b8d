//! Stands in for the sound cards when the `cpal` feature is off.

use crate::base::error::{Error, Result};
use crate::output::config::{DeviceInfo, PlayerConfig};
use crate::output::mixer::MixerThread;
use crate::output::worker::StopSignal;

/// Lists no sound cards, since this build has no `cpal` feature.
///
/// # Errors
///
/// Always [`Error::Device`].
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Err(no_cpal_error())
}

pub(super) enum Supervisor {}

impl Supervisor {
    pub fn open(_: &PlayerConfig) -> Result<(Self, MixerThread)> {
        Err(no_cpal_error())
    }

    pub fn run(self, _: &StopSignal) {}
}

fn no_cpal_error() -> Error {
    Error::Device { problem: "this build has no sound cards: its `cpal` feature is off".into() }
}
