//! The requests that make a file, and write it to the host's [`Output`].

use std::io::{self, BufReader};
use std::ops::ControlFlow;

use fsbplay_engine::check::{Profile, Repair};
use fsbplay_engine::export::{Export, PendingFile, SampleFormat, WavSpec, WavWriter};
use fsbplay_engine::{Bank, Config, Error, Offline, Speakers};
use serde::{Deserialize, Serialize};

use crate::check::{FindingJson, ProfileName};
use crate::failure::{Failure, Outcome};
use crate::host::{self, Output};
use crate::play::{PlayOptions, SpeakersName};
use crate::sound::SoundChoice;

const COPY_BYTES: usize = 1 << 20;

#[derive(Serialize)]
pub struct RepairJson {
    changes: Vec<ChangeJson>,
    remaining: Vec<FindingJson>,
}

#[derive(Serialize)]
struct ChangeJson {
    id: &'static str,
    track: Option<usize>,
    description: String,
}

#[derive(Serialize)]
pub struct WavJson {
    name: String,
    peak: f32,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FormatName {
    #[default]
    S16,
    F32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutputOptions {
    rate: Option<u32>,
    speakers: Option<SpeakersName>,
    #[serde(default)]
    format: FormatName,
}

pub fn repair(bank: &Bank, profile: Option<ProfileName>) -> Outcome<RepairJson> {
    let Repair { bytes, changes, remaining, .. } =
        Repair::streamed(bank, profile.map(Profile::from))?;
    io::copy(&mut BufReader::with_capacity(COPY_BYTES, bytes), &mut Output).map_err(Error::from)?;
    let changes = changes.into_iter().map(|change| ChangeJson {
        id: change.rule.id(),
        track: change.track,
        description: change.description,
    });
    let remaining = remaining.into_iter().map(FindingJson::from).collect();
    Ok(RepairJson { changes: changes.collect(), remaining })
}

/// The track's own channels, with its loop and startpoints.
pub fn export(bank: &Bank, track: usize, format: FormatName) -> Outcome<WavJson> {
    let export = Export::to_outputs(bank, |name| Ok(PendingFile::to_writer(name, Output)));
    let exported = export.format(format.into()).track(track, |fraction| {
        host::report_progress(fraction);
        ControlFlow::Continue(())
    })?;
    Ok(WavJson {
        name: exported.files[0].to_string_lossy().into_owned(),
        peak: exported.peak,
        warnings: exported.warnings.iter().map(ToString::to_string).collect(),
    })
}

/// The mix that would be heard. It is played once, unless `options` give a number of passes.
pub fn render(
    bank: &Bank,
    choice: &SoundChoice,
    options: &PlayOptions,
    output: OutputOptions,
) -> Outcome<WavJson> {
    let sound = choice.open(bank)?;
    sound.scan()?;
    let speakers = match options.raw {
        true => Speakers::Raw(sound.channels()),
        false => output.speakers.map_or(Speakers::Stereo, Speakers::from),
    };
    let rate = output.rate.unwrap_or(sound.rate());
    let play = options.for_file(&sound, choice.play(&sound));
    let mut offline = Offline::new(&sound, play, Config::new(rate).speakers(speakers).voices(1))?;
    let Some(frames) = offline.frames() else {
        return Err(Failure::new("the sound has no end; give it a duration or a number of passes"));
    };
    let mut spec = WavSpec::new(rate, speakers.channels());
    (spec.format, spec.channel_mask, spec.frames) =
        (output.format.into(), speakers.channel_mask(), Some(frames));
    let stem = bank.path().and_then(|path| path.file_stem()).unwrap_or_default();
    let is_part = sound.tracks().count() < bank.len();
    let part = if is_part { format!("_{:03}", sound.info().index) } else { String::new() };
    let name = format!("{}{part}_mix.wav", stem.to_string_lossy());
    let mut wav = WavWriter::new(PendingFile::to_writer(&name, Output), spec)?;
    while let Some(block) = offline.next_block()? {
        wav.write(block)?;
        host::report_progress(wav.frames() as f64 / frames as f64);
    }
    wav.finish()?.commit()?;
    let warnings = sound.warnings().iter().map(|(_, warning)| warning.to_string()).collect();
    Ok(WavJson { name, peak: offline.engine().stats().peak, warnings })
}

impl From<FormatName> for SampleFormat {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::S16 => Self::S16,
            FormatName::F32 => Self::F32,
        }
    }
}
