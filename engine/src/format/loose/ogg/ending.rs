//! How a stream of an Ogg file ends, which is where its length is stated.

use std::io;

use crate::base::source::Source;
use crate::format::loose::ogg::pages::{MAX_PAGE_BYTES, PageWalker};

#[derive(Default)]
pub(super) struct Ending {
    /// That of the stream's last page that has one.
    pub granule: Option<i64>,
    /// Whether a page is marked as its last.
    pub is_whole: bool,
    /// Where another stream begins after it.
    pub next_stream: Option<u64>,
}

impl Ending {
    pub(super) fn find(file: &Source, serial: u32) -> io::Result<Self> {
        let tail = file.len().saturating_sub(2 * MAX_PAGE_BYTES);
        if is_one_stream(file, serial, tail)? {
            let ending = Self::walk(file, serial, tail)?;
            if ending.granule.is_some() {
                return Ok(ending);
            }
        }
        Self::walk(file, serial, 0)
    }

    fn walk(file: &Source, serial: u32, offset: u64) -> io::Result<Self> {
        let (mut pages, mut ending) = (PageWalker::new(file, offset), Self::default());
        while let Some(page) = pages.next()? {
            if ending.is_whole && page.is_first {
                return Ok(Self { next_stream: Some(page.bytes.start), ..ending });
            }
            if page.serial == serial && !ending.is_whole {
                ending.granule = page.granule.or(ending.granule);
                ending.is_whole = page.is_last;
            }
        }
        Ok(ending)
    }
}

/// Whether a few pages up to `end` are all of this stream and in order. Files that were joined may
/// share a serial number, but each counts its pages from 0.
fn is_one_stream(file: &Source, serial: u32, end: u64) -> io::Result<bool> {
    let mut previous = None;
    for third in 1..=3 {
        match PageWalker::new(file, end / 3 * third).next()? {
            Some(page) if page.serial == serial && Some(page.sequence) > previous => {
                previous = Some(page.sequence);
            }
            _ => return Ok(false),
        }
    }
    Ok(true)
}
