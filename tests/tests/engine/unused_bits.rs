//! Bits of an MPEG frame that mean nothing to a decoder change no sample.

use fsbplay_engine::Play;
use fsbplay_tests::{fsb::Entry, mpeg::Encoder, signal};

use crate::rig::{RATE, raw, sound};

#[test]
fn private_bits_and_a_mode_extension_outside_joint_stereo_are_ignored() {
    let cases = [
        (Encoder::mp3(128), RATE, 1, Some((5, 0x7C))),
        (Encoder::mp3(128), RATE, 2, Some((5, 0x70))),
        (Encoder::mp3(128).crc(), RATE, 2, Some((7, 0x70))),
        (Encoder::mp3(64), 22_050, 1, Some((5, 0x80))),
        (Encoder::mp2(192), RATE, 1, None),
    ];
    for (encoder, rate, channels, private_bits) in cases {
        let mut stream = encoder.encode(&signal::music(rate, channels, 20_000, 1));
        // Plain stereo, in which the mode extension has no meaning.
        stream
            .frames
            .iter_mut()
            .for_each(|frame| frame[3] &= if channels == 1 { 0xCF } else { 0x0F });
        let clean = raw(&sound(&Entry::mpeg(std::slice::from_ref(&stream))), Play::new());
        assert!(clean.largest_step() > 100);
        for (byte, bits) in [(3, 0x10), (3, 0x30)].into_iter().chain(private_bits) {
            let mut marked = stream.clone();
            marked.frames.iter_mut().for_each(|frame| frame[byte] |= bits);
            let what = format!("{channels} channels at {rate} Hz with {bits:#x} in byte {byte}");
            raw(&sound(&Entry::mpeg(&[marked])), Play::new()).assert_within(0, &clean, what);
        }
    }
}
