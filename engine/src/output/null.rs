//! A device that takes frames in real time and does nothing with them.

use std::time::{Duration, Instant};

use super::scheduling::raise_priority;

use crate::base::error::Result;
use crate::mix::speakers::Speakers;
use crate::output::config::{PlayerConfig, Shape};
use crate::output::feed::Feed;
use crate::output::mixer::Mix;
use crate::output::worker::Stop;

const DEFAULT_RATE: u32 = 48_000;

pub(super) struct Null {
    feed: Feed,
    shape: Shape,
}

impl Null {
    pub fn open(config: &PlayerConfig) -> Result<(Self, Mix)> {
        let rate = config.rate.or(config.preferred_rate).unwrap_or(DEFAULT_RATE);
        let speakers = config.speakers.unwrap_or(Speakers::Stereo);
        let shape = Shape { rate, speakers, buffer_frames: config.buffer_frames_at(rate) };
        let mix = Mix::start(config, shape, "null".into())?;
        Ok((Self { feed: Feed::new(&mix.link), shape }, mix))
    }

    pub fn run(mut self, stop: &Stop) {
        raise_priority();
        let mut due = Instant::now();
        while !stop.is_requested_within(due.saturating_duration_since(Instant::now())) {
            self.feed.take(self.shape.buffer_frames as usize, Duration::ZERO, |_| {});
            // Like a card, it makes up for one late buffer, and lets more than that go.
            due = (due + self.shape.buffer_duration()).max(Instant::now());
        }
    }
}
