//! Copies a track's MPEG frames out, one file for each stream, without decoding them.

use std::io::{BufWriter, Write};

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::codec::mpeg::header::Header;
use crate::export::pending::PendingFile;
use crate::stream::mpeg::walker::{Frame, FrameWalker};

/// Writes each of the walker's streams to its file. Omits tags, padding, and last frames that not
/// every stream has. `report_progress` receives the fraction that is done.
pub(super) fn copy_streams(
    data: &Source,
    mut walker: FrameWalker,
    files: &mut [PendingFile],
    mut report_progress: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    let mut streams: Vec<_> = files.iter_mut().map(StreamCopy::new).collect();
    loop {
        let row = walker.by_ref().take(streams.len()).collect::<Result<Vec<_>, _>>()?;
        if row.len() < streams.len() {
            return streams.iter_mut().try_for_each(StreamCopy::flush);
        }
        for (stream, frame) in streams.iter_mut().zip(row) {
            match frame {
                Frame::Present { offset, header, .. } => {
                    stream.push(data.read_up_to(offset..offset + header.frame_bytes() as u64)?)?;
                    report_progress(offset as f64 / data.len() as f64)?;
                }
                Frame::Missing => stream.missing += 1,
            }
        }
    }
}

struct StreamCopy<'a> {
    file: BufWriter<&'a mut PendingFile>,
    /// The latest frame, whose header is reused for silent frames.
    latest: Vec<u8>,
    /// Damaged frames for which silence is still to be written, to keep the streams in step.
    missing: usize,
}

impl<'a> StreamCopy<'a> {
    fn new(file: &'a mut PendingFile) -> Self {
        Self { file: BufWriter::new(file), latest: Vec::new(), missing: 0 }
    }

    fn push(&mut self, frame: Vec<u8>) -> Result<()> {
        self.latest = frame;
        self.fill_gap()?;
        self.file.write_all(&self.latest).map_err(|cause| self.error(cause))
    }

    fn flush(&mut self) -> Result<()> {
        self.fill_gap()?;
        self.file.flush().map_err(|cause| self.error(cause))
    }

    fn fill_gap(&mut self) -> Result<()> {
        for _ in 0..std::mem::take(&mut self.missing) {
            self.file.write_all(&silent_like(&self.latest)).map_err(|cause| self.error(cause))?;
        }
        Ok(())
    }

    fn error(&self, cause: std::io::Error) -> Error {
        Error::file(self.file.get_ref().path(), cause)
    }
}

/// The same header with nothing but zeros behind it, which is silence in both layers.
fn silent_like(frame: &[u8]) -> Vec<u8> {
    const NO_CRC: u8 = 1;
    let Some(header) = Header::parse(frame) else { return Vec::new() };
    let mut silent = vec![frame[0], frame[1] | NO_CRC, frame[2], frame[3]];
    silent.resize(header.frame_bytes(), 0);
    silent
}
