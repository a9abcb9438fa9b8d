//! Playing samples without reading them, because a voice or some of its channels are silent.
//!
//! When such a channel is heard again, the resampler needs the samples just before that point. So a
//! third copy of the play state trails the playing one, and reading can start again from there.

use crate::stream::play_state::PlayState;
use crate::stream::splicer::Splicer;

/// The play state as it was some samples ago. No command has changed it since.
pub(super) struct Trail {
    pub state: PlayState,
    /// How far it is behind the playing state.
    pub samples: usize,
}

impl Splicer {
    /// For each channel, whether it is left unread.
    pub(crate) fn muted(&self) -> &[bool] {
        &self.muted
    }

    /// Keep a trail while any channel is muted.
    pub(crate) fn muted_mut(&mut self) -> &mut [bool] {
        &mut self.muted
    }

    /// Starts a trail at the playing state, unless there is one.
    pub(crate) fn keep_trail(&mut self) {
        self.trail.get_or_insert(Trail { state: self.playing, samples: 0 });
    }

    pub(crate) fn drop_trail(&mut self) {
        self.trail = None;
    }

    /// How far the trail is behind the playing state, if there is one.
    pub(crate) fn trail_samples(&self) -> Option<usize> {
        self.trail.as_ref().map(|trail| trail.samples)
    }

    /// Moves the trail up to at most `samples` behind the playing state.
    pub(crate) fn shorten_trail(&mut self, samples: usize) {
        if let Some(Trail { mut state, samples: behind }) = self.trail
            && behind > samples
        {
            self.advance(&mut state, behind - samples);
            self.trail = Some(Trail { state, samples });
        }
    }

    /// Makes the next read begin at the trail.
    pub(crate) fn read_from_trail(&mut self) {
        self.reading = self.trail.as_ref().map_or(self.playing, |trail| trail.state);
    }

    /// How many samples, up to `max`, are left to play.
    pub(crate) fn samples_left(&self, max: usize) -> usize {
        self.advance(&mut { self.playing }, max)
    }

    /// Steps `state` over `samples`, and returns how many there were before the end.
    fn advance(&self, state: &mut PlayState, samples: usize) -> usize {
        let mut done = 0;
        while done < samples
            && let Some(segment) = self.step(state, samples - done)
        {
            done += segment.samples;
        }
        done
    }
}
