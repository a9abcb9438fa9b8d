//! Chooses the voices that are real: decoded and mixed. The others are virtual, and only keep time.
//!
//! The choice is made after any change by the game, on the frame of each scheduled start or fade,
//! and on every frame whose number is a multiple of [`INTERVAL_FRAMES`]. None of these depends on
//! the block size.

use std::ops::Range;

use crate::dsp::ramp::Ramp;
use crate::mix::DECLICK_FRAMES;
use crate::mix::groups::{GroupTree, MAX_GROUPS};

const INTERVAL_FRAMES: u64 = 1024;

/// What a gain counts as on frame `now`. A fade-in counts in full from its start, so that it is all
/// heard. A fade-out counts as it goes, but a value that was simply set counts at once.
pub(super) fn level_of(gain: &Ramp, now: u64) -> f32 {
    gain.highest(now + DECLICK_FRAMES)
}

/// How strongly a voice asks to be real.
#[derive(Clone, Default)]
pub(super) struct Claim {
    pub priority: u16,
    /// The highest gain that it is heading for, without its groups'.
    pub level: f32,
    pub group: usize,
    /// The frames on which it needs a place. A paused voice, for one, needs none.
    pub frames: Range<u64>,
    /// The next frame on which a scheduled start or fade changes this claim.
    pub next_change: u64,
}

/// Orders voices by priority, then by level, then by age. The lowest comes first. It is one number,
/// because thousands are sorted at a time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

impl Rank {
    /// Positive floats order as their bits do. The priority takes 9 bits, and the index 24.
    fn new(priority: u16, level: f32, index: usize) -> Self {
        let quietness = !level.to_bits() & i32::MAX as u32;
        Self(u64::from(priority) << 55 | u64::from(quietness) << 24 | index as u64)
    }
}

pub(super) struct Ranking {
    /// `None` until the game sets a limit.
    real_voices: Option<usize>,
    /// The frame of the next ranking.
    due_frame: u64,
    group_levels: [f32; MAX_GROUPS],
    ranks: Vec<Rank>,
    /// The best rank that has no place, if some voice has none.
    first_virtual: Option<Rank>,
}

impl Ranking {
    pub(super) fn new(voice_capacity: usize) -> Self {
        Self {
            real_voices: None,
            due_frame: 0,
            group_levels: [1.0; _],
            ranks: Vec::with_capacity(voice_capacity),
            first_virtual: None,
        }
    }

    pub(super) fn set_real_voices(&mut self, count: Option<usize>) {
        self.real_voices = count;
    }

    /// Notes that some voice's claim may have changed.
    pub(super) fn invalidate(&mut self) {
        self.due_frame = 0;
    }

    /// The next frame on which voices are ranked, unless the game changes something.
    pub(super) fn next_frame(&self) -> u64 {
        self.real_voices.map_or(u64::MAX, |_| self.due_frame)
    }

    /// Ranks `claims` if that is due on frame `now`, and returns whether it did.
    pub(super) fn rank<'a>(
        &mut self,
        claims: impl Iterator<Item = &'a Claim>,
        groups: &GroupTree,
        now: u64,
    ) -> bool {
        let Some(count) = self.real_voices.filter(|_| self.due_frame <= now) else { return false };
        for (group, level) in self.group_levels.iter_mut().take(groups.nodes.len()).enumerate() {
            *level = groups
                .ancestry(group)
                .map(|it| level_of(&it.volume, now) * it.unmuted.to)
                .product();
        }
        self.due_frame = (now + 1).next_multiple_of(INTERVAL_FRAMES);
        self.ranks.clear();
        for (index, claim) in claims.enumerate() {
            let level = self.audibility(claim);
            if level > 0.0 && claim.frames.contains(&now) {
                self.ranks.push(Rank::new(claim.priority, level, index));
            }
            self.due_frame = self.due_frame.min(claim.next_change.max(now + 1));
        }
        self.first_virtual =
            (count < self.ranks.len()).then(|| *self.ranks.select_nth_unstable(count).1);
        true
    }

    /// Whether the voice at `index` is real. One that needs no place at present is judged by the
    /// same rank, so that it is right when it begins.
    pub(super) fn is_real(&self, claim: &Claim, index: usize) -> bool {
        self.first_virtual
            .is_none_or(|it| Rank::new(claim.priority, self.audibility(claim), index) < it)
    }

    fn audibility(&self, claim: &Claim) -> f32 {
        claim.level * self.group_levels[claim.group]
    }
}
