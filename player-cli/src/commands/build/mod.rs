//! `fsbplay build` and `fsbplay replace`: run the builder, write its bank, and say what it did.

mod advice;
mod json;
mod text;

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fsbplay_build::{Builder, Built};
use fsbplay_engine::MusicSettings;
use fsbplay_engine::export::PendingFile;

use crate::args::build::{BuildArgs, ReplaceArgs, SoundArgs};
use crate::args::tracks::track_index;
use crate::base::failure::{About, Failure, Outcome, shown, warn};
use crate::base::progress::DelayedBar;
use crate::base::{signals, stdio};

const BAR_STEPS: u64 = 1000;
const BLOCK_BYTES: usize = 1 << 20;

pub fn build(args: &BuildArgs) -> Outcome {
    let BuildArgs { sources, output, sound, .. } = args;
    let mus_path = args.mus.then(|| output.with_extension("mus"));
    if args.mus && stdio::is_stdout(output) {
        return Err(Failure::Usage("--mus goes beside the bank, so give -o a file".into()));
    }
    // Begun before the work, so that an output that cannot be written is refused at once.
    let mut file = create(output, sources)?;
    let mut mus = mus_path.as_ref().map(|path| create(path, sources)).transpose()?;
    if mus.as_ref().is_some_and(|mus| mus.collides_with(&file)) {
        return Err(Failure::about(output, "--mus would overwrite the bank; name it .fsb"));
    }

    let named_after = if stdio::is_stdout(output) { &sources[0] } else { output };
    let title = named_after.file_stem().unwrap_or_default().to_string_lossy();
    let built = run(sound, output, |builder| match args.each {
        true => builder.each(sources),
        false => builder.song(sources, &format!("{title}.wav")),
    })?;
    write(&built, &mut file, output)?;
    if let Some(mus) = &mut mus {
        mus.append(built.sounds[0].mus(&title).as_bytes()).about(output)?;
    }
    file.commit().about(output)?;
    mus.map(PendingFile::commit).transpose().about(output)?;
    if !stdio::is_stdout(output) {
        warn_of_stale_mus(&built, output);
    }
    report(&built, sound, output, mus_path.as_deref())
}

/// An earlier build's `.mus` stays beside the bank, and may describe another song.
fn warn_of_stale_mus(built: &Built, output: &Path) {
    let Some(path) = MusicSettings::path_beside(output) else { return };
    let tracks = built.report.tracks.iter().filter_map(|track| track.info.audio);
    let stems: usize = tracks.map(|audio| audio.channels.div_ceil(2)).sum();
    if MusicSettings::open(&path).is_ok_and(|settings| settings.stereo_pairs != stems) {
        warn(&path, "it describes another number of stems; --mus writes it again");
    }
}

pub fn replace(args: &ReplaceArgs) -> Outcome {
    let ReplaceArgs { sources, output, sound, .. } = args;
    let bank = args.open.bank(&args.bank)?;
    let track = track_index(&bank, &args.track).about(&args.bank)?;
    let mut file = args.open.create(output, sources.iter().chain([&args.bank]))?;
    let built = run(sound, &args.bank, |builder| builder.replace(&bank, track, sources))?;
    write(&built, &mut file, output)?;
    file.commit().about(output)?;
    if let skipped @ 1.. = bank.offset() {
        let output = shown(output);
        warn(&args.bank, format!("{output} lacks the {skipped} bytes before the bank"));
    }
    report(&built, sound, output, None)
}

fn create(path: &Path, inputs: &[PathBuf]) -> Outcome<PendingFile> {
    signals::catch();
    if stdio::is_dash(path) { PendingFile::stdout() } else { PendingFile::create(path, inputs) }
        .about(path)
}

/// Runs `work` with a progress bar. A failure that concerns no source is put down to `bank`.
fn run(
    args: &SoundArgs,
    bank: &Path,
    work: impl FnOnce(Builder) -> fsbplay_build::Result<Built>,
) -> Outcome<Built> {
    let bar = DelayedBar::new("building", Some(BAR_STEPS), false);
    let builder = Builder::new(args.options()).on_progress(|done| {
        bar.set((done * BAR_STEPS as f64) as u64);
        if signals::check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    work(builder).map_err(|error| advice::failure(&error, bank))
}

fn write(built: &Built, file: &mut PendingFile, path: &Path) -> Outcome<()> {
    let mut bytes = built.bytes().map_err(|error| advice::failure(&error, path))?;
    let mut file = BufWriter::with_capacity(BLOCK_BYTES, file);
    match io::copy(&mut bytes, &mut file).and_then(|_| file.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Err(Failure::Cancelled),
        copied => copied.about(path).and_then(|()| signals::check()),
    }
}

fn report(built: &Built, args: &SoundArgs, output: &Path, mus: Option<&Path>) -> Outcome {
    stdio::print_report(stdio::is_stdout(output), |out| match args.json {
        true => json::write(out, built),
        false => text::write(out, built, output, mus),
    })?;
    Ok(ExitCode::SUCCESS)
}
