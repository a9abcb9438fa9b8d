//! A disk that stalls and fails when it is told to.

use std::{
    io::{self, Cursor, Read, Seek, SeekFrom},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use fsbplay_engine::Bank;
use fsbplay_tests::{Pcm, fsb::Entry, wait_until};

use crate::rig::{Rig, noise, silence};

/// The switches of a [`Reader`].
#[derive(Default)]
pub struct Disk {
    pub is_stalled: AtomicBool,
    /// A read at or after this offset panics or fails, as `does_panic` says. 0 is none.
    pub bad_from: AtomicUsize,
    pub does_panic: AtomicBool,
    pub reads_begun: AtomicUsize,
    pub bytes_read: AtomicUsize,
    pub failures: AtomicUsize,
}

/// It gives a few bytes at a time and is often interrupted, as `Read` allows.
struct Reader {
    file: Cursor<Vec<u8>>,
    disk: Arc<Disk>,
    calls: usize,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.disk.reads_begun.fetch_add(1, SeqCst);
        wait_until("the disk runs again", || !self.disk.is_stalled.load(SeqCst));
        self.calls += 1;
        if (1..=self.file.position() as usize).contains(&self.disk.bad_from.load(SeqCst)) {
            assert!(!self.disk.does_panic.load(SeqCst), "a bug in the game's reader");
            self.disk.failures.fetch_add(1, SeqCst);
            return Err(io::Error::other("the disc is scratched"));
        } else if self.calls.is_multiple_of(5) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let count = self.file.by_ref().take(1001).read(buffer)?;
        self.disk.bytes_read.fetch_add(count, SeqCst);
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

pub fn on_disk(file: Vec<u8>) -> (Bank, Arc<Disk>) {
    let disk = Arc::new(Disk::default());
    let reader = Reader { file: Cursor::new(file), disk: disk.clone(), calls: 0 };
    (Bank::from_reader(reader).unwrap(), disk)
}

/// 12 MB, far more than is read ahead. It sounds on the left alone.
pub fn long_track() -> Entry {
    let left = noise(30_011, 1).decoded.pick(&[0]).repeat(100);
    Entry::pcm16(&Pcm::side_by_side(&[left.clone(), silence(left.frames()).pick(&[0])]))
}

/// Renders in small blocks, and gives the loader time between them.
pub fn render_until(rig: &mut Rig, what: &str, mut is_done: impl FnMut(&Rig, &Pcm) -> bool) {
    wait_until(what, || {
        let block = rig.render(64);
        is_done(rig, &block)
    });
}
