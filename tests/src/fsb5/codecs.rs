//! Tracks in each codec. Most are stored as in FSB4, so their data comes from that builder.

use super::{Track, codec, vorbis};
use crate::Pcm;
use crate::fsb::{Channels, Entry, PcmForm};
use crate::mpeg::Encoder;

const BIG_ENDIAN_PCM: u32 = 1;
const NOT_INTERLEAVED: u32 = 2;

impl Track {
    /// The data of an FSB4's entry.
    pub fn of_entry(codec: u32, entry: Entry) -> Self {
        let Entry { data, decoded, tolerance, samples, codec_extras, .. } = entry;
        let chunks = Vec::from_iter((codec == codec::DSP).then_some((7, codec_extras)));
        Self { tolerance, samples, chunks, ..Self::new(codec, data, decoded) }
    }

    /// 16-bit PCM.
    pub fn pcm16(pcm: &Pcm) -> Self {
        Self::of_entry(codec::PCM_16, Entry::pcm16(pcm))
    }

    /// Layer III, with FSB5's padding.
    pub fn mp3(pcm: &Pcm) -> Self {
        let multiple = if pcm.channels > 2 { 16 } else { 4 };
        let streams = Encoder::mp3(128).encode_pairs(pcm);
        Self::of_entry(codec::MPEG, Entry::mpeg_padded(&streams, multiple))
    }

    /// Integer PCM with `low_bytes` below each 16-bit sample.
    fn wide_pcm(codec: u32, pcm: &Pcm, low_bytes: &[u8]) -> Self {
        let data = pcm.samples.iter().flat_map(|it| [low_bytes, &it.to_le_bytes()].concat());
        Self::new(codec, data.collect(), pcm.clone())
    }
}

/// `pcm` in every codec and layout that plays, each named for its own.
pub fn every_codec(pcm: &Pcm) -> Vec<Track> {
    let of = Track::of_entry;
    let in_form = |codec, form| of(codec, Entry::pcm(pcm, form, Channels::Interleaved));
    let flagged = |bank_flags, track| Track { bank_flags, ..track };
    let ima = if pcm.channels == 2 { Entry::ima_stereo(pcm) } else { Entry::ima(pcm) };
    let mut tracks = vec![
        ("pcm8", in_form(codec::PCM_8, PcmForm::U8)),
        ("pcm16", Track::pcm16(pcm)),
        ("pcm16 big-endian", flagged(BIG_ENDIAN_PCM, in_form(codec::PCM_16, PcmForm::S16Be))),
        ("pcm24", Track::wide_pcm(codec::PCM_24, pcm, &[0x12])),
        ("pcm32", Track::wide_pcm(codec::PCM_32, pcm, &[0x34, 0x12])),
        ("pcm-float", in_form(codec::PCM_FLOAT, PcmForm::F32)),
        (
            "pcm-float big-endian",
            flagged(BIG_ENDIAN_PCM, in_form(codec::PCM_FLOAT, PcmForm::F32Be)),
        ),
        ("ima", of(codec::IMA, ima)),
        ("vag", of(codec::VAG, Entry::vag(pcm, Channels::Interleaved))),
        ("dsp", of(codec::DSP, Entry::dsp(pcm, Channels::Interleaved))),
        ("fadpcm", Track::fadpcm(pcm)),
        ("mp3", Track::mp3(pcm)),
    ];
    // Each run is padded alike, so that the data divides evenly among the channels.
    let whole = pcm.cut(..pcm.frames() / 56 * 56);
    let vag = of(codec::VAG, Entry::vag(&whole, Channels::Runs));
    let dsp = of(codec::DSP, Entry::dsp(&whole, Channels::Runs));
    tracks.push(("vag in runs", flagged(NOT_INTERLEAVED, vag)));
    tracks.push(("dsp in runs", flagged(NOT_INTERLEAVED, dsp)));
    if pcm.channels <= 2 {
        let stream = Encoder::mp2(128).encode(pcm);
        tracks.push(("mp2", of(codec::MPEG, Entry::mpeg_padded(&[stream], 1))));
    }
    // ffmpeg couples six channels, which FMOD never does.
    if pcm.channels != 6 {
        tracks.push(("vorbis", vorbis::Stream::encode(pcm).track()));
    }
    tracks.into_iter().map(|(name, track)| track.named(name)).collect()
}
