//! One short track in each codec and each layout of its data.

use std::sync::LazyLock;

use fsbplay_tests::{
    fsb::{Channels::*, Entry, PcmForm::*},
    mpeg::Encoder,
    signal,
};

use crate::rig::RATE;

/// No codec's block divides it.
pub const SAMPLES: usize = 30_011;

/// Each track with the words for it.
pub static EVERY_CODEC: LazyLock<Vec<(&str, Entry)>> = LazyLock::new(|| {
    let music = |channels| signal::music(RATE, channels, SAMPLES, channels as u64);
    vec![
        ("8-bit PCM", Entry::pcm(&music(2), U8, Interleaved)),
        ("16-bit PCM", Entry::pcm16(&music(2))),
        ("big-endian PCM", Entry::pcm(&music(1), S16Be, Interleaved)),
        ("float PCM", Entry::pcm(&music(3), F32, Interleaved)),
        ("big-endian float PCM", Entry::pcm(&music(2), F32Be, Interleaved)),
        ("PCM in runs", Entry::pcm(&music(2), S16, Runs)),
        ("mono IMA", Entry::ima(&music(1))),
        ("stereo IMA", Entry::ima(&music(2))),
        ("true stereo IMA", Entry::ima_stereo(&music(2))),
        ("6-channel IMA", Entry::ima(&music(6))),
        ("mono VAG", Entry::vag(&music(1), Interleaved)),
        ("stereo VAG", Entry::vag(&music(2), Interleaved)),
        ("VAG in runs", Entry::vag(&music(2), Runs)),
        ("mono DSP", Entry::dsp(&music(1), Interleaved)),
        ("stereo DSP", Entry::dsp(&music(2), Interleaved)),
        ("DSP in runs", Entry::dsp(&music(4), Runs)),
        ("MP3", mpeg(Encoder::mp3(160), RATE, 2, SAMPLES)),
        ("MP3 with checksums", mpeg(Encoder::mp3(96).crc(), 48_000, 2, SAMPLES)),
        ("MP3 with an Info frame", mpeg(Encoder::mp3(128).info_frame(), RATE, 2, SAMPLES)),
        ("VBR MP3", mpeg(Encoder::vbr(), RATE, 2, SAMPLES)),
        ("mono MP3", mpeg(Encoder::mp3(32), 32_000, 1, SAMPLES)),
        ("5-channel MP3", mpeg(Encoder::mp3(128), RATE, 5, SAMPLES)),
        ("MPEG-2 MP3", mpeg(Encoder::mp3(32), 22_050, 2, SAMPLES)),
        ("MPEG-2.5 MP3", mpeg(Encoder::mp3(8), 11_025, 1, SAMPLES)),
        ("MP2", mpeg(Encoder::mp2(192), RATE, 2, SAMPLES)),
        ("MPEG-2 MP2 with checksums", mpeg(Encoder::mp2(64).crc(), 24_000, 1, SAMPLES)),
        ("4-channel MP2", mpeg(Encoder::mp2(128), RATE, 4, SAMPLES)),
    ]
});

/// At least `samples` of music, with the encoder's own lead-in and padding.
pub fn mpeg(encoder: Encoder, rate: u32, channels: usize, samples: usize) -> Entry {
    Entry::mpeg(&encoder.encode_pairs(&signal::music(rate, channels, samples, 7)))
}

/// MP3 as LittleBigPlanet has it.
pub fn song(channels: usize, samples: usize) -> Entry {
    mpeg(Encoder::mp3(160), RATE, channels, samples)
}
