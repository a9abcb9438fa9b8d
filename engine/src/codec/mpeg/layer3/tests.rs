use fearless_simd::Fallback;

use super::bands::Layout;
use super::reservoir::Reservoir;
use super::*;
use crate::codec::mpeg::header::Header;
use crate::dsp::simd::{baseline, wider};

/// Joint stereo frames of noise. Each granule gets 512 bits or so, and few enough pairs to fit.
fn noise_frames() -> impl Iterator<Item = Vec<u8>> {
    let mut state = 1u32;
    std::iter::repeat_with(move || {
        let mut frame = vec![0; 417];
        frame.fill_with(|| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 24) as u8
        });
        let mode = 0x40 | frame[3] & 0x30;
        frame[..6].copy_from_slice(&[0xFF, 0xFB, 0x90, mode, 0, 0]);
        for granule in (0..4).map(|number| 52 + 59 * number) {
            // The highest bits of `part2_3_length`, `big_values` and `global_gain`.
            for (first, bits) in [(0, "00100"), (12, "000000"), (21, "100")] {
                for (bit, value) in (granule + first..).zip(bits.bytes()) {
                    frame[bit / 8] &= !(0x80 >> (bit % 8));
                    frame[bit / 8] |= (value - b'0') << (7 - bit % 8);
                }
            }
        }
        frame
    })
}

fn decoded_bits<S: Simd>(simd: S) -> Vec<u32> {
    let (mut layer3, mut reservoir, mut bits) = (Layer3::SILENT, Reservoir::EMPTY, Vec::new());
    for frame in noise_frames().take(200) {
        let header = Header::parse(&frame).unwrap();
        let Some(side_info) = SideInfo::parse(header, &frame) else { continue };
        let (mut main_data, mut pcm) = (MainData::EMPTY, [[0.0; _]; 2]);
        assert!(reservoir.admit(side_info.usage, &frame[header.payload_start()..], &mut main_data));
        layer3.decode(simd, &side_info, &main_data, &mut pcm).unwrap();
        bits.extend(pcm.as_flattened().iter().map(|sample| sample.to_bits()));
    }
    bits
}

#[test]
fn every_instruction_set_decodes_to_the_same_bits() {
    let scalar = decoded_bits(Fallback::new());
    let is_telling = |bits: &&u32| (1e-6..0.99).contains(&f32::from_bits(**bits).abs());
    assert!(scalar.iter().filter(is_telling).count() > 50_000);
    assert!(decoded_bits(baseline()) == scalar);
    assert!(wider().is_none_or(|simd| decoded_bits(simd) == scalar));
}

#[test]
fn in_a_mixed_block_each_window_has_its_own_intensity_bound() {
    let (header, bands) =
        (Header::parse(&[0xFF, 0xFB, 0x90, 0x50]), Bands::of(44_100, Layout::Mixed));
    let (mut left, mut right, last_coded) = ([1.0; _], [0.0; _], bands.long + 3 * 4 + 1);
    right[bands.start(last_coded)] = 0.5;
    // Position 0 is wholly to the right.
    stereo::separate(header.unwrap(), bands, &[0; _], &mut [&mut left, &mut right]);
    for band in 0..bands.count {
        let is_plain = band <= last_coded && bands.window(band).is_none_or(|window| window == 1);
        let line = bands.start(band) + 1;
        assert_eq!(
            [left[line], right[line]],
            if is_plain { [1.0, 0.0] } else { [0.0, 1.0] },
            "{band}"
        );
    }
}
