//! LABL: names for places in a sequence's commands.

use std::ops::RangeInclusive;

use crate::base::error::Result;
use crate::base::limits;
use crate::format::wii::record::{Record, WiiBlock};

/// A game's file of effects has a few thousand.
const LABELS: RangeInclusive<u64> = 0..=100_000;

/// A named position in a sequence. Some begin a sound, but most mark the parts of one song.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The name, which may hold control characters: print it as [`Printable`](crate::Printable).
    pub name: String,
    /// Bytes from the first command.
    pub offset: usize,
}

/// The labels of a LABL block, in the order of their offsets.
pub(super) fn parse(block: &WiiBlock) -> Result<Vec<Label>> {
    let table = block.at(0).table(4, "label")?;
    limits::require("the number of labels", table.len() as u64, LABELS)?;
    let label = |item: Record<'_>| {
        let record = block.at(item.usize(0)?);
        Ok(Label { name: record.at(4).counted_text()?, offset: record.usize(0)? })
    };
    let mut labels = table.iter().map(label).collect::<Result<Vec<_>>>()?;
    labels.sort_by_key(|label| label.offset);
    Ok(labels)
}
