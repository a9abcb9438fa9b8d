//! Vorbis as FMOD's builder makes it. libvorbis encodes, and ffmpeg's own decoder gives the samples.

use super::{Track, codec, words};
use crate::program::stdout_of;
use crate::{Pcm, scratch};

/// An encoded stream.
pub struct Stream {
    /// The stream as an Ogg file.
    pub ogg: Vec<u8>,
    /// The audio packets.
    pub packets: Vec<Vec<u8>>,
    /// The CRC-32 of the setup header.
    pub setup_crc: u32,
    /// In the stream's own order of channels.
    pub decoded: Pcm,
}

impl Stream {
    /// Encodes at FMOD's quality 37. The rate must be 32 kHz or more, and there must not be six
    /// channels: otherwise the setup header is not one of FMOD's.
    pub fn encode(pcm: &Pcm) -> Self {
        let (folder, rate, channels) = (scratch(), pcm.rate, pcm.channels);
        let ffmpeg = |arguments: &str| {
            stdout_of(folder.command("ffmpeg").args(["-v", "error"]).args(arguments.split(' ')))
        };
        folder.write("in", pcm.to_le_bytes());
        ffmpeg(&format!("-f s16le -ar {rate} -ac {channels} -i in -c:a libvorbis -q:a 3 out.ogg"));
        let decoded = ffmpeg("-c:a vorbis -i out.ogg -f s16le -");
        let decoded = Pcm::from_le_bytes(rate, channels, &decoded);
        // ffmpeg gives the channels in WAV's order.
        let decoded = match channels {
            3 => decoded.pick(&[0, 2, 1]),
            5 => decoded.pick(&[0, 2, 1, 3, 4]),
            7 => decoded.pick(&[0, 2, 1, 5, 6, 4, 3]),
            8 => decoded.pick(&[0, 2, 1, 6, 7, 4, 5, 3]),
            _ => decoded,
        };
        let ogg = folder.read("out.ogg");
        let mut packets = ogg_packets(&ogg);
        let setup_crc = crc32(&packets.drain(..3).next_back().unwrap());
        Self { ogg, packets, setup_crc, decoded }
    }

    /// The track, with an empty seek table.
    pub fn track(&self) -> Track {
        let track = Track::new(codec::VORBIS, framed(&self.packets), self.decoded.clone());
        Track { tolerance: 1, ..track }.with_chunk(11, words(&[self.setup_crc, 0]))
    }
}

/// Each packet behind its length.
pub fn framed(packets: &[Vec<u8>]) -> Vec<u8> {
    packets.iter().flat_map(|it| [&(it.len() as u16).to_le_bytes(), &it[..]].concat()).collect()
}

fn ogg_packets(mut pages: &[u8]) -> Vec<Vec<u8>> {
    let (mut packets, mut packet) = (Vec::new(), Vec::new());
    while !pages.is_empty() {
        let lengths;
        (lengths, pages) = pages[27..].split_at(pages[26].into());
        for &length in lengths {
            packet.extend(pages.split_off(..length.into()).unwrap());
            if length < 255 {
                packets.push(std::mem::take(&mut packet));
            }
        }
    }
    packets
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xEDB8_8320 } else { crc >> 1 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
