//! `fsbplay export`: hands tracks to every core, and reports on them.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use clap::{Args, ValueHint};
use fsbplay_engine::Error;
use fsbplay_engine::export::Export;

use crate::failure::{About, Failure, Outcome, shown, warn, way_out};
use crate::open::{OpenArgs, picked_tracks};
use crate::play::FileFormat;
use crate::progress::Progress;
use crate::signals;
use crate::words::{counted, of_track, peak};

/// The bar's resolution.
const STEPS_PER_TRACK: u64 = 1000;

#[derive(Args)]
#[command(after_help = "Examples:
  fsbplay export sfx.fsb -o out               out/000_name.wav, out/001_name.wav, ...
  fsbplay export song.fsb -o out --stems      out/000_name_stem0.wav, ...
  fsbplay export game.brsar -o out --midi -t BGM_TITLE")]
pub struct ExportArgs {
    /// An FSB bank, or a Wii archive, stream, wave or sequence
    file: PathBuf,

    /// The folder to write to; it is created if need be
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,

    /// Export only this track; may be repeated
    #[arg(short, long = "track", value_name = "N|NAME")]
    tracks: Vec<String>,

    /// Write a file for each stem
    #[arg(long)]
    stems: bool,

    /// Copy each MPEG stream's frames out, without decoding; other tracks become WAVs
    #[arg(long)]
    mp3: bool,

    /// Write Wii sequences as MIDI; other tracks become WAVs
    #[arg(long)]
    midi: bool,

    /// How the WAVs store their samples
    #[arg(long, default_value = "s16")]
    format: FileFormat,

    /// Print only errors
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    open: OpenArgs,
}

pub fn run(args: ExportArgs) -> Outcome {
    let bank = args.open.bank(&args.file)?;
    let tracks = picked_tracks(&bank, &args.tracks).about(&args.file)?;
    for warning in bank.warnings().iter().filter(|_| !args.quiet) {
        warn(&args.file, warning);
    }
    let export = Export::new(&bank, &args.output).about(&args.output)?;
    let export = export.stems(args.stems).mp3(args.mp3).midi(args.midi).format(args.format.into());
    let export = export.protect(args.open.inputs(&bank));

    signals::catch();
    let tally = export_all(&args, &export, &tracks);
    let is_whole = tally.tracks.load(Relaxed) == tracks.len();
    let printed = match args.quiet {
        true => Ok(()),
        false => writeln!(io::stdout(), "{}", tally.summary(&args, tracks.len())),
    };
    if !is_whole {
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Default)]
struct Tally {
    tracks: AtomicUsize,
    files: AtomicUsize,
    failures: AtomicUsize,
    steps: AtomicU64,
    is_disk_full: AtomicBool,
}

impl Tally {
    fn summary(&self, args: &ExportArgs, wanted: usize) -> String {
        let (tracks, failures) = (self.tracks.load(Relaxed), self.failures.load(Relaxed));
        let mut summary = format!(
            "exported {tracks} of {} to {} in {}",
            counted(wanted, "track"),
            counted(self.files.load(Relaxed), "file"),
            shown(&args.output),
        );
        for (count, fate) in [(failures, "failed"), (wanted - tracks - failures, "left undone")] {
            if count > 0 {
                summary += &format!("; {count} {fate}");
            }
        }
        summary
    }

    fn should_stop(&self) -> bool {
        signals::check().is_err() || self.is_disk_full.load(Relaxed)
    }
}

/// Threads of its own, since each track in turn spreads its decoding over rayon's.
fn export_all(args: &ExportArgs, export: &Export, tracks: &[usize]) -> Tally {
    let progress =
        Progress::new("exporting", Some(tracks.len() as u64 * STEPS_PER_TRACK), args.quiet);
    let (tally, next) = (Tally::default(), AtomicUsize::new(0));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 0..cores.min(tracks.len()) {
            scope.spawn(|| {
                while !tally.should_stop()
                    && let Some(&track) = tracks.get(next.fetch_add(1, Relaxed))
                {
                    export_one(args, export, track, &tally, &progress);
                }
            });
        }
    });
    tally
}

fn export_one(
    args: &ExportArgs,
    export: &Export,
    track: usize,
    tally: &Tally,
    progress: &Progress,
) {
    let mut counted_steps = 0;
    let mut advance = |share: f64| {
        let steps = ((share * STEPS_PER_TRACK as f64) as u64).saturating_sub(counted_steps);
        counted_steps += steps;
        progress.set(tally.steps.fetch_add(steps, Relaxed) + steps);
        if tally.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match export.track(track, &mut advance) {
        Ok(exported) => {
            tally.tracks.fetch_add(1, Relaxed);
            tally.files.fetch_add(exported.files.len(), Relaxed);
            let clipping =
                (exported.peak > 1.0 && matches!(args.format, FileFormat::S16)).then(|| {
                    format!("it clipped: {}; --format f32 keeps it whole", peak(exported.peak))
                });
            let warnings = exported.warnings.iter().map(ToString::to_string).chain(clipping);
            for warning in warnings.filter(|_| !args.quiet) {
                progress.above(|| warn(&args.file, of_track(track, warning)));
            }
        }
        Err(_) if tally.should_stop() => {}
        Err(error) => {
            tally.failures.fetch_add(1, Relaxed);
            tally.is_disk_full.fetch_or(is_disk_full(&error), Relaxed);
            progress.above(|| {
                _ = Failure::about(&args.file, of_track(track, &error) + way_out(&error)).report()
            });
        }
    }
    _ = advance(1.0);
}

fn is_disk_full(error: &Error) -> bool {
    use io::ErrorKind::{QuotaExceeded, StorageFull};
    matches!(error, Error::File { cause, .. } if matches!(cause.kind(), StorageFull | QuotaExceeded))
}
