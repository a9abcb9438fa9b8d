//! A device that takes frames in real time and does nothing with them.

use std::time::{Duration, Instant};

use super::scheduling::raise_priority;

use crate::base::error::Result;
use crate::mix::speakers::Speakers;
use crate::output::config::{MixFormat, PlayerConfig};
use crate::output::mixer::MixerThread;
use crate::output::reader::RingReader;
use crate::output::worker::StopSignal;

const DEFAULT_RATE: u32 = 48_000;

pub(super) struct Null {
    reader: RingReader,
    mix_format: MixFormat,
}

impl Null {
    pub fn open(config: &PlayerConfig) -> Result<(Self, MixerThread)> {
        let rate = config.rate.or(config.preferred_rate).unwrap_or(DEFAULT_RATE);
        let speakers = config.speakers.unwrap_or(Speakers::Stereo);
        let mix_format = MixFormat { rate, speakers, buffer_frames: config.buffer_frames_at(rate) };
        let mix = MixerThread::start(config, mix_format, "null".into())?;
        Ok((Self { reader: RingReader::new(&mix.shared), mix_format }, mix))
    }

    pub fn run(mut self, stop: &StopSignal) {
        raise_priority();
        let mut due = Instant::now();
        while !stop.is_requested_within(due.saturating_duration_since(Instant::now())) {
            self.reader.take(self.mix_format.buffer_frames as usize, Duration::ZERO, |_| {});
            // Like a real card, catches up on one late buffer and no more.
            due = (due + self.mix_format.buffer_duration()).max(Instant::now());
        }
    }
}
