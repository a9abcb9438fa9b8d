//! The last samples that an FMOD stream produced.

use crate::base::planes::Planes;
use crate::stream::MAX_LOOK_AHEAD;
use crate::stream::transport::Run;

/// A ring of the latest samples. After a command the splicer reads its look-ahead again, and an
/// FMOD stream cannot rewind. A sample's index is its [`Run::played`], modulo the capacity.
pub(super) struct RecentSamples {
    samples: Box<[f32]>,
    /// FMOD's count for each sample. A track has fewer than 2^32 samples.
    counts: Box<[u32; MAX_LOOK_AHEAD]>,
}

impl RecentSamples {
    pub(super) fn new(channels: usize) -> Self {
        Self { samples: vec![0.0; channels * MAX_LOOK_AHEAD].into(), counts: Box::new([0; _]) }
    }

    fn index(played: u64) -> usize {
        (played % MAX_LOOK_AHEAD as u64) as usize
    }

    /// How many samples at the start of `run` are in the ring, given the total `produced` so far.
    /// It stops at the first whose count differs, as happens after a change of loop.
    pub(super) fn matching(&self, run: Run, wanted: usize, produced: u64) -> usize {
        let held = produced.checked_sub(run.played).filter(|&held| held <= MAX_LOOK_AHEAD as u64);
        let is_same =
            |&at: &u64| self.counts[Self::index(run.played + at)] == (run.start + at) as u32;
        (0..held.unwrap_or(0).min(wanted as u64)).take_while(is_same).count()
    }

    pub(super) fn recall(&self, run: Run, out: &mut Planes) {
        for (channel, kept) in out.each().zip(self.samples.chunks(MAX_LOOK_AHEAD)) {
            for (sample, played) in channel.iter_mut().zip(run.played..) {
                *sample = kept[Self::index(played)];
            }
        }
    }

    pub(super) fn record(&mut self, run: Run, samples: &mut Planes) {
        let mut done = 0;
        while done < samples.len() {
            let at = Self::index(run.played + done as u64);
            let count = (MAX_LOOK_AHEAD - at).min(samples.len() - done);
            for (kept, channel) in self.samples.chunks_mut(MAX_LOOK_AHEAD).zip(samples.each()) {
                kept[at..at + count].copy_from_slice(&channel[done..done + count]);
            }
            let first = (run.start + done as u64) as u32;
            for (kept, offset) in self.counts[at..at + count].iter_mut().zip(0..count as u32) {
                *kept = first.wrapping_add(offset);
            }
            done += count;
        }
    }
}
