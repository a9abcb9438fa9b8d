//! Limits the work of scanning a whole archive. Records can share their targets, so a small file
//! can describe far more data than it holds.

use std::collections::HashMap;

use crate::base::error::{Error, Result};
use crate::format::wii::rseq::SequenceData;
use crate::format::wii::sound::SequenceEntry;

/// A step is about the work of reading one command.
const MIN_STEPS: u64 = 10_000_000;
const STEPS_PER_BYTE: u64 = 20;

/// The steps of work that remain. The initial number is proportional to the archive's size.
pub(crate) struct WorkBudget(u64);

impl WorkBudget {
    pub(crate) fn for_bytes(bytes: u64) -> Self {
        Self(bytes.saturating_mul(STEPS_PER_BYTE).saturating_add(MIN_STEPS))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 == 0
    }

    pub(crate) fn spend(&mut self, steps: u64) {
        self.0 = self.0.saturating_sub(steps);
    }

    /// Charges for an attempt to read something. An attempt that hit a limit is charged that limit,
    /// since it did that much work.
    pub(crate) fn charge_for<T>(&mut self, read: &Result<T>, steps: impl FnOnce(&T) -> u64) {
        self.spend(match read {
            Ok(read) => steps(read),
            Err(Error::Limit { max, .. }) => *max,
            Err(_) => 1,
        });
    }
}

/// Caches a result for each sequence, so that sounds that share a sequence analyse it once.
pub(crate) struct SequenceCache<T> {
    found: HashMap<SequenceEntry, Result<T>>,
    budget: WorkBudget,
}

impl<T: Clone> SequenceCache<T> {
    pub(crate) fn new(budget: WorkBudget) -> Self {
        Self { found: HashMap::new(), budget }
    }

    /// Returns the cached result, or computes it. `None` if it is not cached and the budget is
    /// spent.
    pub(crate) fn get(
        &mut self,
        entry: SequenceEntry,
        read: impl FnOnce() -> Result<SequenceData>,
        judge: impl FnOnce(&SequenceData, &mut WorkBudget) -> Result<T>,
    ) -> Option<Result<T>> {
        if !self.found.contains_key(&entry) && !self.budget.is_spent() {
            let data = read();
            self.budget.charge_for(&data, SequenceData::steps_to_read);
            self.found.insert(entry, data.and_then(|data| judge(&data, &mut self.budget)));
        }
        self.found.get(&entry).cloned()
    }
}
