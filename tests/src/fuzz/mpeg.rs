//! MPEG frames with valid headers and any contents, so that every input reaches the decoders.

use fsbplay_engine::{MpegDecoder, Offline, OpenOptions, Play};

use crate::mpeg::{Encoder, frame_bytes};
use crate::signal;

/// Both decoders must give bounded samples, find the same frames damaged, and seek exactly.
pub(super) fn play(bytes: &[u8]) {
    let file = frames(bytes).concat();
    let [ours, minimp3] = [MpegDecoder::Auto, MpegDecoder::Minimp3].map(|decoder| {
        let bank = OpenOptions::new().decoder(decoder).open_bytes(file.clone()).ok()?;
        let sound = bank.sound(0).ok()?;
        let from = |sample| {
            let (mut offline, mut all) =
                (Offline::raw(&sound, Play::new().seek(sample)).ok()?, vec![]);
            while let Some(block) = offline.next_block().unwrap() {
                all.extend_from_slice(block);
            }
            Some(all)
        };
        let whole = from(0)?;
        assert!(whole.iter().all(|sample| sample.abs() <= 1.0));
        assert!(whole.ends_with(&from(sound.samples()? * 2 / 3)?));
        Some(sound.warnings())
    });
    assert_eq!(ours, minimp3);
}

/// The first byte chooses the MPEG version and the rate. The rest are frames, whose headers are
/// put right and whose last is filled up.
fn frames(bytes: &[u8]) -> Vec<Vec<u8>> {
    let Some((&format, mut rest)) = bytes.split_first() else { return Vec::new() };
    let (version, rate) = ([3, 3, 2, 0][usize::from(format >> 2 & 3)], (format & 3) % 3);
    let mut frames = Vec::new();
    while let [_, crc, size, mode, ..] = *rest
        && frames.len() < 16
    {
        let bitrate = (size >> 4).clamp(1, 14);
        let header =
            [0xFF, 0xE2 | version << 3 | crc & 1, bitrate << 4 | rate << 2 | size & 3, mode];
        let frame;
        (frame, rest) = rest.split_at(frame_bytes(&header).min(rest.len()));
        let mut frame = [&header, &frame[4..]].concat();
        frame.resize(frame_bytes(&header), 0);
        frames.push(frame);
    }
    frames
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let kinds = [
        (0, Encoder::mp3(64), 44_100, 2),
        (1, Encoder::mp3(160).crc(), 48_000, 1),
        (2, Encoder::vbr(), 32_000, 2),
        (8, Encoder::mp3(32), 22_050, 2),
        (14, Encoder::mp3(16), 8_000, 1),
    ];
    let seed = |(format, encoder, rate, channels): (u8, Encoder, u32, usize)| {
        [vec![format], encoder.encode(&signal::music(rate, channels, 5_000, 1)).bytes()].concat()
    };
    kinds.map(seed).into()
}
