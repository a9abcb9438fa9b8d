//! A private PulseAudio server with one clocked sound card, which records what it is sent.

use std::{ffi::OsStr, process::Command};

use crate::{Pcm, Scratch, program::repository};

/// A software sound card. Its channels are recorded in WAV order.
#[derive(Debug, Clone, Copy)]
pub struct Card {
    /// In hertz.
    pub rate: u32,
    /// 1, 2 or 6.
    pub channels: usize,
}

impl Card {
    /// Two channels at 44.1 kHz.
    pub const STEREO: Self = Self { rate: 44_100, channels: 2 };
    /// 5.1 at 44.1 kHz.
    pub const SURROUND: Self = Self { rate: 44_100, channels: 6 };

    /// A `program` that will run in `folder` with this card as its only device. It finds the
    /// server's process id in `VIRTUAL_DEVICE_PID`.
    pub fn command(self, folder: &Scratch, program: impl AsRef<OsStr>) -> Command {
        let mut command = folder.command(repository().join("tests/virtual-device.sh"));
        command.args(["-c", &self.channels.to_string(), "-r", &self.rate.to_string()]);
        command.args(["-o", "card.raw", "--"]).arg(program);
        command
    }

    /// What the card was sent while [`Self::command`] ran, less the silence before and after.
    pub fn recording(self, folder: &Scratch) -> Pcm {
        Pcm::from_le_bytes(self.rate, self.channels, &folder.read("card.raw")).trimmed()
    }
}

impl Pcm {
    /// Without the silent frames at either end.
    pub fn trimmed(&self) -> Self {
        let sounds = |n: &usize| self.frame(*n).iter().any(|&sample| sample != 0);
        let start = (0..self.frames()).find(sounds).unwrap_or(0);
        self.cut(start..(0..self.frames()).rfind(sounds).map_or(0, |last| last + 1))
    }
}
