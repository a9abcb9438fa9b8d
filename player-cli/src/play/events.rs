//! `--events`: what happened on which output frame, as JSON Lines.

use std::path::Path;

use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Event, EventKind};
use serde::Serialize;

use super::Plan;
use crate::failure::{About, Outcome};
use crate::json;

#[derive(Serialize)]
struct Line {
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    frame: u64,
    sample: u64,
}

/// Does nothing without the option.
pub struct EventLog {
    pub file: Option<PendingFile>,
    lines: Vec<u8>,
}

impl EventLog {
    pub fn new(plan: &Plan) -> Outcome<Self> {
        let file = plan.args.out.events.as_deref().map(|path| create(plan, path)).transpose()?;
        Ok(Self { file, lines: Vec::new() })
    }

    /// Counts frames from `first_frame`, where the output began.
    pub fn record(&mut self, event: &Event, first_frame: u64) {
        let (name, index, sample) = match event.kind {
            _ if self.file.is_none() => return,
            EventKind::Startpoint { index, sample, .. } => ("startpoint", Some(index), sample),
            EventKind::Loop { sample, .. } => ("loop", None, sample),
            EventKind::Jump { sample, .. } => ("jump", None, sample),
            EventKind::End { sample, .. } => ("end", None, sample),
            _ => return,
        };
        let line =
            Line { event: name, index, frame: event.frame.saturating_sub(first_frame), sample };
        json::write_line(&mut self.lines, &line).expect("memory takes every write");
    }

    pub fn flush(&mut self) -> Outcome<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        file.append(&std::mem::take(&mut self.lines)).about(file.path())
    }

    pub fn commit(mut self) -> Outcome<()> {
        self.flush()?;
        self.file.map_or(Ok(()), commit)
    }
}

/// Begins an output of playing: a file that is no input, or stdout.
pub fn create(plan: &Plan, path: &Path) -> Outcome<PendingFile> {
    // Listing a large archive's files takes a while, and a new name is none of them.
    let inputs = if path.exists() { plan.args.open.inputs(&plan.bank) } else { Vec::new() };
    plan.args.open.create(path, &Vec::from_iter(inputs.iter().map(|input| &**input)))
}

pub fn commit(file: PendingFile) -> Outcome<()> {
    let path = file.path().to_owned();
    file.commit().about(&path)
}
