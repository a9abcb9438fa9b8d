//! A sound as FMOD streams it.

use std::io;
use std::sync::Arc;

use crate::sound::handle::Sound;
use crate::sound::streaming::Streaming;
use crate::stream::mpeg::fmod::probe::FmodProbe;
use crate::stream::mpeg::fmod::track::FmodTrack;
use crate::stream::track::Layers;

impl Sound {
    /// Why this sound is streamed exactly even under [`Streaming::Fmod`], as a clause to show to a
    /// user. `None` if FMOD opens its bank.
    pub fn fmod_refusal(&self) -> Option<&'static str> {
        self.tracks.iter().find_map(|track| track.fmod_refusal)
    }

    /// A copy of the sound for one voice, with any track data that voices cannot share.
    pub(crate) fn for_voice(&self, streaming: Streaming) -> Self {
        match self.callback() {
            Some(track) => Self {
                data: Layers::new([Arc::new(track.restarted()) as _].into()),
                ..self.clone()
            },
            None => self.streamed(streaming),
        }
    }

    /// A copy of the sound with the track data that `streaming` needs.
    pub(crate) fn streamed(&self, streaming: Streaming) -> Self {
        if streaming == Streaming::Exact && self.streaming == streaming {
            return self.clone();
        }
        let data = self.tracks.iter().map(|track| match (streaming, &track.fmod) {
            (Streaming::Fmod, Some(fmod)) => Arc::new(FmodTrack::new(fmod)),
            _ => Arc::clone(&track.data),
        });
        Self { data: Layers::new(data.collect()), streaming, ..self.clone() }
    }

    /// A probe of where FMOD lands in its first track. `None` if FMOD's seeks and wraps there are
    /// exact, or are not modelled. This waits for the disk.
    pub(crate) fn fmod_probe(&self) -> io::Result<Option<FmodProbe>> {
        self.tracks[0].fmod.clone().filter(|fmod| !fmod.is_short()).map(FmodProbe::new).transpose()
    }
}
