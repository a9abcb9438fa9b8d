//! From a Wii file's records to the format-neutral description of a sound.

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits::PITCH;
use crate::base::warning::Warning;
use crate::dsp::pan::{PanLaw, WiiPan};
use crate::format::container::Container;
use crate::format::description::{Content, Description, FmodSupport, Polyphony, StemSpec, Voicing};
use crate::format::info::{Layout, LoopMode, TrackInfo, TrackKind};
use crate::format::wii::archive::Archive;
use crate::format::wii::rseq::labels::Label;
use crate::format::wii::rseq::{Score, SequenceData};
use crate::format::wii::sound::{Detail, SequenceEntry, SoundRecord, VoicePriority};
use crate::format::wii::symbols::Item;
use crate::format::wii::wave::Wave;
use crate::format::wii::{WiiContent, WiiFile};

impl WiiFile {
    pub(super) fn track_info(&self, index: usize) -> TrackInfo {
        let mut info = self.blank_info(index);
        info.problem = match self.as_archive() {
            Some(archive) => archive.list(&mut info).err(),
            None => self.content(&mut info).err(),
        };
        info
    }

    pub(super) fn describe_track(&self, index: usize) -> Result<Description> {
        let mut info = self.blank_info(index);
        let (content, voicing) = self.content(&mut info)?;
        let broken_tree = self.as_archive().and_then(|a| a.find(Item::Sound, &info.name).err());
        let mut warnings = Vec::new();
        warnings.extend(broken_tree.map(|cause| Warning::NameTree { cause: cause.to_string() }));
        let no_name = self.as_archive().and_then(|archive| archive.name(Item::Sound, index).err());
        warnings.extend(no_name.map(|cause| Warning::UnreadableName { cause: cause.to_string() }));
        warnings.extend((!PITCH.contains(&info.pitch)).then_some(Warning::PitchLimit));
        if let Content::Sequence(data) = &content {
            let missing = data.waves().flatten().map(|wave| wave.storage.missing_bytes);
            let missing = missing.max().filter(|&bytes| bytes > 0);
            warnings.extend(missing.map(|missing_bytes| Warning::Truncated { missing_bytes }));
        }
        Ok(Description {
            info,
            content,
            voicing,
            warnings,
            fmod: FmodSupport::None("FMOD does not open Wii files"),
        })
    }

    /// A sequence that starts at one of its file's labels.
    pub(crate) fn describe_from(&self, index: usize, label: &Label) -> Result<Description> {
        let mut description = self.describe(index)?;
        if let Content::Sequence(data) = &mut description.content {
            data.score = data.score.starting_at(label)?;
            if data.score.flow.has_notes && data.bank.is_none() {
                return Err(Error::unsupported(format!(
                    "track {index} plays no notes, so it has no instruments for those at this label"
                )));
            }
            description.info.loop_mode = sequence_loop_mode(data)?;
        }
        Ok(description)
    }

    /// The notes of a sequence, which need no instruments.
    pub(crate) fn score(&self, index: usize) -> Result<Score> {
        let no_notes = || {
            Error::invalid(
                InvalidKind::WrongKind,
                format!("track {index} is no sequence, so it has no notes"),
            )
        };
        match &self.body {
            WiiContent::Sequence(score) => Ok(score.clone()),
            WiiContent::Archive(archive) => match archive.sound(index)?.detail {
                Detail::Sequence { entry, .. } => archive.score(entry),
                _ => Err(no_notes()),
            },
            _ => Err(no_notes()),
        }
    }

    fn blank_info(&self, index: usize) -> TrackInfo {
        let kind = match self.body {
            WiiContent::Stream(_) => TrackKind::Stream,
            WiiContent::Sequence(_) => TrackKind::Sequence,
            WiiContent::Wave(_) | WiiContent::Waves(_) => TrackKind::Wave,
            // A placeholder until the sound's record has been read.
            WiiContent::Archive(_) => TrackKind::Subsound,
        };
        TrackInfo { layout: Layout::Stems, ..TrackInfo::new(index, self.name(index), kind) }
    }

    /// Reads a track's content and fills in `info`. After an error, `info` keeps what was read
    /// before it.
    fn content(&self, info: &mut TrackInfo) -> Result<(Content, Voicing)> {
        match &self.body {
            WiiContent::Archive(archive) => archive.content(info),
            WiiContent::Stream(stream) => {
                Ok(samples(stream.wave.clone(), stream.tracks.clone(), info))
            }
            WiiContent::Wave(wave) => Ok(wave_samples(wave.clone(), info)),
            WiiContent::Waves(waves) => Ok(wave_samples(waves.get(info.index)?, info)),
            WiiContent::Sequence(score) => {
                info.loop_mode = loop_mode(score.flow.may_not_end);
                Err(Error::unsupported(
                    "a loose sequence holds notes but no instruments: play it from the .brsar that \
                     has its bank, or export it as MIDI",
                ))
            }
        }
    }
}

