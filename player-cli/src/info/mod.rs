//! `fsbplay info`.

mod json;
mod table;
mod text;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use fsbplay_engine::{Bank, Error, Format, LoopMode, TrackInfo, TrackKind, Warning};

use crate::failure::{About, Outcome, warn};
use crate::open::{OpenArgs, picked_tracks};
use crate::words::of_track;
pub use table::Table;

#[derive(Args)]
#[command(after_help = "Examples:
  fsbplay info song.fsb
  fsbplay info song.fsb --json | jq '.tracks[0].startpoints'")]
pub struct InfoArgs {
    /// An FSB bank, or a Wii archive, stream, wave or sequence
    file: PathBuf,

    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,

    /// List only this track; may be repeated
    #[arg(short, long = "track", value_name = "N|NAME")]
    tracks: Vec<String>,

    #[command(flatten)]
    open: OpenArgs,
}

pub fn run(args: InfoArgs) -> Outcome {
    let bank = args.open.bank(&args.file)?;
    let tracks = picked_tracks(&bank, &args.tracks).about(&args.file)?;
    for warning in bank.warnings() {
        warn(&args.file, warning);
    }
    if let Some(warning) = cut_off(&bank, &tracks) {
        warn(&args.file, warning);
    }
    let archive = bank.archive().filter(|_| args.tracks.is_empty());
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        json::write(&mut out, &bank, &tracks, archive.as_ref())?;
    } else {
        text::write_tracks(&mut out, &args.file, &bank, &tracks)?;
        if let Some(archive) = archive {
            text::write_archive(&mut out, &archive)?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Names the track that an FSB file ends in. Those behind it are listed as broken, so it can only
/// be the last of the others.
fn cut_off(bank: &Bank, tracks: &[usize]) -> Option<String> {
    if !matches!(bank.format(), Format::Fsb3 | Format::Fsb4) {
        return None;
    }
    let has_sound = |info: TrackInfo| {
        info.problem.is_none() && info.audio.is_some_and(|audio| audio.samples > 0)
    };
    let mut tracks = tracks.to_vec();
    tracks.sort_unstable();
    let last = tracks.into_iter().rfind(|&index| bank.info(index).is_ok_and(has_sound))?;
    match bank.sound(last) {
        Ok(sound) => (sound.warnings().into_iter())
            .find(|(_, warning)| matches!(warning, Warning::Truncated { .. }))
            .map(|(_, warning)| of_track(last, warning)),
        Err(problem) => Some(of_track(last, problem)),
    }
}

/// Prints the table of all tracks.
pub fn list(file: &Path, bank: &Bank) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    text::write_tracks(&mut out, file, bank, &Vec::from_iter(0..bank.len()))?;
    out.flush()
}

/// A track as it is listed, even when nothing can be read of it.
struct Listed {
    index: usize,
    name: String,
    info: Option<TrackInfo>,
    problem: Option<Error>,
}

impl Listed {
    fn new(bank: &Bank, index: usize) -> Self {
        match bank.info(index) {
            Ok(mut info) => {
                let (name, problem) = (std::mem::take(&mut info.name), info.problem.take());
                Self { index, name, info: Some(info), problem }
            }
            Err(error) => {
                let name = bank.name(index).unwrap_or_default();
                Self { index, name, info: None, problem: Some(error) }
            }
        }
    }

    /// Only Wii sounds have one.
    fn kind(&self) -> Option<&'static str> {
        match self.info.as_ref()?.kind {
            TrackKind::Wave => Some("wave"),
            TrackKind::Stream => Some("stream"),
            TrackKind::Sequence => Some("sequence"),
            _ => None,
        }
    }

    /// Most banks leave it to the game.
    fn loop_mode(&self) -> Option<&'static str> {
        match self.info.as_ref()?.loop_mode {
            LoopMode::Off => Some("off"),
            LoopMode::Forward => Some("forward"),
            LoopMode::PingPong => Some("ping-pong"),
            _ => None,
        }
    }
}
