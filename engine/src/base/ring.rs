//! A ring of samples that one thread writes and others read, with no lock.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Holds the latest samples of an endless signal, each at its position modulo the capacity. Unlike
/// a queue it can be read more than once, and at any place.
pub(crate) struct SampleRing {
    /// The bits of each `f32`, one channel after the other.
    samples: Box<[AtomicU32]>,
    capacity: usize,
    end: AtomicU64,
}

impl SampleRing {
    /// A silent ring with room for at least `samples` of each channel.
    pub(crate) fn new(channels: usize, samples: usize) -> Self {
        let capacity = samples.next_power_of_two();
        let samples = (0..channels * capacity).map(|_| 0.into()).collect();
        Self { samples, capacity, end: 0.into() }
    }

    pub(crate) fn channels(&self) -> usize {
        self.samples.len() / self.capacity
    }

    /// Samples that each channel holds.
    pub(crate) fn capacity(&self) -> u64 {
        self.capacity as u64
    }

    /// One past the last sample that may be read.
    pub(crate) fn end(&self) -> u64 {
        self.end.load(Acquire)
    }

    /// Makes the samples before `end` readable. Call it after writing every channel.
    pub(crate) fn set_end(&self, end: u64) {
        self.end.store(end, Release);
    }

    pub(crate) fn write(&self, channel: usize, start: u64, samples: impl Iterator<Item = f32>) {
        for (slot, sample) in self.slots(channel, start).zip(samples) {
            slot.store(sample.to_bits(), Relaxed);
        }
    }

    pub(crate) fn read(&self, channel: usize, start: u64, out: &mut [f32]) {
        for (sample, slot) in out.iter_mut().zip(self.slots(channel, start)) {
            *sample = f32::from_bits(slot.load(Relaxed));
        }
    }

    fn slots(&self, channel: usize, start: u64) -> impl Iterator<Item = &AtomicU32> {
        let slots = &self.samples[channel * self.capacity..][..self.capacity];
        let (before, after) = slots.split_at((start % self.capacity()) as usize);
        after.iter().chain(before)
    }
}
