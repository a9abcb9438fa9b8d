//! Frames of one size, so that FMOD's wrap is exact.

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Finding, Profile, Rule};
use fsbplay_tests::fsb::{Entry, Fsb};
use fsbplay_tests::mpeg::{Encoder, Stream};
use fsbplay_tests::signal;

use crate::{decoded, repaired};

/// A late loop start. Spare bytes make FMOD miss it, as it would after 15 s without them.
fn missed(streams: &[Stream]) -> Entry {
    let track = Entry::mpeg(streams).with(|it| it.data.extend([0; 96]));
    let end = track.samples / 1152 * 1152 - 1;
    track.with_loop(end - 5000, end)
}

fn streams(encoder: Encoder, rate: u32, channels: usize, frames: usize) -> Vec<Stream> {
    let mut streams = encoder.encode_pairs(&signal::music(rate, channels, frames * 1152, 3));
    streams.iter_mut().for_each(|it| it.frames.truncate(frames * 1152 / it.frame_samples));
    streams
}

/// The encoder pads no frame, so this pads one.
fn layer_2(encoder: Encoder) -> Vec<Stream> {
    let mut streams = streams(encoder, 44_100, 2, 40);
    streams[0].frames[1][2] |= 2;
    streams[0].frames[1].push(0);
    streams
}

fn fmod_loop(file: &[u8]) -> Option<Finding> {
    let report = Checker::new().check(&Bank::from_bytes(file.to_vec()).unwrap()).unwrap();
    report.findings.into_iter().find(|it| it.rule == Rule::FmodLoop)
}

#[track_caller]
fn assert_mended(file: &[u8], tracks: usize) -> Vec<u8> {
    assert!(fmod_loop(file).unwrap().mendable);
    let repair = repaired(file, Some(Profile::Fmod));
    assert_eq!(Vec::from_iter(repair.changes.iter().map(|it| it.rule)), [Rule::FmodLoop]);
    assert_eq!(fmod_loop(&repair.bytes), None);
    assert!((0..tracks).all(|track| decoded(&repair.bytes, track) == decoded(file, track)));
    repair.bytes
}

#[test]
fn it_is_mended_with_the_audio_bit_for_bit() {
    let plain = |kbits| Encoder::mp3(kbits).no_reservoir();
    for streams in [
        streams(plain(160), 44_100, 2, 40),
        // So few frames that the track's padding to 32 bytes would raise their mean size.
        streams(plain(160), 44_100, 2, 19),
        streams(plain(64), 22_050, 2, 40),
        streams(plain(64), 44_100, 6, 20),
        streams(Encoder::vbr().no_reservoir(), 44_100, 2, 40),
        layer_2(Encoder::mp2(192)),
    ] {
        assert_mended(&missed(&streams).bank(), 1);
    }
}

#[test]
fn a_duplicate_is_mended_with_its_original() {
    let track = missed(&streams(Encoder::mp3(160).no_reservoir(), 44_100, 2, 40));
    let duplicate = track.duplicate().with(|it| it.loop_start -= 100);
    assert_mended(&Fsb::new([track, duplicate]).bytes(), 2);
}

/// The remainder of dividing by the CRC's polynomial, bit by bit.
fn has_right_crc(frame: &[u8]) -> bool {
    let bytes = [&frame[2..4], &frame[6..38], &frame[4..6]].concat();
    let bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
    bits.fold(0xFFFF_u16, |crc, bit| (crc << 1) ^ (0x8005 * (crc >> 15 ^ u16::from(bit)))) == 0
}

#[test]
fn an_enlarged_frame_has_a_right_crc() {
    let streams = streams(Encoder::mp3(160).no_reservoir().crc(), 44_100, 2, 40);
    assert!(streams[0].frames.iter().all(|frame| has_right_crc(frame)));
    let file = assert_mended(&missed(&streams).bank(), 1);
    let frames = file[file.len() - 40 * 524..].chunks(524);
    assert_eq!(frames.filter(|frame| frame[0] == 0xFF && has_right_crc(frame)).count(), 40);
}

#[test]
fn where_it_cannot_be_mended_it_says_to_build_again() {
    let plain = missed(&streams(Encoder::mp3(160).no_reservoir(), 44_100, 2, 40));
    for track in [
        missed(&streams(Encoder::mp3(160), 44_100, 2, 40)),
        missed(&layer_2(Encoder::mp2(192).crc())),
        plain.with(|it| it.samples -= 500).with_loop(30_000, 39 * 1152 - 1),
    ] {
        let finding = fmod_loop(&track.bank()).unwrap();
        assert!(!finding.mendable && finding.fix.contains("fsbplay build"), "{finding:?}");
        assert!(repaired(&track.bank(), Some(Profile::Fmod)).bytes == track.bank());
    }
}
