//! RWSD: the entries behind wave sounds.

use crate::base::error::Result;
use crate::dsp::envelope::EnvelopeShape;
use crate::format::wii::record::WiiBlock;
use crate::format::wii::sections::{Part, Sections};
use crate::format::wii::wave::{Wave, WaveSet, WaveTable};
use crate::format::wii::{envelope_at, gain, pan};

pub(super) struct WaveSounds {
    entries: WiiBlock,
    minor_version: u8,
    waves: WaveSet,
}

pub(super) struct WaveSound {
    pub wave: Wave,
    pub envelope: EnvelopeShape,
    pub pitch: f32,
    pub pan: f32,
    pub main_send: f32,
}

impl WaveSounds {
    pub(super) fn open(main: Part, wave_data: Part) -> Result<Self> {
        let file = Sections::open(main, "RWSD")?;
        let minor_version = file.minor_version;
        let table = if minor_version == 0 { WaveTable::BareOffsets } else { WaveTable::Offsets };
        let entries = file.block(0, "DATA")?;
        Ok(Self { entries, minor_version, waves: WaveSet::open(&file, table, wave_data)? })
    }

    /// The console plays an entry's first note, and takes only the wave and the envelope from it.
    pub(super) fn get(&self, index: usize) -> Result<WaveSound> {
        let entry = self.entries.at(0).references("wave sound")?.follow(index)?;
        let note = entry.follow(0x10, "an entry's notes")?.references("note")?.follow(0)?;
        let no_wave = || note.corrupt(format!("wave sound {index} names no wave"));
        let mut sound = WaveSound {
            wave: self.waves.get(note.id(0)?.ok_or_else(no_wave)?)?,
            envelope: envelope_at(note.at(4))?,
            pitch: 1.0,
            pan: 0.0,
            main_send: 1.0,
        };
        if self.minor_version >= 1 {
            let parameters = entry.follow(0, "an entry's parameters")?;
            sound.pitch = parameters.pitch_ratio(0)?;
            sound.pan = pan(parameters.u8(4)?);
            if self.minor_version >= 2 {
                sound.main_send = gain(parameters.u8(9)?);
            }
        }
        Ok(sound)
    }
}
