//! `fsbplay info`.

mod json;
mod text;

use std::cell::Cell;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use fsbplay_engine::wii::{ArchiveInfo, Label};
use fsbplay_engine::{Bank, Error, Format, LoopMode, TrackInfo, TrackKind, counted};

use crate::args::cli::InfoArgs;
use crate::args::files;
use crate::args::files::FoundBank;
use crate::args::tracks::{Pick, picks};
use crate::base::failure::{Outcome, warn};
use crate::base::words::{of_track, truncation};

pub fn run(args: InfoArgs) -> Outcome {
    let mut out = BufWriter::new(io::stdout().lock());
    let Some(file) = files::only_file(&args.paths) else { return list_all(&mut out, &args) };
    let listing = Listing::new(file, args.open.bank(file)?, &args.tracks)?;
    match args.json {
        true => json::write(&mut out, &listing)?,
        false => text::write(&mut out, file, &listing)?,
    }
    out.flush()?;
    listing.warn_of_unread_sequences(file);
    Ok(ExitCode::SUCCESS)
}

/// A file that fails is reported, and the others are still listed.
fn list_all(out: &mut impl Write, args: &InfoArgs) -> Outcome {
    let opener = args.open.opener()?;
    let (mut banks, mut status) = (json::BankListWriter::default(), ExitCode::SUCCESS);
    let mut separator = "";
    for FoundBank { path, bank, .. } in files::open_banks(&args.paths, &opener) {
        let listing = bank.and_then(|bank| Listing::new(&path, bank, &args.tracks));
        if let Err(failure) = &listing {
            status = failure.report();
        }
        if args.json {
            banks.write(out, &path, &listing)?;
        } else if let Ok(listing) = &listing {
            write!(out, "{}", std::mem::replace(&mut separator, "\n"))?;
            text::write(out, &path, listing)?;
        }
        // Before any further message goes to stderr.
        out.flush()?;
        if let Ok(listing) = &listing {
            listing.warn_of_unread_sequences(&path);
        }
    }
    if args.json {
        banks.finish(out)?;
    }
    out.flush()?;
    Ok(status)
}

/// What is listed of one bank.
struct Listing {
    bank: Bank,
    tracks: Vec<usize>,
    /// Only a loose sequence has labels.
    labels: Option<Vec<Label>>,
    archive: Option<ArchiveInfo>,
    /// The sequences that the engine did not read, because it limits the work of one listing.
    unread_sequences: Cell<usize>,
}

impl Listing {
    /// Also prints the bank's warnings.
    fn new(file: &Path, bank: Bank, names: &[String]) -> Outcome<Self> {
        let picks = picks(file, &bank, names)?;
        let mut tracks = Vec::from_iter(picks.iter().map(|pick| pick.track));
        tracks.dedup();
        let of_bank = bank.warnings().into_iter().map(|warning| warning.to_string());
        for warning in of_bank.chain(cut_off(&bank, &tracks)) {
            warn(file, warning);
        }
        let labels = (bank.format() == Format::Rseq).then(|| picked_labels(file, &bank, &picks));
        let archive = bank.archive().filter(|_| names.is_empty());
        Ok(Self { bank, tracks, labels, archive, unread_sequences: Cell::new(0) })
    }

    /// Reads the tracks one at a time.
    fn tracks(&self) -> impl Iterator<Item = ListedTrack> {
        self.tracks.iter().map(|&index| ListedTrack::new(&self.bank, index)).inspect(|track| {
            self.unread_sequences.update(|count| count + usize::from(track.is_unread_sequence()));
        })
    }

    /// Call this after the tracks have been written.
    fn warn_of_unread_sequences(&self, file: &Path) {
        if let count @ 1.. = self.unread_sequences.get() {
            let sequences = counted(count, "sequence");
            let limit = "the limit on the work of one listing";
            warn(file, format!("{limit} left {sequences} without a loop mode; -t lists one whole"));
        }
    }
}

fn picked_labels(file: &Path, bank: &Bank, picks: &[Pick]) -> Vec<Label> {
    let mut labels = bank.labels(0).inspect_err(|error| warn(file, error)).unwrap_or_default();
    labels.retain(|label| {
        picks.iter().any(|pick| pick.label.as_ref().is_none_or(|name| *name == label.name))
    });
    labels
}

/// The warning for the track that a truncated FSB or audio file ends in. Later tracks are listed as
/// broken, so only the last playable track needs a look.
fn cut_off(bank: &Bank, tracks: &[usize]) -> Option<String> {
    if !matches!(bank.format(), Format::Fsb3 | Format::Fsb4 | Format::Fsb5)
        && !bank.format().is_loose_audio()
    {
        return None;
    }
    let has_sound = |info: TrackInfo| {
        info.problem.is_none() && info.audio.is_some_and(|audio| audio.samples > 0)
    };
    let mut tracks = tracks.to_vec();
    tracks.sort_unstable();
    let last = tracks.into_iter().rfind(|&index| bank.info(index).is_ok_and(has_sound))?;
    match bank.sound(last) {
        Ok(sound) => truncation(&sound).map(|(_, warning)| of_track(last, warning)),
        Err(problem) => Some(of_track(last, problem)),
    }
}

/// Prints the table of all tracks.
pub fn list(file: &Path, bank: &Bank) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let tracks = (0..bank.len()).map(|index| ListedTrack::new(bank, index));
    text::write_tracks(&mut out, file, bank, tracks)?;
    out.flush()
}

/// A track as it is listed, even when nothing can be read of it.
struct ListedTrack {
    index: usize,
    name: String,
    info: Option<TrackInfo>,
    problem: Option<Error>,
}

impl ListedTrack {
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

    /// A sequence that has been read states its loop mode, or has a problem.
    fn is_unread_sequence(&self) -> bool {
        let is_sequence = self.info.as_ref().is_some_and(|info| info.kind == TrackKind::Sequence);
        is_sequence && self.loop_mode().is_none() && self.problem.is_none()
    }

    /// Only Wii sounds have a kind.
    fn kind(&self) -> Option<&'static str> {
        match self.info.as_ref()?.kind {
            TrackKind::Wave => Some("wave"),
            TrackKind::Stream => Some("stream"),
            TrackKind::Sequence => Some("sequence"),
            _ => None,
        }
    }

    /// `None` if the bank leaves looping to the game, as most do.
    fn loop_mode(&self) -> Option<&'static str> {
        match self.info.as_ref()?.loop_mode {
            LoopMode::Off => Some("off"),
            LoopMode::Forward => Some("forward"),
            LoopMode::PingPong => Some("ping-pong"),
            _ => None,
        }
    }
}
