//! A WAV's `smpl` loop, its `cue ` points and their labels.

use std::collections::HashMap;
use std::io;

use crate::base::source::Source;
use crate::base::text::until_nul;
use crate::format::info::{LoopMode, StartpointInfo};
use crate::format::loose::chunks::{Chunk, ChunkWalker, Endian, Fields};
use crate::format::loose::marks::{Marks, StatedLoop};

/// Where a `smpl` chunk counts its loops, where the first begins, and where that ends.
const LOOP_COUNT_AT: usize = 28;
const FIRST_LOOP_AT: usize = 36;
const FIRST_LOOP_END: usize = 60;
const CUE_BYTES: usize = 24;

/// Collects the loop, cues and labels from chunks in any order.
#[derive(Default)]
pub(super) struct WavMarks {
    stated_loop: StatedLoop,
    /// Each cue's id and sample.
    cues: Vec<(u32, u32)>,
    labels: HashMap<u32, String>,
}

impl WavMarks {
    /// Reads `chunk` if it holds a loop, cues or labels, and returns whether it did.
    pub(super) fn take(&mut self, chunk: &Chunk, endian: Endian) -> io::Result<bool> {
        match &chunk.tag {
            b"smpl" => {
                let bytes = chunk.body.read_up_to(0..FIRST_LOOP_END as u64)?;
                self.stated_loop = first_loop(Fields(&bytes, endian));
            }
            b"cue " => self.take_cues(Fields(&chunk.read()?, endian)),
            b"LIST" | b"list" if chunk.body.read_up_to(0..4)? == b"adtl" => {
                self.take_labels(&chunk.body.window(4..u64::MAX), endian)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn take_cues(&mut self, body: Fields) {
        let records = body.0.get(4..).unwrap_or_default().chunks_exact(CUE_BYTES);
        let records = records.take(body.u32(0) as usize).map(|record| Fields(record, body.1));
        // A cue has a playlist position and a sample offset. Some writers fill in only the
        // position.
        let has_samples = records.clone().any(|record| record.u32(20) != 0);
        let sample_at = if has_samples { 20 } else { 4 };
        self.cues.extend(records.map(|record| (record.u32(0), record.u32(sample_at))));
    }

    fn take_labels(&mut self, list: &Source, endian: Endian) -> io::Result<()> {
        let mut chunks = ChunkWalker::new(list, endian);
        while let Some(chunk) = chunks.next()? {
            if &chunk.tag == b"labl" {
                let body = chunk.read()?;
                let text = until_nul(body.get(4..).unwrap_or_default());
                self.labels.insert(Fields(&body, endian).u32(0), text);
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Marks {
        let startpoints = self.cues.into_iter().map(|(id, sample)| StartpointInfo {
            sample: sample.into(),
            name: self.labels.remove(&id).unwrap_or_default(),
        });
        Marks { stated_loop: self.stated_loop, startpoints: startpoints.collect() }
    }
}

fn first_loop(body: Fields) -> StatedLoop {
    if body.u32(LOOP_COUNT_AT) == 0 || body.0.len() < FIRST_LOOP_END {
        return StatedLoop::None;
    }
    let [kind, start, last] = [4, 8, 12].map(|at| body.u32(FIRST_LOOP_AT + at));
    let mode = match kind {
        0 => LoopMode::Forward,
        1 => LoopMode::PingPong,
        _ => return StatedLoop::Unusable("runs neither forwards nor to and fro".into()),
    };
    StatedLoop::Loop { start: start.into(), end: Some(u64::from(last) + 1), mode }
}
