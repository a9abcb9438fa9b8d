//! FSB5's Vorbis: bare audio packets, each behind a 16-bit length, with the headers left out.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::error::{Error, Result};
use crate::codec::mpeg::window::Window;
use crate::codec::vorbis::Vorbis;
use crate::format::fsb5::entry::Entry;
use crate::format::fsb5::setups::Setup;
use crate::format::packets::{PacketFinder, Packets};

const LENGTH_BYTES: u64 = 2;
/// A length of 0 or of this ends the packets.
const END_MARK: u16 = u16::MAX;
/// Once this many streams are kept, those that no track uses are dropped.
const KEPT_STREAMS: usize = 8;

/// The setup header that a track names.
pub(super) fn known_setup(track: &str, entry: &Entry) -> Result<&'static Setup> {
    let missing = || Error::corrupt(track, "its entry names no Vorbis setup header");
    let crc = entry.setup_crc.ok_or_else(missing)?;
    Setup::find(crc).ok_or_else(|| {
        Error::unsupported(format!(
            "{track} needs the Vorbis setup header with CRC {crc:08x}, which fsbplay does not have"
        ))
    })
}

pub(super) fn packets(track: &str, entry: &Entry, channels: usize) -> Result<Packets> {
    let setup = known_setup(track, entry)?;
    let stream = shared_stream(setup, channels as u8).ok_or_else(|| {
        let crc = setup.crc;
        let problem = format!("its channel count, {channels}, does not fit Vorbis setup {crc:08x}");
        Error::corrupt(track, problem)
    })?;
    Ok(Packets {
        codec: stream.clone(),
        finder: Arc::new(move |data| {
            let (window, stream) = (Window::new(data), Arc::clone(&stream));
            Box::new(Finder { window, stream, offset: 0, previous_block_size: None })
        }),
        max_packet_bytes: END_MARK.into(),
        lead_in: 0,
    })
}

/// Codebooks take a millisecond and some 200 KB to unpack, and a game's tracks use only a few sets.
fn shared_stream(setup: &Setup, channels: u8) -> Option<Arc<Vorbis>> {
    static STREAMS: Mutex<BTreeMap<(u32, u8), Arc<Vorbis>>> = Mutex::new(BTreeMap::new());
    let (mut streams, key) = (STREAMS.lock(), (setup.crc, channels));
    if !streams.contains_key(&key) {
        if streams.len() >= KEPT_STREAMS {
            streams.retain(|_, stream| Arc::strong_count(stream) > 1);
        }
        let stream = Vorbis::without_floor_0(&identification(channels), &setup.header())?;
        streams.insert(key, stream.into());
    }
    streams.get(&key).cloned()
}

/// The first header of every track. Decoding does not depend on the rate, so any will do.
fn identification(channels: u8) -> Vec<u8> {
    let (version, rate, bitrates) = ([0; 4], 48_000u32.to_le_bytes(), [0; 12]);
    let (blocks_of_256_and_2048, framing) = (0xB8, 1);
    let end = [blocks_of_256_and_2048, framing];
    [&b"\x01vorbis"[..], &version, &[channels], &rate, &bitrates, &end].concat()
}

struct Finder {
    window: Window,
    stream: Arc<Vorbis>,
    /// Of the next packet's length.
    offset: u64,
    previous_block_size: Option<usize>,
}

impl PacketFinder for Finder {
    fn next(&mut self, pieces: &mut Vec<Range<u64>>) -> io::Result<Option<u64>> {
        let &[low, high, first_byte, ..] = self.window.at(self.offset, 3)? else { return Ok(None) };
        let (start, length) = (self.offset + LENGTH_BYTES, u16::from_le_bytes([low, high]));
        let end = start + u64::from(length);
        if length == 0 || length == END_MARK || end > self.window.len() {
            return Ok(None);
        }
        pieces.push(start..end);
        self.offset = end;
        let size = self.stream.block_size(first_byte);
        let samples = self.previous_block_size.replace(size).map_or(0, |last| (last + size) / 4);
        Ok(Some(samples as u64))
    }
}
