//! The requests, and what an instance keeps between them. `module/protocol.ts` has the same list.

use std::collections::BTreeMap;

use fsbplay_engine::Bank;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::bank::{self, BankFiles, BankJson};
use crate::check::{self, CheckOptions, ProfileName};
use crate::download::{self, FormatName, OutputOptions};
use crate::failure::{Failure, Outcome};
use crate::mixer::Mixer;
use crate::play::{PlayOptions, SpeakersName};
use crate::sound::{SoundChoice, TrackChoice};
use crate::voice::VoiceCommand;

/// Each `bank`, `sound` and `voice` is a number that the host chooses.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Open {
        bank: u32,
        files: BankFiles,
    },
    Close {
        bank: u32,
    },
    Search {
        bank: u32,
        query: String,
        skip: usize,
        limit: usize,
    },
    Describe {
        bank: u32,
        choice: SoundChoice,
    },
    Draw {
        bank: u32,
        choice: SoundChoice,
    },
    Check {
        bank: u32,
        options: CheckOptions,
    },
    Repair {
        bank: u32,
        profile: Option<ProfileName>,
    },
    Export {
        bank: u32,
        track: TrackChoice,
        #[serde(default)]
        format: FormatName,
    },
    Render {
        bank: u32,
        choice: SoundChoice,
        play: PlayOptions,
        output: OutputOptions,
    },
    StartMixer {
        rate: u32,
        speakers: SpeakersName,
    },
    Load {
        sound: u32,
        bank: u32,
        choice: SoundChoice,
        scan: bool,
    },
    Unload {
        sound: u32,
    },
    Play {
        voice: u32,
        sound: u32,
        options: PlayOptions,
    },
    Command {
        voice: u32,
        command: VoiceCommand,
    },
    Status {
        voice: u32,
    },
}

#[derive(Default)]
pub struct State {
    banks: BTreeMap<u32, Bank>,
    pub mixer: Option<Mixer>,
}

impl State {
    pub fn answer(&mut self, request: &[u8]) -> Outcome<Box<RawValue>> {
        let request = serde_json::from_slice(request)
            .map_err(|error| Failure::new(format!("the call has a wrong argument: {error}")))?;
        match request {
            Request::Open { bank, files } => {
                let opened = self.banks.entry(bank).insert_entry(files.open()?);
                json(BankJson::from(opened.get()))
            }
            Request::Close { bank } => json(self.banks.remove(&bank).is_some()),
            Request::Search { bank, query, skip, limit } => {
                json(bank::search(&self.bank(bank)?, &query, skip, limit)?)
            }
            Request::Describe { bank, choice } => json(choice.describe(&self.bank(bank)?)?),
            Request::Draw { bank, choice } => json(choice.draw(&self.bank(bank)?)?),
            Request::Check { bank, options } => json(check::check(&self.bank(bank)?, options)?),
            Request::Repair { bank, profile } => {
                json(download::repair(&self.bank(bank)?, profile)?)
            }
            Request::Export { bank, track, format } => {
                let bank = self.bank(bank)?;
                json(download::export(&bank, track.index(&bank)?, format)?)
            }
            Request::Render { bank, choice, play, output } => {
                json(download::render(&self.bank(bank)?, &choice, &play, output)?)
            }
            Request::StartMixer { rate, speakers } => {
                self.mixer = Some(Mixer::new(rate, speakers)?);
                json(())
            }
            Request::Load { sound, bank, choice, scan } => {
                let bank = self.bank(bank)?;
                self.mixer()?.load(sound, &bank, &choice, scan).and_then(json)
            }
            Request::Unload { sound } => {
                self.mixer().map(|mixer| mixer.unload(sound)).and_then(json)
            }
            Request::Play { voice, sound, options } => {
                self.mixer()?.play(voice, sound, options).and_then(json)
            }
            Request::Command { voice, command } => {
                self.mixer()?.command(voice, command).and_then(json)
            }
            Request::Status { voice } => json(self.mixer()?.status(voice)),
        }
    }

    fn bank(&self, id: u32) -> Outcome<Bank> {
        self.banks.get(&id).cloned().ok_or_else(|| Failure::new("the bank has been closed"))
    }

    fn mixer(&mut self) -> Outcome<&mut Mixer> {
        self.mixer.as_mut().ok_or_else(|| Failure::new("the mixer has not been started"))
    }
}

fn json(value: impl Serialize) -> Outcome<Box<RawValue>> {
    to_raw_value(&value).map_err(Failure::new)
}
