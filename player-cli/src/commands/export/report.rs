//! Says what went wrong in each bank, and counts what was written.

use std::collections::HashSet;
use std::io::ErrorKind::{BrokenPipe, NotFound};
use std::path::Path;

use fsbplay_engine::export::Exported;
use fsbplay_engine::{Error, counted};

use crate::args::export::ExportArgs;
use crate::args::play::FileFormat;
use crate::base::failure::{Failure, advice, say, shown, warn};
use crate::base::words::peak;
use crate::commands::export::causes::{Cause, Causes};
use crate::commands::export::threads::{TrackResult, is_disk_full};

pub struct ExportReport<'a> {
    args: &'a ExportArgs,
    counts: Counts,
    /// Failures to write that an earlier bank has reported, since all banks share the output.
    output_failures: HashSet<Cause>,
    is_disk_full: bool,
}

#[derive(Default)]
struct Counts {
    wanted_tracks: usize,
    written_tracks: usize,
    looping_tracks: usize,
    failed_tracks: usize,
    files: usize,
    /// Inputs that failed before their tracks could be counted.
    failed_inputs: usize,
}

impl<'a> ExportReport<'a> {
    pub fn new(args: &'a ExportArgs) -> Self {
        let (counts, output_failures) = Default::default();
        Self { args, counts, output_failures, is_disk_full: false }
    }

    /// Prints a line for each cause among the `results` of a bank's `wanted` tracks.
    pub fn add_bank(&mut self, file: &Path, wanted: usize, results: Vec<TrackResult>) {
        self.counts.wanted_tracks += wanted;
        let (mut warnings, mut errors) = (Causes::default(), Causes::default());
        let reported = self.output_failures.clone();
        for (track, result) in results {
            match result {
                Ok(exported) => self.add_track(track, &exported, &mut warnings),
                // A closed pipe is not a failure.
                Err(Error::File { cause, .. }) if cause.kind() == BrokenPipe => {
                    self.counts.wanted_tracks -= 1
                }
                Err(error) => {
                    self.counts.failed_tracks += 1;
                    if !self.note_output_failure(&error).is_some_and(|it| reported.contains(&it)) {
                        errors.add((&error).into(), track, format!("{error}{}", advice(&error)));
                    }
                }
            }
        }
        warnings.lines().filter(|_| !self.args.quiet).for_each(|line| warn(file, line));
        errors.lines().for_each(|line| _ = Failure::about(file, line).report());
    }

    /// A bank whose folder could not be made.
    pub fn add_unwritable(&mut self, file: &Path, tracks: usize, error: &Error) {
        self.counts.wanted_tracks += tracks;
        self.counts.failed_tracks += tracks;
        if !self.output_failures.contains(&error.into()) {
            Failure::about(file, error).report();
        }
        self.note_output_failure(error);
    }

    /// A file that did not open, or lacks the tracks that were asked for.
    pub fn add_unopened(&mut self, failure: &Failure) {
        self.counts.failed_inputs += 1;
        failure.report();
    }

    fn add_track(&mut self, track: usize, exported: &Exported, warnings: &mut Causes) {
        self.counts.written_tracks += 1;
        self.counts.looping_tracks += usize::from(exported.loops);
        self.counts.files += exported.files.len();
        for warning in &exported.warnings {
            warnings.add(warning.into(), track, warning);
        }
        if exported.peak > 1.0 && matches!(self.args.format, FileFormat::S16) {
            let message =
                format!("it clipped: {}; --format f32 keeps it whole", peak(exported.peak));
            warnings.add(Cause::Clipping, track, message);
        }
    }

    /// The cause, if `error` is a failure to write.
    fn note_output_failure(&mut self, error: &Error) -> Option<Cause> {
        self.is_disk_full |= is_disk_full(error);
        let Error::File { path, cause, .. } = error else { return None };
        // A file that is not found is an archive's external one, which may lie under the output.
        (path.starts_with(&self.args.output) && cause.kind() != NotFound).then(|| {
            self.output_failures.insert(error.into());
            error.into()
        })
    }

    pub fn warn_of_unused_options(&self) {
        let Counts { written_tracks, looping_tracks, .. } = self.counts;
        let are_unused = self.args.looping.are_given() && written_tracks > 0 && looping_tracks == 0;
        if are_unused && !self.args.quiet {
            say("warning: no track loops by itself, so each is written once, with no fade; \
                 `fsbplay FILE -o OUT.wav` loops or fades any track");
        }
    }

    pub fn is_disk_full(&self) -> bool {
        self.is_disk_full
    }

    pub fn is_success(&self) -> bool {
        let Counts { wanted_tracks, written_tracks, failed_inputs, .. } = self.counts;
        written_tracks == wanted_tracks && failed_inputs == 0 && !self.is_disk_full
    }

    pub fn summary(&self) -> String {
        let Counts { wanted_tracks, written_tracks, failed_tracks, files, failed_inputs, .. } =
            self.counts;
        let mut summary = format!(
            "exported {written_tracks} of {} to {} in {}",
            counted(wanted_tracks, "track"),
            counted(files, "file"),
            shown(&self.args.output),
        );
        let undone = wanted_tracks - written_tracks - failed_tracks;
        for (count, state) in [(failed_tracks, "failed"), (undone, "left undone")] {
            if count > 0 {
                summary += &format!("; {count} {state}");
            }
        }
        if failed_inputs > 0 {
            summary += &format!("; nothing from {}", counted(failed_inputs, "input"));
        }
        if self.is_disk_full {
            summary += "; stopped, since the disk is full";
        }
        summary
    }
}
