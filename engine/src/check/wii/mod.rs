//! The rules for Wii files.

mod causes;
mod sequence;
mod stream;
mod tables;

use self::causes::{Causes, finding_for, root_cause, truncated};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::base::warning::Warning;
use crate::check::finding::Finding;
use crate::check::inspection::{Inspection, MeasuredTrack};
use crate::check::timeline;
use crate::codec::dsp;
use crate::format::container::Container;
use crate::format::info::{Format, LoopMode};
use crate::format::wii::WiiFile;
use crate::format::wii::archive::Archive;
use crate::format::wii::budget::SequenceCache;
use crate::format::wii::sound::{Detail, SoundRecord};
use crate::sound::bank::Bank;

pub(super) fn inspect(bank: &Bank, file: &WiiFile) -> Result<Inspection> {
    let mut causes = Causes::default();
    let mut examined = vec![counted(file.len(), "sound")];
    file.truncation().inspect(|error| causes.add_error(error, None));
    if let Some(archive) = file.as_archive() {
        let mut budget = file.budget();
        tables::judge(archive, &mut budget, &mut causes);
        let part = if budget.is_spent() { "only some of " } else { "" };
        examined.push(format!("{part}the names, banks, groups and external files"));
    }
    let mut inspector =
        Inspector { bank, file, causes, sequences: SequenceCache::new(file.budget()) };
    let tracks = (0..file.len()).map(|index| inspector.sound(index)).collect::<Result<Vec<_>>>()?;
    let infos = Vec::from_iter(tracks.iter().map(|measured| &measured.info));
    let findings = inspector.causes.into_findings(&infos);
    Ok(Inspection { findings, examined, tracks, ..Inspection::default() })
}

struct Inspector<'a> {
    bank: &'a Bank,
    file: &'a WiiFile,
    causes: Causes,
    sequences: SequenceCache<Vec<Finding>>,
}

impl Inspector<'_> {
    fn sound(&mut self, index: usize) -> Result<MeasuredTrack> {
        let mut measured = MeasuredTrack::stated(self.file.info(index));
        let judged = match self.file.as_archive() {
            Some(archive) => self.archived(archive, &mut measured),
            None => self.loose(&mut measured),
        };
        let findings = match judged {
            Ok(findings) => findings,
            Err(cause @ Error::Io(_)) => return Err(cause),
            Err(cause) => {
                measured.skip_reason = Some(cause.to_string());
                vec![finding_for(&cause)]
            }
        };
        for finding in findings {
            let finding = root_cause(finding, || self.truncation(index));
            self.causes.add(finding, Some(index));
        }
        Ok(measured)
    }

    /// The error, if a file that the sound needs is truncated.
    fn truncation(&self, index: usize) -> Option<Error> {
        let Some(archive) = self.file.as_archive() else { return self.file.truncation() };
        let sound = archive.sound(index).ok()?;
        archive.truncation(sound.file).or_else(|| match sound.detail {
            Detail::Sequence { entry, .. } => {
                archive.truncation(archive.bank_file(entry.bank?).ok()?)
            }
            _ => None,
        })
    }

    fn loose(&self, measured: &mut MeasuredTrack) -> Result<Vec<Finding>> {
        if self.file.format() == Format::Rseq {
            let (score, mut budget) = (self.file.score(0)?, self.file.budget());
            return Ok(Vec::from_iter(sequence::commands(&score, &mut budget, |_| ())));
        }
        let mut findings = self.samples(None, measured)?;
        if let Some(found) = self.file.as_stream() {
            findings
                .extend(stream::absent_channel(found).into_iter().chain(stream::loop_block(found)));
        }
        Ok(findings)
    }

    fn archived(
        &mut self,
        archive: &Archive,
        measured: &mut MeasuredTrack,
    ) -> Result<Vec<Finding>> {
        let sound = archive.sound(measured.info.index)?;
        let mut findings = self.content(archive, &sound, measured)?;
        let no_player = sound.player.and_then(|player| archive.player(player).err());
        findings.extend(no_player.as_ref().map(finding_for));
        Ok(findings)
    }

    fn content(
        &mut self,
        archive: &Archive,
        sound: &SoundRecord,
        measured: &mut MeasuredTrack,
    ) -> Result<Vec<Finding>> {
        match sound.detail {
            Detail::Wave { .. } => self.samples(None, measured),
            Detail::Stream { channels, track_mask } => {
                let found = archive.stream(sound.file)?;
                let mut findings = self.samples(Some(&found.name), measured)?;
                let of_stream = [
                    stream::size(&found, &archive.file_info(sound.file)?),
                    stream::tracks(&found, channels, track_mask)
                        .or_else(|| stream::absent_channel(&found)),
                    stream::loop_block(&found),
                ];
                findings.extend(of_stream.into_iter().flatten());
                Ok(findings)
            }
            Detail::Sequence { entry, priority } => {
                // The bank must exist even if the sequence plays no note.
                entry.bank.map(|bank| archive.bank_file(bank)).transpose()?;
                let read = || archive.sequence_data(sound, entry, priority);
                let result = self
                    .sequences
                    .get(entry, read, |data, budget| Ok(sequence::judge(data, budget)));
                measured.skip_reason = Some(match result {
                    Some(_) => "it is a sequence".into(),
                    None => {
                        "it is a sequence, and was not run: those before it took too long".into()
                    }
                });
                result.unwrap_or(Ok(Vec::new()))
            }
        }
    }

    /// Checks a wave or a stream. `file_name` is given if the samples are a separate file.
    fn samples(
        &self,
        file_name: Option<&str>,
        measured: &mut MeasuredTrack,
    ) -> Result<Vec<Finding>> {
        let index = measured.info.index;
        let warnings = self.bank.sound(index)?.warnings();
        let name = file_name.map_or_else(|| format!("sound {index}"), String::from);
        let cut = warnings.iter().find_map(|(_, warning)| cut_off(&name, warning));
        if cut.is_some() {
            measured.skip_reason = Some("it is cut off".into());
        }
        let looped = measured.info.audio.filter(|_| measured.info.loop_mode == LoopMode::Forward);
        let range = looped.and_then(timeline::loop_range).map(|finding| finding.in_track(index));
        Ok(range.into_iter().chain(cut).collect())
    }
}

/// The finding for a `warning` that samples are missing.
fn cut_off(name: &str, warning: &Warning) -> Option<Finding> {
    let is_cut_off = match warning {
        // Fan encoders often end a wave a sample or two into a frame that they do not write.
        Warning::LengthBeyondData { claimed, present } => {
            claimed - present >= dsp::FRAME_SAMPLES as u64
        }
        other => matches!(other, Warning::Truncated { .. }),
    };
    is_cut_off.then(|| truncated(format!("{name}: {warning}")))
}
