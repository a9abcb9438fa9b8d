//! FLAC frames that the usual encoders never write, and damaged ones.

use crc::{CRC_8_SMBUS, CRC_16_UMTS, Crc};
use fsbplay_engine::Warning;
use fsbplay_tests::loose::{ffmpeg, written_by};

use crate::rig::{decoded, music, once, open, raw, refusal, warnings};

/// Packs each value into its number of bits, and fills the last byte with zeros.
fn packed(fields: &[(i64, u32)]) -> Vec<u8> {
    let bits =
        fields.iter().flat_map(|&(value, width)| (0..width).rev().map(move |n| value >> n & 1));
    let bits = Vec::from_iter(bits);
    let byte =
        |bits: &[i64]| (0..8).fold(0, |byte, n| byte << 1 | *bits.get(n).unwrap_or(&0) as u8);
    bits.chunks(8).map(byte).collect()
}

/// A 32-bit frame of a stream whose frames vary in size.
fn frame(first_sample: u8, samples: u8, stereo: u8, subframes: &[(i64, u32)]) -> Vec<u8> {
    let mut frame = vec![0xFF, 0xF9, 0x60, stereo << 4 | 7 << 1, first_sample, samples - 1];
    frame.push(Crc::<u8>::new(&CRC_8_SMBUS).checksum(&frame));
    frame.extend(packed(subframes));
    frame.extend(Crc::<u16>::new(&CRC_16_UMTS).checksum(&frame).to_be_bytes());
    frame
}

#[test]
fn a_side_of_33_bits_escaped_residuals_and_frames_of_varying_size() {
    let (half, min) = (1 << 30, -1 << 31);
    let info =
        [(16, 16), (16, 16), (0, 48), (8000, 20), (1, 3), (31, 5), (5, 36), (0, 64), (0, 64)];
    // Left is constant, and the side verbatim.
    let first = [(0, 8), (half, 32), (2, 8), (half - min, 33), (0, 33)];
    // Left is a predictor of order 1 with residuals of 31 bits, and right of order 0 with none.
    let escaped = |bits| [(0, 2), (0, 4), (15, 4), (bits, 5)];
    let left = [&[(9 << 1, 8), (half, 32)], &escaped(31)[..], &[(-half, 31), (-half / 2, 31)]];
    let second = [&left.concat()[..], &[(8 << 1, 8)], &escaped(0)].concat();
    let frames = [frame(0, 2, 8, &first), frame(2, 3, 1, &second)].concat();
    let file = [&b"fLaC\x80\0\0\x22"[..], &packed(&info), &frames].concat();
    assert_eq!(decoded(&file), [0.5, -1.0, 0.5, 0.5, 0.5, 0.0, 0.0, 0.0, -0.25, 0.0]);
}

#[test]
fn damaged_frames_are_silent_and_the_rest_keep_their_time() {
    let pcm = music(2, 30_000);
    let whole = ffmpeg("-frame_size 1000", "flac", &pcm);
    let middle = whole.len() / 2;
    let flipped = [&whole[..middle], &[!whole[middle]], &whole[middle + 1..]].concat();
    let wiped = [&whole[..middle], &[0; 5000], &whole[middle + 5000..]].concat();
    let shortened = [&whole[..middle], &whole[middle + 5000..]].concat();
    for (file, lost_frames) in [(flipped, 1..2), (wiped, 2..7), (shortened, 2..7)] {
        let (sound, expected) = (open(&file), pcm.to_f32());
        let heard = raw(&sound, once());
        assert_eq!(heard.len(), expected.len());
        let pairs = heard.chunks(2000).zip(expected.chunks(2000));
        let wrong = Vec::from_iter(pairs.filter(|(a, b)| a != b).map(|(heard, _)| heard));
        assert!(lost_frames.contains(&wrong.len()), "{} frames are wrong", wrong.len());
        assert!(wrong.concat().iter().all(|&sample| sample == 0.0));
        assert!(matches!(warnings(&sound)[..], [Warning::DamagedPackets { .. }]));
    }
}

#[test]
fn tags_around_it_change_nothing() {
    let pcm = music(2, 10_000);
    let file = ffmpeg("", "flac", &pcm);
    let tagged = [&b"ID3\x03\0\0\0\0\0\x02\0\0"[..], &file, &b"APETAGEX".repeat(20_000)].concat();
    assert!(decoded(&tagged) == pcm.to_f32());
    assert_eq!(warnings(&open(&tagged)), []);
}

#[test]
fn frames_copied_from_the_middle_of_a_stream_start_at_0() {
    let pcm = music(2, 60_000);
    let script = "ffmpeg -v error -i in.wav a.flac; ffmpeg -v error -i a.flac -ss 0.5 -c copy $out";
    let file = written_by(script, "flac", &pcm);
    let heard = decoded(&file);
    assert_eq!(warnings(&open(&file)), []);
    assert!((40_000..80_000).contains(&heard.len()) && pcm.to_f32().ends_with(&heard));
}

#[test]
fn a_file_with_no_audio_left_is_refused() {
    let file = ffmpeg("-metadata_header_padding 0", "flac", &music(2, 4000));
    for (length, words) in [(6, "metadata"), (20, "STREAMINFO"), (500, "before its first sample")] {
        assert!(refusal(&file[..length]).contains(words), "{}", refusal(&file[..length]));
    }
}
