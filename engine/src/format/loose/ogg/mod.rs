//! Ogg Vorbis files.

mod ending;
mod packets;
mod pages;

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::codec::packet::PacketCodec;
use crate::codec::reordered::Reordered;
use crate::codec::vorbis::Vorbis;
use crate::format::description::{Encoding, Storage};
use crate::format::info::Codec;
use crate::format::loose::chunks::{Endian, Fields};
use crate::format::loose::comments;
use crate::format::loose::contents::{Contents, SignalSpec};
use crate::format::loose::ogg::ending::Ending;
use crate::format::loose::ogg::packets::{HEADER_PACKETS, PacketWalker, VorbisFinder};
use crate::format::loose::ogg::pages::PageWalker;
use crate::format::packets::Packets;

/// Each header begins with its type and "vorbis".
const HEADER_TAG_BYTES: usize = 7;
/// Room for a packet, for each sample of the longest block: twice that of uncompressed floats.
const PACKET_BYTES_PER_SAMPLE: usize = 8;
/// At a constant bitrate an encoder pads packets, however short their blocks.
const MIN_PACKET_ROOM_BYTES: usize = 16 << 10;

pub(super) fn read(file: &Source) -> Result<Contents> {
    let serial = vorbis_serial(file)?;
    let [identification, comments, setup] = headers(file, serial)?;
    let fields = Fields(&identification, Endian::Little);
    let shape = SignalSpec::new((fields.u16(11) & 0xFF).into(), fields.u32(12).into())?;
    let vorbis = Vorbis::new(&identification, &setup);
    let vorbis = Arc::new(vorbis.ok_or_else(|| broken("its Vorbis headers are not valid"))?);

    let origin = VorbisFinder::new(file, serial, Arc::clone(&vorbis)).origin()?;
    let ending = Ending::find(file, serial)?;
    let stated = ending.granule.unwrap_or(0).saturating_sub(origin.max(0)).max(0).cast_unsigned();
    // A packet takes at least two bytes.
    let samples = stated.min(file.len() / 2 * vorbis.max_samples() as u64);
    if samples == 0 && !ending.is_whole {
        return Err(broken("it is cut off before its first sample"));
    }

    let packet_room = shape.channels * vorbis.max_samples() * PACKET_BYTES_PER_SAMPLE;
    let packets = Packets {
        codec: in_wav_order(Arc::clone(&vorbis), shape.channels),
        finder: Arc::new(move |file| {
            Box::new(VorbisFinder::new(&file, serial, Arc::clone(&vorbis)))
        }),
        max_packet_bytes: packet_room.max(MIN_PACKET_ROOM_BYTES),
        lead_in: origin.min(0).unsigned_abs(),
    };
    let storage = Storage {
        audio: shape.audio(Codec::Vorbis, samples),
        bytes: file.clone(),
        missing_bytes: 0,
        encoding: Encoding::Packets(packets),
    };
    let warnings = [
        (!ending.is_whole).then_some(Contents::CUT_OFF),
        ending.next_stream.map(|start| Warning::ChainedStreams { start }),
    ];
    let marks = comments::marks(comments.get(HEADER_TAG_BYTES..).unwrap_or_default(), shape.rate);
    Ok(Contents {
        warnings: warnings.into_iter().flatten().collect(),
        ..Contents::new(storage, marks)
    })
}

/// The first Vorbis stream. The first pages of all streams come before any other page.
fn vorbis_serial(file: &Source) -> Result<u32> {
    let (mut pages, mut other) = (PageWalker::new(file, 0), None);
    while let Some(page) = pages.next()?.filter(|page| page.is_first) {
        let Some(piece) = page.pieces.first() else { continue };
        match &file.window(piece.bytes.clone()).read_up_to(0..HEADER_TAG_BYTES as u64)?[..] {
            b"\x01vorbis" => return Ok(page.serial),
            b"OpusHea" => other = Some("Opus"),
            b"Speex  " => other = Some("Speex"),
            [0x7F, b'F', b'L', b'A', b'C', ..] => other = Some("FLAC"),
            _ => other = other.or(Some("no audio that fsbplay knows")),
        }
    }
    Err(match other {
        Some(what) => Error::unsupported(format!(
            "this Ogg file holds {what}, and fsbplay reads only Vorbis in Ogg; convert it to WAV"
        )),
        None => broken("its first page is cut off or damaged"),
    })
}

fn headers(file: &Source, serial: u32) -> Result<[Vec<u8>; HEADER_PACKETS]> {
    let (mut walker, mut packets) = (PacketWalker::new(file, serial), Vec::new());
    while packets.len() < HEADER_PACKETS {
        let batch = walker.next()?.ok_or_else(|| broken("it is cut off inside its headers"))?;
        packets.extend(batch.packets);
    }
    let mut headers: [Vec<u8>; HEADER_PACKETS] = Default::default();
    for (header, packet) in headers.iter_mut().zip(packets) {
        for piece in packet.pieces {
            header.extend(file.read_up_to(piece)?);
        }
    }
    Ok(headers)
}

/// Vorbis has the centre second and the LFE last.
fn in_wav_order(codec: Arc<Vorbis>, channels: usize) -> Arc<dyn PacketCodec> {
    let places: &[usize] = match channels {
        3 => &[0, 2, 1],
        5 => &[0, 2, 1, 3, 4],
        6 => &[0, 2, 1, 4, 5, 3],
        7 => &[0, 2, 1, 5, 6, 4, 3],
        8 => &[0, 2, 1, 6, 7, 4, 5, 3],
        _ => return codec,
    };
    Arc::new(Reordered { codec, places })
}

fn broken(problem: &str) -> Error {
    Error::corrupt("the Ogg file", problem)
}
