//! The rules for Wii files.

mod causes;
mod stream;
mod tables;

use std::sync::Arc;

use self::causes::{Causes, broken_reference, unreadable};
use super::inspection::{Facts, Inspection};
use super::timeline;
use super::words::counted;
use crate::codec::dsp;
use crate::format::wii::rseq::SequenceData;
use crate::format::wii::{Archive, Detail, WiiFile};
use crate::format::{Content, Storage};
use crate::sequence::{self, Outcome, SequenceSettings, Sequencer, Song};
use crate::{Bank, Error, Format, LoopMode, Result, Warning};

pub(super) fn inspect(bank: &Bank, file: &WiiFile) -> Result<Inspection> {
    let mut inspector = Inspector { bank, file, causes: Causes::default() };
    let mut examined = vec![counted(file.len(), "sound")];
    if let Some((stated, found)) = file.cut() {
        let message = format!("the file ends after {found} bytes, but its header says {stated}");
        inspector.causes.add_cut(message);
    }
    if let Some(archive) = file.as_archive() {
        tables::judge(archive, &mut inspector.causes);
        examined.push("the names, banks, groups and external files".into());
    }
    let tracks = (0..file.len()).map(|index| inspector.sound(index)).collect::<Result<Vec<_>>>()?;
    let infos = Vec::from_iter(tracks.iter().map(|facts| &facts.info));
    let findings = inspector.causes.into_findings(&infos);
    Ok(Inspection { findings, examined, tracks, ..Inspection::default() })
}

struct Inspector<'a> {
    bank: &'a Bank,
    file: &'a WiiFile,
    causes: Causes,
}

impl Inspector<'_> {
    fn sound(&mut self, index: usize) -> Result<Facts> {
        let mut facts = Facts::stated(self.file.info(index));
        let judged = match self.file.format() {
            Format::Rseq => self.loose_sequence(),
            _ => self.content(&mut facts),
        };
        match judged {
            Err(cause @ Error::Io(_)) => return Err(cause),
            Err(cause) => {
                self.causes.add_error(&cause, Some(index), self.is_inside(index));
                facts.unheard = Some(cause.to_string());
            }
            Ok(()) => {}
        }
        Ok(facts)
    }

    fn is_inside(&self, index: usize) -> bool {
        let Some(archive) = self.file.as_archive() else { return true };
        archive.sound(index).is_ok_and(|sound| match sound.detail {
            Detail::Sequence { bank: Some(bank), .. } => {
                archive.is_inside(sound.file)
                    || archive.bank_file(bank).is_ok_and(|file| archive.is_inside(file))
            }
            _ => archive.is_inside(sound.file),
        })
    }

    fn content(&mut self, facts: &mut Facts) -> Result<()> {
        let index = facts.info.index;
        match self.file.describe(index)?.content {
            Content::Samples(storage) => self.samples(&storage, facts)?,
            Content::Sequence(data) => {
                facts.unheard = Some("it is a sequence".into());
                self.sequence(&data, index)?;
            }
        }
        let loose_loop = self.file.as_stream().and_then(stream::loop_block);
        loose_loop.into_iter().for_each(|finding| self.causes.add(finding, Some(index)));
        self.file.as_archive().map_or(Ok(()), |archive| self.record(archive, index))
    }

    fn samples(&mut self, storage: &Storage, facts: &mut Facts) -> Result<()> {
        let index = facts.info.index;
        if facts.info.loop_mode == LoopMode::Forward {
            let range = timeline::loop_range(storage.audio);
            range
                .into_iter()
                .for_each(|finding| self.causes.add(finding.in_track(index), Some(index)));
        }
        for (_, warning) in self.bank.sound(index)?.warnings() {
            match warning {
                // Fan encoders often end a wave a sample or two into a frame that they do not write.
                Warning::LengthBeyondData { claimed, present }
                    if claimed - present < dsp::FRAME_SAMPLES as u64 => {}
                Warning::LengthBeyondData { .. } | Warning::Truncated { .. } => {
                    let message = format!("{}: {warning}", self.holder(index));
                    self.causes.add_missing_bytes(message, Some(index), self.is_inside(index));
                    facts.unheard = Some("it is cut off".into());
                    break;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What to call the samples of a sound.
    fn holder(&self, index: usize) -> String {
        let stream = self
            .file
            .as_archive()
            .and_then(|archive| archive.stream(archive.sound(index).ok()?.file).ok());
        stream.map_or_else(|| format!("sound {index}"), |stream| stream.name)
    }

    /// Plays one pass in silence, with the variables as they start.
    fn sequence(&mut self, data: &SequenceData, index: usize) -> Result<()> {
        let settings = SequenceSettings { passes: Some(1), ..SequenceSettings::default() };
        let mut sequencer = Sequencer::new(Arc::new(Song::load(data)?), &settings);
        loop {
            match sequencer.frame(None) {
                Outcome::Playing | Outcome::Looped => {}
                Outcome::Ended => break,
                Outcome::Stuck if !sequencer.hangs() => return Err(sequencer.fault()),
                Outcome::Stuck => {
                    self.causes.add(unreadable(sequencer.fault().to_string()), Some(index));
                    break;
                }
            }
        }
        if let Some(program) = sequencer.empty_program() {
            let message = format!(
                "notes are played on program {program}, which has no instrument in {}",
                data.bank.name
            );
            self.causes
                .add(broken_reference(message).effect("those notes are silent"), Some(index));
        }
        Ok(())
    }

    fn loose_sequence(&mut self) -> Result<()> {
        if let Err(cause) = sequence::midi(&self.file.score(0)?, "") {
            self.causes.add(unreadable(cause.to_string()), Some(0));
        }
        Ok(())
    }

    /// What the archive's record of a sound asks for, beyond its file.
    fn record(&mut self, archive: &Archive, index: usize) -> Result<()> {
        let sound = archive.sound(index)?;
        if let Detail::Stream { channels, track_mask } = sound.detail {
            let found = archive.stream(sound.file)?;
            let findings = [
                stream::size(&found, &archive.file_info(sound.file)?),
                stream::tracks(&found, channels, track_mask),
                stream::loop_block(&found),
            ];
            findings
                .into_iter()
                .flatten()
                .for_each(|finding| self.causes.add(finding, Some(index)));
        }
        sound.player.map_or(Ok(()), |player| archive.player(player).map(drop))
    }
}