impl Archive {
    fn score(&self, entry: SequenceEntry) -> Result<Score> {
        Score::new(self.sequence(entry.file)?, entry.start, entry.track_mask)
    }

    pub(crate) fn sequence_data(
        &self,
        sound: &SoundRecord,
        entry: SequenceEntry,
        priority: VoicePriority,
    ) -> Result<SequenceData> {
        let score = self.score(entry)?;
        let no_bank = || self.info.corrupt("it gives a sequence with notes no bank of instruments");
        let bank = score.flow.has_notes.then(|| self.bank(entry.bank.ok_or_else(no_bank)?));
        Ok(SequenceData {
            score,
            bank: bank.transpose()?,
            volume: sound.volume,
            pan: sound.pan,
            priority,
        })
    }

    /// Reads a sound's record, and fills in what that alone says.
    fn record(&self, info: &mut TrackInfo) -> Result<SoundRecord> {
        let sound = self.sound(info.index)?;
        (info.kind, info.volume) = (sound.detail.kind(), sound.volume);
        info.priority = 256 - 2 * u16::from(sound.player_priority.min(128));
        Ok(sound)
    }

    /// Fills in `info` as [`content`](Self::content) does, but cheaply enough to do for every
    /// sound.
    fn list(&self, info: &mut TrackInfo) -> Result<()> {
        let sound = self.record(info)?;
        let Detail::Sequence { entry, priority } = sound.detail else {
            return self.content(info).map(drop);
        };
        let read = || self.sequence_data(&sound, entry, priority);
        let result = self.loop_modes.lock().get(entry, read, |data, _| sequence_loop_mode(data));
        info.loop_mode = result.unwrap_or(Ok(LoopMode::Unstated))?;
        Ok(())
    }

    fn content(&self, info: &mut TrackInfo) -> Result<(Content, Voicing)> {
        let sound = self.record(info)?;
        let (content, mut voicing) = match sound.detail {
            Detail::Wave { entry } => {
                let entry = self.wave_sounds(sound.file)?.get(entry)?;
                info.volume *= entry.main_send;
                (info.pan, info.pitch) = (entry.pan, entry.pitch);
                let (content, voicing) = wave_samples(entry.wave, info);
                let pan_law = PanLaw::Wii(sound.pan);
                (content, Voicing { pan_law, envelope: Some(entry.envelope), ..voicing })
            }
            Detail::Stream { track_mask, .. } => {
                let stream = self.stream(sound.file)?;
                let stems = stream.picked_tracks(track_mask);
                samples(stream.wave, stems, info)
            }
            Detail::Sequence { entry, priority } => {
                let data = self.sequence_data(&sound, entry, priority)?;
                info.loop_mode = sequence_loop_mode(&data)?;
                (Content::Sequence(data), plain_voicing())
            }
        };
        // A sound still plays if its player is missing or has a limit of 0.
        let player = sound.player.and_then(|player| self.player(player).ok());
        voicing.polyphony = player.map(|player| Polyphony { limit: player.limit.max(1), ..player });
        Ok((content, voicing))
    }
}

fn plain_voicing() -> Voicing {
    Voicing { pan_law: PanLaw::Wii(WiiPan::default()), ..Voicing::default() }
}

fn samples(wave: Wave, stems: Vec<StemSpec>, info: &mut TrackInfo) -> (Content, Voicing) {
    info.audio = Some(wave.storage.audio);
    info.loop_mode = loop_mode(wave.loops);
    (Content::Samples(wave.storage), Voicing { stems, ..plain_voicing() })
}

fn wave_samples(wave: Wave, info: &mut TrackInfo) -> (Content, Voicing) {
    let channels = (0..wave.storage.audio.channels.min(Wave::PLAYED_CHANNELS)).collect();
    samples(wave, vec![StemSpec { channels, volume: 1.0, pan: 0.0 }], info)
}

fn sequence_loop_mode(data: &SequenceData) -> Result<LoopMode> {
    data.require_a_wave().map(|()| loop_mode(data.may_loop()))
}

fn loop_mode(loops: bool) -> LoopMode {
    if loops { LoopMode::Forward } else { LoopMode::Off }
}
