//! A bank with its mends applied, before it is written.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::check::finding::Rule;
use crate::check::fsb::repair::frames::Rewrite;
use crate::check::fsb::repair::{Change, Mend};
use crate::check::fsb::survey::Survey;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::entry::Entry;
use crate::format::fsb::flags::{BankFlags, Mode};
use crate::format::fsb::write::BankEdit;
use crate::format::info::LoopPoints;

pub(super) struct MendedBank<'a> {
    pub edit: BankEdit<'a>,
    rewrites: BTreeMap<usize, Rewrite>,
}

impl<'a> MendedBank<'a> {
    pub(super) fn of(original: &'a FsbBank) -> Self {
        Self { edit: BankEdit::of(original), rewrites: BTreeMap::new() }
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
            Mend::SetVersion => self.edit.header.version_field = self.edit.header.version.field(),
            Mend::AlignData => self.edit.aligns_data = true,
            Mend::AlignTracks => self.edit.aligns_tracks = true,
            Mend::SetPaddingFlag => self.edit.header.flags |= BankFlags::MPEG_PADDED_2,
            Mend::PadFrames { track, .. }
            | Mend::DropTag { track }
            | Mend::ResizeFrames { track, .. }
            | Mend::DropInfoFrames { track } => {
                let rewrite = self.rewrites.entry(track).or_default();
                *rewrite = rewrite.with(mend);
            }
            Mend::SetLength { track, samples } => {
                shorten(self.edit.entry_mut(track), samples as u32)
            }
            Mend::SetRate { track, rate } => self.edit.entry_mut(track).rate = rate,
            Mend::ClampLoop { track } => {
                let entry = self.edit.entry_mut(track);
                entry.loop_points = entry.loop_points.clamped(entry.samples.into());
            }
            Mend::ToggleStartpointBit { track } => {
                self.edit.entry_mut(track).mode.toggle(Mode::STARTPOINTS)
            }
        }
    }

    /// Reports the final values, since several mends may change one field.
    fn describe(&self, mend: Mend) -> Change {
        let (old, new) = (self.edit.original, &self.edit);
        let (rule, track, description) = match mend {
            Mend::CountDirectoryPadding => {
                (Rule::DataOffset, None, "counted the directory's padding in its length".into())
            }
            Mend::SetVersion => {
                let (old, new) = (old.header.version_field, new.header.version_field);
                (Rule::Version, None, format!("changed the version from {old:#x} to {new:#x}"))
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
            Mend::ResizeFrames { track, size } => (
                Rule::FmodLoop,
                Some(track),
                format!("made every MPEG frame {} bytes long", size.bytes),
            ),
            Mend::DropTag { track } => (Rule::Id3Tag, Some(track), "removed the tag".into()),
            Mend::DropInfoFrames { track } => {
                let samples = new.entry(track).samples;
                let done = format!("removed the Info frame, which leaves {samples} samples");
                (Rule::InfoFrame, Some(track), done)
            }
            Mend::SetLength { track, .. } => {
                let (old, new) = (old.entry(track).samples, new.entry(track).samples);
                (Rule::Length, Some(track), format!("changed the length from {old} to {new}"))
            }
            Mend::SetRate { track, rate } => {
                let old = old.entry(track).rate;
                (Rule::SampleRate, Some(track), format!("changed the rate from {old} to {rate} Hz"))
            }
            Mend::ClampLoop { track } => {
                let LoopPoints { start, end } = new.entry(track).loop_points;
                (Rule::LoopRange, Some(track), format!("set the loop to {start}..{end}"))
            }
            Mend::ToggleStartpointBit { track } => {
                let is_set = new.entry(track).mode.contains(Mode::STARTPOINTS);
                let verb = if is_set { "set" } else { "cleared" };
                (Rule::StartpointFlag, Some(track), format!("{verb} mode bit 0x80000000"))
            }
        };
        Change { rule, track, description }
    }

    fn rewrite_frames(&mut self, track: usize, rewrite: Rewrite) -> Result<()> {
        let bank = self.edit.original;
        let Some(survey) = Survey::of(bank, track)? else { return Ok(()) };
        self.edit.new_data.insert(track, rewrite.data(&survey)?);

        let dropped = survey.sample_of(rewrite.dropped_rows(&survey)) as u32;
        let duplicates =
            (track + 1..bank.readable_tracks().end).take_while(|&it| bank.is_duplicate(it));
        for sharer in std::iter::once(track).chain(duplicates).filter(|_| dropped > 0) {
            let entry = self.edit.entry_mut(sharer);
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
