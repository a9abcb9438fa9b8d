//! A bank with its mends applied, before it is written.

use std::collections::BTreeMap;

use super::frames::Rewrite;
use super::{Change, Mend};
use crate::check::Rule;
use crate::check::fsb::is_duplicate;
use crate::check::fsb::survey::Survey;
use crate::format::fsb::{BankFlags, Entry, FsbBank, Mode};
use crate::{LoopPoints, Result};

pub(super) struct Draft<'a> {
    pub original: &'a FsbBank,
    pub flags: BankFlags,
    pub entries: Vec<Entry>,
    pub aligns_data: bool,
    pub moves_tracks: bool,
    /// The data of the tracks whose frames have moved.
    pub new_data: BTreeMap<usize, Vec<u8>>,
    rewrites: BTreeMap<usize, Rewrite>,
}

impl<'a> Draft<'a> {
    pub(super) fn of(original: &'a FsbBank) -> Self {
        Self {
            original,
            flags: original.header.flags,
            entries: original.entries.clone(),
            aligns_data: false,
            moves_tracks: false,
            new_data: BTreeMap::new(),
            rewrites: BTreeMap::new(),
        }
    }

    pub(super) fn apply(&mut self, mut mends: Vec<Mend>) -> Result<Vec<Change>> {
        // The flag changes what the right padding is, so frames are padded in the next round.
        if mends.iter().any(|mend| matches!(mend, Mend::SetPaddingFlag)) {
            mends.retain(|mend| !matches!(mend, Mend::PadFrames { .. }));
        }
        mends.iter().for_each(|&mend| self.mend(mend));
        for (track, rewrite) in std::mem::take(&mut self.rewrites) {
            self.rewrite_frames(track, rewrite)?;
        }
        Ok(mends.into_iter().map(|mend| self.describe(mend)).collect())
    }

    fn mend(&mut self, mend: Mend) {
        match mend {
            // Writing always counts the padding.
            Mend::CountDirectoryPadding => {}
            Mend::AlignData => self.aligns_data = true,
            Mend::AlignTracks => self.moves_tracks = true,
            Mend::SetPaddingFlag => self.flags |= BankFlags::MPEG_PADDED_2,
            Mend::PadFrames { track, .. }
            | Mend::DropTag { track }
            | Mend::DropInfoFrames { track } => {
                let rewrite = self.rewrites.entry(track).or_default();
                *rewrite = rewrite.with(mend);
            }
            Mend::SetLength { track, samples } => shorten(&mut self.entries[track], samples as u32),
            Mend::SetRate { track, rate } => self.entries[track].rate = rate,
            Mend::ClampLoop { track } => {
                let entry = &mut self.entries[track];
                entry.loop_points = entry.loop_points.clamped(entry.samples.into());
            }
            Mend::ToggleStartpointBit { track } => {
                self.entries[track].mode.toggle(Mode::STARTPOINTS)
            }
        }
    }

    /// Gives the values that are written, on which several mends may have worked.
    fn describe(&self, mend: Mend) -> Change {
        let (old, new) = (&self.original.entries, &self.entries);
        let (rule, track, description) = match mend {
            Mend::CountDirectoryPadding => {
                (Rule::DataOffset, None, "counted the directory's padding in its length".into())
            }
            Mend::AlignData => {
                (Rule::DataAlignment, None, "moved the data to a multiple of 32 bytes".into())
            }
            Mend::AlignTracks => {
                (Rule::TrackAlignment, None, "padded each track to a multiple of 32 bytes".into())
            }
            Mend::SetPaddingFlag => (Rule::PaddingFlag, None, "set bank flag 0x20".into()),
            Mend::PadFrames { track, multiple } => {
                let done = match multiple {
                    1 => "removed the padding between the frames".into(),
                    _ => format!("padded each frame to a multiple of {multiple} bytes"),
                };
                (Rule::FramePadding, Some(track), done)
            }
            Mend::DropTag { track } => (Rule::Id3Tag, Some(track), "removed the tag".into()),
            Mend::DropInfoFrames { track } => {
                let samples = new[track].samples;
                let done = format!("removed the Info frame, which leaves {samples} samples");
                (Rule::InfoFrame, Some(track), done)
            }
            Mend::SetLength { track, .. } => {
                let (old, new) = (old[track].samples, new[track].samples);
                (Rule::Length, Some(track), format!("changed the length from {old} to {new}"))
            }
            Mend::SetRate { track, rate } => {
                let old = old[track].rate;
                (Rule::SampleRate, Some(track), format!("changed the rate from {old} to {rate} Hz"))
            }
            Mend::ClampLoop { track } => {
                let LoopPoints { start, end } = new[track].loop_points;
                (Rule::LoopRange, Some(track), format!("set the loop to {start}..{end}"))
            }
            Mend::ToggleStartpointBit { track } => {
                let is_set = new[track].mode.contains(Mode::STARTPOINTS);
                let verb = if is_set { "set" } else { "cleared" };
                (Rule::StartpointFlag, Some(track), format!("{verb} mode bit 0x80000000"))
            }
        };
        Change { rule, track, description }
    }

    fn rewrite_frames(&mut self, track: usize, rewrite: Rewrite) -> Result<()> {
        let bank = self.original;
        let Some(survey) = Survey::of(bank, track)? else { return Ok(()) };
        self.new_data.insert(track, rewrite.data(&survey));
        self.moves_tracks = true;

        let dropped = survey.sample_of(rewrite.dropped_rows(&survey)) as u32;
        let duplicates = (track + 1..bank.entries.len()).take_while(|&it| is_duplicate(bank, it));
        for sharer in std::iter::once(track).chain(duplicates).filter(|_| dropped > 0) {
            let entry = &mut self.entries[sharer];
            shorten(entry, entry.samples.saturating_sub(dropped));
        }
        Ok(())
    }
}

/// Sets the length, and keeps the loop's end inside it.
fn shorten(entry: &mut Entry, samples: u32) {
    entry.samples = samples;
    entry.loop_points.end = entry.loop_points.end.min(samples.saturating_sub(1).into());
}
