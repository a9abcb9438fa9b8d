//! Values that reach the audio thread without the command queue.
//!
//! A game sets positions and volumes in every video frame, and only the last value matters. So each
//! has a cell that a later value overwrites, and no number of them can fill the queue. Values and
//! queued commands take their [`Stamp`]s from one counter, which keeps them in the order sent.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence};

/// A place in the order of all that was sent to one engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u64);

/// Marks a cell that is being written. It is later than every stamp, so the cell is passed over.
const WRITING: u64 = u64::MAX;

/// An engine's source of stamps.
#[derive(Default)]
pub(crate) struct Stamps {
    last: AtomicU64,
    /// Some cell has been written since the audio thread last asked.
    has_changes: AtomicBool,
}

impl Stamps {
    pub(crate) fn next(&self) -> Stamp {
        Stamp(self.last.fetch_add(1, AcqRel) + 1)
    }

    /// Writes `value` to `cell`, and notes that in the `changes` of the cell's owner, if it has any.
    /// The caller must hold a lock that keeps out other writers to that owner.
    pub(crate) fn set<T: Words<N>, const N: usize>(
        &self,
        cell: &Latest<T, N>,
        value: T,
        changes: Option<&Changes>,
    ) {
        let stamp = self.next();
        cell.write(value, stamp);
        changes.inspect(|changes| changes.newest.store(stamp.0, Release));
        self.has_changes.store(true, Release);
    }

    /// For the audio thread: the last stamp given out, and whether any cell has changed. A value
    /// that is still being written counts as a change in the next call.
    pub(super) fn take(&self) -> (Stamp, bool) {
        let has_changes = self.has_changes.swap(false, AcqRel);
        (Stamp(self.last.load(Acquire)), has_changes)
    }
}

/// Says whether any of a set of cells has changed, so that the audio thread need not look at each.
#[derive(Default)]
pub(crate) struct Changes {
    newest: AtomicU64,
    taken: AtomicU64,
}

impl Changes {
    /// Whether [`take`](Self::take) would return true.
    #[inline]
    pub(super) fn is_waiting(&self) -> bool {
        self.newest.load(Acquire) != self.taken.load(Relaxed)
    }

    /// Whether a cell may hold a new value. The caller must then take each one up to `limit`.
    pub(super) fn take(&self, limit: Stamp) -> bool {
        let newest = self.newest.load(Acquire);
        let is_new = newest != self.taken.load(Relaxed);
        if is_new && newest <= limit.0 {
            self.taken.store(newest, Relaxed);
        }
        is_new
    }
}

/// The latest value of one setting: a seqlock whose reader on the audio thread never waits.
pub(crate) struct Latest<T, const N: usize> {
    stamp: AtomicU64,
    /// The stamp of the value that the audio thread last took.
    taken: AtomicU64,
    words: [AtomicU32; N],
    value: PhantomData<T>,
}

impl<T: Words<N>, const N: usize> Latest<T, N> {
    /// A cell whose first value the audio thread is taken to have already.
    pub(crate) fn new(value: T) -> Self {
        let words = value.to_words().map(AtomicU32::new);
        Self { stamp: 0.into(), taken: 0.into(), words, value: PhantomData }
    }

    /// Replaces the first value, before the cell is shared.
    pub(super) fn initialise(&self, value: T) {
        self.write(value, Stamp(0));
    }

    /// For the control side: the value. It waits for a write that is under way.
    pub(crate) fn get(&self) -> T {
        loop {
            match self.read(self.stamp.load(Acquire)) {
                Some(value) => return value,
                None => std::thread::yield_now(),
            }
        }
    }

    /// The stamp of a value that has not been taken, if it is no later than `limit`.
    #[inline]
    pub(super) fn waiting(&self, limit: Stamp) -> Option<Stamp> {
        let stamp = self.stamp.load(Acquire);
        (stamp <= limit.0 && stamp != self.taken.load(Relaxed)).then_some(Stamp(stamp))
    }

    /// For the audio thread: the [`waiting`](Self::waiting) value.
    #[inline]
    pub(super) fn take(&self, limit: Stamp) -> Option<T> {
        let Stamp(stamp) = self.waiting(limit)?;
        self.read(stamp).inspect(|_| self.taken.store(stamp, Relaxed))
    }

    /// The value, if it still has this stamp.
    #[inline]
    fn read(&self, stamp: u64) -> Option<T> {
        let words = self.words.each_ref().map(|word| word.load(Relaxed));
        fence(Acquire);
        (stamp != WRITING && self.stamp.load(Relaxed) == stamp).then(|| T::from_words(words))
    }

    fn write(&self, value: T, stamp: Stamp) {
        self.stamp.store(WRITING, Relaxed);
        fence(Release);
        self.words.iter().zip(value.to_words()).for_each(|(slot, word)| slot.store(word, Relaxed));
        self.stamp.store(stamp.0, Release);
    }
}

/// A value that fits in `N` atomic words.
pub(crate) trait Words<const N: usize>: Copy {
    fn to_words(self) -> [u32; N];

    fn from_words(words: [u32; N]) -> Self;
}

impl<const N: usize> Words<N> for [f32; N] {
    fn to_words(self) -> [u32; N] {
        self.map(f32::to_bits)
    }

    fn from_words(words: [u32; N]) -> Self {
        words.map(f32::from_bits)
    }
}

/// Implements [`Words`] by two conversions.
macro_rules! words {
    ($type:ty, $count:literal, |$value:pat_param| $to_words:expr, |$words:pat_param| $from_words:expr) => {
        impl $crate::mix::latest::Words<$count> for $type {
            #[inline]
            fn to_words(self) -> [u32; $count] {
                let $value = self;
                $to_words
            }

            #[inline]
            fn from_words($words: [u32; $count]) -> Self {
                $from_words
            }
        }
    };
}
pub(super) use words;

words!(f32, 1, |value| [value.to_bits()], |[word]| f32::from_bits(word));
words!(bool, 1, |value| [value.into()], |[word]| word != 0);
words!(u16, 1, |value| [value.into()], |[word]| word as u16);
words!(i16, 1, |value| [value as u32], |[word]| word as i16);
words!(Option<u32>, 2, |value| [value.is_some().into(), value.unwrap_or(0)], |[is_some, value]| {
    (is_some != 0).then_some(value)
});
