//! `--events`: what happened on which output frame, as JSON Lines.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Event, EventKind, counted};
use serde::Serialize;

use crate::args::open::OpenArgs;
use crate::args::play::PlayArgs;
use crate::base::failure::{About, Outcome, warn};
use crate::base::{json, stdio};

#[derive(Serialize)]
struct EventJson<'a> {
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    frame: u64,
    sample: u64,
    /// Only where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
}

/// The `--events` file. Without that option it records nothing.
pub struct EventLog {
    pub file: Option<PendingFile>,
    lines: Vec<u8>,
}

impl EventLog {
    pub fn new(args: &PlayArgs, banks: &[PathBuf]) -> Outcome<Self> {
        let file = args.out.events.as_deref().map(|path| create(&args.open, banks, path));
        Ok(Self { file: file.transpose()?, lines: Vec::new() })
    }

    /// Counts frames from `first_frame`, where the output began.
    pub fn record(&mut self, event: &Event, first_frame: u64, args: &PlayArgs) {
        let (name, index, sample) = match event.kind {
            _ if self.file.is_none() => return,
            EventKind::Startpoint { index, sample, .. } => ("startpoint", Some(index), sample),
            EventKind::Loop { sample, .. } => ("loop", None, sample),
            EventKind::Jump { sample, .. } => ("jump", None, sample),
            EventKind::End { sample, .. } => ("end", None, sample),
            _ => return,
        };
        let frame = event.frame.saturating_sub(first_frame);
        let file = args.has_other_files().then(|| args.file().to_string_lossy());
        let line = EventJson { event: name, index, frame, sample, file };
        json::write_line(&mut self.lines, &line).expect("memory takes every write");
    }

    pub fn flush(&mut self) -> Outcome<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        file.append(&std::mem::take(&mut self.lines)).about(file.path())
    }

    /// Warns even under `--quiet`, since nothing in the log shows a gap.
    pub fn warn_of_loss(&self, lost_events: u64) {
        if let Some(file) = self.file.as_ref().filter(|_| lost_events > 0) {
            let lost = counted(lost_events as usize, "event");
            warn(file.path(), format_args!("{lost} came too fast to be logged"));
        }
    }

    /// Ends the log. Nothing is recorded after it.
    pub fn commit(&mut self) -> Outcome<()> {
        self.flush()?;
        self.file.take().map_or(Ok(()), commit)
    }
}

/// Creates an output file, unless playing `banks` would read it.
pub fn create(open: &OpenArgs, banks: &[PathBuf], path: &Path) -> Outcome<PendingFile> {
    let mut inputs = banks.to_vec();
    // Listing a large archive's files is slow, and only an existing file can be one of them.
    if path.is_file() {
        let opener = open.opener()?;
        let on_disk = banks.iter().filter(|bank| !stdio::is_stdin(bank));
        inputs
            .extend(on_disk.flat_map(|bank| opener.open(bank)).flat_map(|bank| open.inputs(&bank)));
    }
    open.create(path, &inputs)
}

pub fn commit(file: PendingFile) -> Outcome<()> {
    let path = file.path().to_owned();
    file.commit().about(&path)
}
