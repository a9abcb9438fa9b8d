//! Stands in for the sound cards when the `cpal` feature is off.

use crate::base::error::{Error, Result};
use crate::output::config::{DeviceInfo, PlayerConfig};
use crate::output::mixer::Mix;
use crate::output::worker::Stop;

/// Fails, since this build has no `cpal` feature to reach sound cards with.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Err(left_out())
}

pub(super) enum Supervisor {}

impl Supervisor {
    pub fn open(_: &PlayerConfig) -> Result<(Self, Mix)> {
        Err(left_out())
    }

    pub fn run(self, _: &Stop) {}
}

fn left_out() -> Error {
    Error::Device { problem: "this build has no sound cards: its `cpal` feature is off".into() }
}
