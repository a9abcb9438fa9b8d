//! The engine of an AudioWorklet: its sounds, its voices and its events.

use std::collections::BTreeMap;

use fsbplay_engine::{Bank, Config, EndReason, Engine, EventKind, Play, Renderer, Sound};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::host;
use crate::play::{PlayOptions, SpeakersName};
use crate::sound::SoundChoice;
use crate::voice::{HostVoice, StatusJson, VoiceCommand};

/// How often an idle loader is asked for work. It reads 2 s ahead.
const LOADS_PER_SECOND: u64 = 50;

/// Sounds and voices have the numbers that the host gave them.
pub struct Mixer {
    engine: Engine,
    renderer: Renderer,
    sounds: BTreeMap<u32, (Sound, Play)>,
    /// Each with the number of its sound.
    voices: BTreeMap<u32, (u32, HostVoice)>,
    block: Vec<f32>,
    /// The output frame from which the next step of loading is due.
    next_load_frame: u64,
}

#[derive(Serialize)]
struct EventJson {
    voice: u32,
    #[serde(flatten)]
    kind: EventKindJson,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum EventKindJson {
    Startpoint { index: usize, sample: u64 },
    Loop { sample: u64 },
    Jump { sample: u64 },
    End { sample: u64, error: Option<String> },
}

impl Mixer {
    pub fn new(rate: u32, speakers: SpeakersName) -> Outcome<Self> {
        let (engine, renderer) =
            Engine::new(Config::new(rate).speakers(speakers.into()).without_threads())?;
        let (sounds, voices, block) = Default::default();
        Ok(Self { engine, renderer, sounds, voices, block, next_load_frame: 0 })
    }

    pub fn load(&mut self, id: u32, bank: &Bank, choice: &SoundChoice, scans: bool) -> Outcome<()> {
        let sound = choice.open(bank)?;
        if scans {
            sound.scan()?;
        }
        let play = choice.play(&sound);
        self.sounds.insert(id, (sound, play));
        Ok(())
    }

    /// Also stops the sound's voices, since the host is about to take its bytes away.
    pub fn unload(&mut self, id: u32) {
        for (_, playing) in self.voices.values().filter(|(sound, _)| *sound == id) {
            // This fails only if the voice has ended.
            playing.voice.stop().ok();
        }
        self.sounds.remove(&id);
    }

    pub fn play(&mut self, id: u32, sound_id: u32, options: PlayOptions) -> Outcome<()> {
        let loaded = self.sounds.get(&sound_id).cloned();
        let (sound, play) = loaded.ok_or_else(|| Failure::new("the sound has been closed"))?;
        self.voices.insert(id, (sound_id, HostVoice::start(&self.engine, sound, play, options)?));
        self.next_load_frame = 0;
        Ok(())
    }

    /// A voice can end at any time, so a command to one that has ended does nothing.
    pub fn command(&mut self, id: u32, command: VoiceCommand) -> Outcome<()> {
        self.next_load_frame = 0;
        self.voices.get_mut(&id).map_or(Ok(()), |(_, voice)| voice.command(&self.engine, command))
    }

    pub fn status(&self, id: u32) -> Option<StatusJson> {
        self.voices.get(&id).map(|(_, voice)| voice.status())
    }

    /// A worklet has no other thread, so it does one step of loading before it renders. A read is
    /// only a copy from the host's memory.
    pub fn render(&mut self, frames: usize) -> &[f32] {
        let now = self.renderer.now();
        if now >= self.next_load_frame && !self.engine.load() {
            self.next_load_frame = now + u64::from(self.engine.rate()) / LOADS_PER_SECOND;
        }
        self.block.resize(frames * self.engine.speakers().channels(), 0.0);
        self.renderer.render(&mut self.block);
        self.send_events();
        &self.block
    }

    fn send_events(&mut self) {
        while let Some(event) = self.engine.next_event() {
            let found = self.voices.iter().find(|(_, (_, it))| event.voice == Some(it.voice.id()));
            let Some((&id, (_, voice))) = found else { continue };
            let kind = match event.kind {
                EventKind::Startpoint { index, sample, .. } => {
                    EventKindJson::Startpoint { index, sample }
                }
                EventKind::Loop { sample, .. } => EventKindJson::Loop { sample },
                EventKind::Jump { sample, .. } => {
                    // This fails only if the voice has ended, which the next event says.
                    voice.schedule_seam_repeat().ok();
                    EventKindJson::Jump { sample }
                }
                EventKind::End { sample, reason, .. } => {
                    self.voices.remove(&id);
                    let error = match reason {
                        EndReason::Failed(error) => Some(error.to_string()),
                        _ => None,
                    };
                    EventKindJson::End { sample, error }
                }
                _ => continue,
            };
            host::send_event(&EventJson { voice: id, kind });
        }
    }
}
