//! Tracks in each codec, and each way of laying their channels out.

use super::{Entry, flag, mode};
use crate::{
    Pcm,
    adpcm::{Channel, dsp, ima, vag},
    mpeg::Stream,
};

/// How a PCM sample is stored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PcmForm {
    /// Unsigned 8-bit.
    U8,
    /// Little-endian 16-bit.
    S16,
    /// Big-endian 16-bit.
    S16Be,
    /// Little-endian float.
    F32,
    /// Big-endian float.
    F32Be,
}

/// How channels share a track's data.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Channels {
    /// They take turns.
    Interleaved,
    /// Each is one whole run.
    Runs,
}

impl Entry {
    /// Little-endian 16-bit PCM.
    pub fn pcm16(pcm: &Pcm) -> Self {
        Self::new(mode::PCM_16, pcm.to_le_bytes(), pcm.clone())
    }

    /// PCM in any form.
    pub fn pcm(pcm: &Pcm, form: PcmForm, channels: Channels) -> Self {
        let float = |sample| f32::from(sample) / 32768.0;
        let store = |sample: i16| match form {
            PcmForm::U8 => vec![(sample >> 8) as u8 ^ 0x80],
            PcmForm::S16 => sample.to_le_bytes().to_vec(),
            PcmForm::S16Be => sample.to_be_bytes().to_vec(),
            PcmForm::F32 => float(sample).to_le_bytes().to_vec(),
            PcmForm::F32Be => float(sample).to_be_bytes().to_vec(),
        };
        let (codec, kept_bits) = match form {
            PcmForm::U8 => (mode::PCM_8, !0xFF),
            PcmForm::S16 | PcmForm::S16Be => (mode::PCM_16, !0),
            PcmForm::F32 | PcmForm::F32Be => (mode::PCM_FLOAT, !0),
        };
        let coded = encode_each(pcm, |samples| Channel {
            bytes: samples.iter().copied().flat_map(store).collect(),
            decoded: samples.iter().map(|sample| sample & kept_bits).collect(),
        });
        let mut entry = Self::of_channels(codec, pcm, &coded, channels, store(0).len());
        if matches!(form, PcmForm::S16Be | PcmForm::F32Be) {
            entry.bank_flags |= flag::BIG_ENDIAN_PCM;
        }
        entry
    }

    /// IMA ADPCM, whose channels take turns every 2 bytes.
    pub fn ima(pcm: &Pcm) -> Self {
        Self::of_channels(mode::IMA, pcm, &encode_each(pcm, ima::encode), Channels::Interleaved, 2)
    }

    /// True stereo IMA ADPCM, whose channels take turns every 4 bytes.
    pub fn ima_stereo(pcm: &Pcm) -> Self {
        let coded = encode_each(pcm, ima::encode);
        Self::of_channels(mode::IMA | mode::IMA_STEREO, pcm, &coded, Channels::Interleaved, 4)
    }

    /// PlayStation ADPCM.
    pub fn vag(pcm: &Pcm, channels: Channels) -> Self {
        let coded = encode_each(pcm, vag::encode);
        Self { tolerance: 1, ..Self::of_channels(mode::VAG, pcm, &coded, channels, 16) }
    }

    /// GameCube ADPCM.
    pub fn dsp(pcm: &Pcm, channels: Channels) -> Self {
        let coded = encode_each(pcm, dsp::encode);
        let codec_extras = coded.iter().flat_map(dsp::record).collect();
        Self { codec_extras, ..Self::of_channels(mode::DSP, pcm, &coded, channels, 2) }
    }

    /// MPEG padded as LittleBigPlanet wants it. With 2 or 6 channels the mode is the game's too.
    pub fn mpeg(streams: &[Stream]) -> Self {
        let channels: usize = streams.iter().map(|stream| stream.channels).sum();
        let layer_2 = streams[0].frames[0][1] & 6 == 4;
        let multiple = match channels {
            3.. => 16,
            _ if layer_2 => 1,
            _ => 2,
        };
        Self { bank_flags: flag::MPEG_PADDED_2, ..Self::mpeg_padded(streams, multiple) }
    }

    /// The streams' frames in rotation, each padded to a `multiple` of bytes with stale data that
    /// looks like a header. It asks for no bank flag: see [`super::Fsb::with_flags`].
    pub fn mpeg_padded(streams: &[Stream], multiple: usize) -> Self {
        let (mut data, mut frame_offsets) = (Vec::new(), Vec::new());
        let rows = streams.iter().map(|stream| stream.frames.len()).min().unwrap();
        for frame in (0..rows).flat_map(|row| streams.iter().map(move |s| &s.frames[row])) {
            frame_offsets.push(data.len());
            data.extend(frame);
            data.extend(&frame[..frame.len().next_multiple_of(multiple) - frame.len()]);
        }
        let decoded = Pcm::side_by_side(&Vec::from_iter(streams.iter().map(Stream::decode)));
        let samples = (rows * streams[0].frame_samples) as u32;
        let entry = Self::new(mode::MPEG, data, decoded);
        Self { frame_offsets, samples, loop_end: samples - 1, tolerance: 1, ..entry }
    }

    fn of_channels(
        codec: u32,
        source: &Pcm,
        coded: &[Channel],
        channels: Channels,
        turn_bytes: usize,
    ) -> Self {
        let channel_bytes = coded[0].bytes.len();
        let (turn_bytes, bank_flags) = match channels {
            Channels::Interleaved => (turn_bytes, 0),
            Channels::Runs => (channel_bytes, flag::NOT_INTERLEAVED),
        };
        let turn = |at| coded.iter().flat_map(move |channel| &channel.bytes[at..at + turn_bytes]);
        let data = (0..channel_bytes).step_by(turn_bytes).flat_map(turn).copied().collect();
        let decoded =
            Pcm::from_fn(source.rate, coded.len(), source.frames(), |n, c| coded[c].decoded[n]);
        Self { bank_flags, ..Self::new(codec, data, decoded) }
    }
}

fn encode_each(pcm: &Pcm, encode: impl Fn(&[i16]) -> Channel) -> Vec<Channel> {
    (0..pcm.channels).map(|channel| encode(&pcm.pick(&[channel]).samples)).collect()
}
