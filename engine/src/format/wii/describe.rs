//! From a Wii file's records to the format-neutral description of a sound.

use super::archive::Archive;
use super::rseq::{Score, SequenceData};
use super::sound::{Detail, SoundRecord};
use super::symbols::Item;
use super::wave::Wave;
use super::{Body, WiiFile};
use crate::format::{
    Content, Description, Layout, LoopMode, PanLaw, Polyphony, TrackInfo, TrackKind, Voicing,
    WiiPan,
};
use crate::{Error, Result, Warning};

impl WiiFile {
    pub(crate) fn info(&self, index: usize) -> TrackInfo {
        let mut info = self.blank_info(index);
        info.problem = self.content(&mut info).err();
        info
    }

    pub(crate) fn describe(&self, index: usize) -> Result<Description> {
        let mut info = self.blank_info(index);
        let (content, voicing) = self.content(&mut info)?;
        let broken_tree = self.as_archive().and_then(|a| a.find(Item::Sound, &info.name).err());
        let mut warnings = Vec::new();
        warnings.extend(broken_tree.map(|cause| Warning::NameTree { cause: cause.to_string() }));
        if let Content::Sequence(data) = &content {
            let missing = data.waves().flatten().map(|wave| wave.storage.missing_bytes);
            let missing = missing.max().filter(|&bytes| bytes > 0);
            warnings.extend(missing.map(|missing_bytes| Warning::Truncated { missing_bytes }));
        }
        Ok(Description { info, content, voicing, warnings })
    }

    /// The notes of a sequence, which need no instruments.
    pub(crate) fn score(&self, index: usize) -> Result<Score> {
        let no_notes =
            || Error::invalid(format!("track {index} is no sequence, so it has no notes"));
        match &self.body {
            Body::Sequence(score) => Ok(score.clone()),
            Body::Archive(archive) => archive.score(&archive.sound(index)?).ok_or_else(no_notes)?,
            _ => Err(no_notes()),
        }
    }

    fn blank_info(&self, index: usize) -> TrackInfo {
        let kind = match self.body {
            Body::Stream(_) => TrackKind::Stream,
            Body::Sequence(_) => TrackKind::Sequence,
            _ => TrackKind::Wave,
        };
        TrackInfo { layout: Layout::Stems, ..TrackInfo::new(index, self.name(index), kind) }
    }

    /// Fills in `info` as far as it gets.
    fn content(&self, info: &mut TrackInfo) -> Result<(Content, Voicing)> {
        let plain = Voicing { pan_law: PanLaw::Wii(WiiPan::default()), ..Voicing::default() };
        match &self.body {
            Body::Archive(archive) => archive.content(info, plain),
            Body::Stream(stream) => {
                let voicing = Voicing { stems: stream.tracks.clone(), ..plain };
                Ok((samples(stream.wave.clone(), info), voicing))
            }
            Body::Wave(wave) => Ok((samples(wave.clone(), info), plain)),
            Body::Waves(waves) => Ok((samples(waves.get(info.index)?, info), plain)),
            Body::Sequence(score) => {
                info.loop_mode = loop_mode(score.survey.loops);
                Err(Error::unsupported(
                    "a loose sequence holds notes but no instruments: play it from the .brsar that \
                     has its bank, or export it as MIDI",
                ))
            }
        }
    }
}

impl Archive {
    fn score(&self, sound: &SoundRecord) -> Option<Result<Score>> {
        let Detail::Sequence { start, track_mask, .. } = sound.detail else { return None };
        Some(self.sequence(sound.file).and_then(|commands| Score::new(commands, start, track_mask)))
    }

    fn content(&self, info: &mut TrackInfo, mut voicing: Voicing) -> Result<(Content, Voicing)> {
        let sound = self.sound(info.index)?;
        info.kind = sound.detail.kind();
        info.priority = 256 - 2 * u16::from(sound.player_priority.min(128));
        // A sound with no player, or with one that has no room, can still be listened to.
        let player = sound.player.and_then(|player| self.player(player).ok());
        voicing.polyphony = player.map(|player| Polyphony { limit: player.limit.max(1), ..player });
        let content = match sound.detail {
            Detail::Wave { entry } => {
                let entry = self.wave_sounds(sound.file)?.get(entry)?;
                info.volume = sound.volume * entry.main_send;
                (info.pan, info.pitch) = (entry.pan, entry.pitch);
                voicing.pan_law = PanLaw::Wii(sound.pan);
                voicing.envelope = Some(entry.envelope);
                samples(entry.wave, info)
            }
            Detail::Stream { track_mask, .. } => {
                let stream = self.stream(sound.file)?;
                info.volume = sound.volume;
                voicing.stems = stream.picked_tracks(track_mask);
                samples(stream.wave, info)
            }
            Detail::Sequence { start, bank, track_mask, priority } => {
                let score = Score::new(self.sequence(sound.file)?, start, track_mask)?;
                let no_bank = || self.info.corrupt("it gives a sequence no bank of instruments");
                let bank = self.bank(bank.ok_or_else(no_bank)?)?;
                let data =
                    SequenceData { score, bank, volume: sound.volume, pan: sound.pan, priority };
                info.loop_mode = loop_mode(data.may_loop());
                data.require_a_wave()?;
                Content::Sequence(data)
            }
        };
        Ok((content, voicing))
    }
}

fn samples(wave: Wave, info: &mut TrackInfo) -> Content {
    info.audio = Some(wave.storage.audio);
    info.loop_mode = loop_mode(wave.loops);
    Content::Samples(wave.storage)
}

fn loop_mode(loops: bool) -> LoopMode {
    if loops { LoopMode::Forward } else { LoopMode::Off }
}
