//! An instrument's wave, decoded whole, so that a note can start anywhere at no cost.

use crate::base::error::{Error, Result};
use crate::codec::dsp::DspChannel;
use crate::codec::pcm::PcmFormat;
use crate::codec::{dsp, to_float};
use crate::format::description::{ChannelCodec, Encoding, Interleave};
use crate::format::wii::wave::Wave;

pub(crate) struct Samples {
    /// One or two. Each has [`Self::LEAD`] zeros before the wave and [`Self::TAIL`] samples behind
    /// it, which are the loop's first or zeros, so that an interpolator never tests for an edge.
    pub channels: Vec<Box<[i16]>>,
    /// At least 1.
    pub len: usize,
    /// Less than `len`.
    pub loop_start: Option<usize>,
    pub rate: u32,
}

impl Samples {
    pub(crate) const LEAD: usize = 1;
    const TAIL: usize = 3;

    pub(super) fn decode(wave: &Wave) -> Result<Self> {
        let storage = &wave.storage;
        let Encoding::Channels(codec, Interleave::Runs(runs)) = &storage.encoding else {
            return Err(Error::unsupported("a stream cannot be an instrument"));
        };
        let mut channels = Vec::new();
        for (channel, run) in runs.iter().enumerate().take(Wave::PLAYED_CHANNELS) {
            let bytes = storage.bytes.read_up_to(run.clone())?;
            channels.push(match codec {
                ChannelCodec::Dsp(records) => decode_adpcm(&records[channel], &bytes),
                ChannelCodec::Pcm(format) => decode_pcm(*format, &bytes),
                _ => return Err(Error::unsupported("an instrument must be PCM or DSP-ADPCM")),
            });
        }
        let present = channels.iter().map(Vec::len).min().unwrap_or(0);
        let len = present.min(storage.audio.samples as usize).max(1);
        let loop_points = storage.audio.loop_points.clamped(len as u64);
        let loop_start = wave.loops.then_some(loop_points.start as usize);
        let channels = channels.into_iter().map(|samples| pad(samples, len, loop_start)).collect();
        Ok(Self { channels, len, loop_start, rate: storage.audio.rate })
    }
}

fn decode_pcm(format: PcmFormat, bytes: &[u8]) -> Vec<i16> {
    let mut samples = vec![0.0; bytes.len() / format.sample_bytes()];
    format.decode(bytes, &mut samples);
    samples.into_iter().map(|sample| (sample / to_float(1)) as i16).collect()
}

fn decode_adpcm(record: &DspChannel, bytes: &[u8]) -> Vec<i16> {
    let mut history = record.initial;
    let mut samples = Vec::with_capacity(2 * bytes.len() + dsp::FRAME_SAMPLES);
    for chunk in bytes.chunks(dsp::FRAME_BYTES) {
        let mut frame = [0; dsp::FRAME_BYTES];
        frame[..chunk.len()].copy_from_slice(chunk);
        samples.extend(record.decode_frame(&frame, &mut history));
    }
    samples.truncate(dsp::samples_in(bytes.len() as u64) as usize);
    samples
}

fn pad(mut samples: Vec<i16>, len: usize, loop_start: Option<usize>) -> Box<[i16]> {
    samples.resize(len, 0);
    let after_end = loop_start.map_or(&[0][..], |start| &samples[start..]);
    let tail: Vec<i16> = after_end.iter().copied().cycle().take(Samples::TAIL).collect();
    [&[0; Samples::LEAD], &samples[..], &tail].concat().into()
}
