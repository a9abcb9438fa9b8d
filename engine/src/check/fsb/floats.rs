//! Finds NaN and infinities in a float track. The engine plays them as silence, so listening
//! cannot.

use std::io;
use std::ops::Range;

use crate::base::source::Source;
use crate::base::text::{Timestamp, counted};
use crate::check::finding::{Finding, Rule};
use crate::check::inspection::KnownFault;
use crate::codec::pcm::PcmFormat;
use crate::format::description::{ChannelCodec, Interleave};
use crate::format::info::{Audio, Layout, TrackInfo};

const FLOAT_BYTES: u64 = 4;
const BLOCK_BYTES: u64 = 256 << 10;

/// The values of one track that are not finite.
pub(super) struct BadSamples {
    count: usize,
    /// From the first to the last.
    samples: Range<u64>,
    /// The channel of the first.
    channel: usize,
}

/// Reads the samples that `audio` plays. `None` if all are finite, or the codec has no floats.
pub(super) fn scan(
    data: &Source,
    codec: &ChannelCodec,
    interleave: &Interleave,
    audio: Audio,
) -> io::Result<Option<BadSamples>> {
    let parse = match codec {
        ChannelCodec::Pcm(PcmFormat::F32Le) => u32::from_le_bytes,
        ChannelCodec::Pcm(PcmFormat::F32Be) => u32::from_be_bytes,
        _ => return Ok(None),
    };
    // Each run holds `width` channels in turns.
    let (runs, width) = match interleave {
        Interleave::Runs(runs) => (runs.iter().map(|run| data.window(run.clone())).collect(), 1),
        _ => (vec![data.clone()], audio.channels as u64),
    };
    let mut found: Option<BadSamples> = None;
    for (first_channel, run) in runs.iter().enumerate() {
        let played = run.window(0..audio.samples * width * FLOAT_BYTES);
        for start in (0..played.len()).step_by(BLOCK_BYTES as usize) {
            let block = played.read_up_to(start..start + BLOCK_BYTES)?;
            let values = block.as_chunks().0.iter().map(|&bytes| f32::from_bits(parse(bytes)));
            for (index, _) in (start / FLOAT_BYTES..).zip(values).filter(|(_, it)| !it.is_finite())
            {
                let (sample, channel) = (index / width, first_channel + (index % width) as usize);
                let bad =
                    found.get_or_insert(BadSamples { count: 0, samples: sample..sample, channel });
                if sample < bad.samples.start {
                    (bad.samples.start, bad.channel) = (sample, channel);
                }
                (bad.count, bad.samples.end) = (bad.count + 1, bad.samples.end.max(sample + 1));
            }
        }
    }
    Ok(found)
}

impl BadSamples {
    pub(super) fn finding(&self, track: &TrackInfo, rate: u32) -> Finding {
        let (Self { count, channel, .. }, first) = (self, self.samples.start);
        let message = format!(
            "NaN or an infinity in {}, first at {} (sample {first}, channel {channel})",
            counted(*count, "sample"),
            Timestamp::new(first, rate)
        );
        Finding::error(Rule::BadSample, message)
            .in_track(track.index)
            .in_stem(channel / if track.layout == Layout::MonoStems { 1 } else { 2 })
            .effect("a loud click, or silence from every sound that is mixed or filtered with it")
            .fix("export the sound again without the effect that made them, or as 16-bit PCM")
    }

    pub(super) fn known_fault(&self) -> KnownFault {
        KnownFault {
            channels: 0..usize::MAX,
            samples: self.samples.clone(),
            delay_samples: 0,
            cause: "a bad sample",
            is_mended: false,
        }
    }
}
