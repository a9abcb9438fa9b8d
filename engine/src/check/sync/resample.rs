//! Brings a source to its stem's rate, by playing it through the engine.

use crate::codec::pcm::PcmFormat;
use crate::format::{ChannelCodec, Content, Description, Encoding, Interleave, Storage, Voicing};
use crate::source::Source;
use crate::{
    Audio, Codec, Config, LoopPoints, Offline, Play, Result, Sound, Speakers, TrackInfo, TrackKind,
};

/// The engine's resampler has no delay, so a lag stays exact.
pub(super) fn resample(mono: &[f32], from_rate: u32, to_rate: u32) -> Result<Vec<f32>> {
    let (samples, loop_points) = (mono.len() as u64, LoopPoints::new(0, 0));
    let audio =
        Audio { codec: Codec::PcmFloat, channels: 1, rate: from_rate, samples, loop_points };
    let bytes = Source::memory(Vec::from_iter(mono.iter().flat_map(|sample| sample.to_le_bytes())));
    let encoding = Encoding::Channels(ChannelCodec::Pcm(PcmFormat::F32Le), Interleave::Every(4));
    let sound = Sound::described(Description {
        info: TrackInfo { audio: Some(audio), ..TrackInfo::new(0, String::new(), TrackKind::Wave) },
        content: Content::Samples(Storage { audio, bytes, missing_bytes: 0, encoding }),
        voicing: Voicing::default(),
        warnings: Vec::new(),
    })?;
    let mut offline =
        Offline::new(&sound, Play::new(), Config::new(to_rate).speakers(Speakers::Mono))?;
    let mut resampled = Vec::new();
    while let Some(block) = offline.next_block()? {
        resampled.extend(block);
    }
    Ok(resampled)
}
