//! PCM and ADPCM with interleaved channels, as in WAV and AIFF files.

use crate::base::source::Source;
use crate::codec::pcm::PcmFormat;
use crate::format::description::{ChannelCodec, Encoding, Interleave, Storage};
use crate::format::info::Codec;
use crate::format::loose::contents::SignalSpec;

pub(crate) struct Coding {
    pub(super) name: Codec,
    pub(super) codec: ChannelCodec,
    /// The bytes per channel in each interleaved group. `None` if the codec de-interleaves by
    /// itself.
    pub(super) interleave_bytes: Option<usize>,
}

impl Coding {
    pub(crate) fn pcm(format: PcmFormat) -> Self {
        let name = match format {
            PcmFormat::U8 | PcmFormat::S8 => Codec::Pcm8,
            PcmFormat::S16Le | PcmFormat::S16Be => Codec::Pcm16,
            PcmFormat::S24Le | PcmFormat::S24Be => Codec::Pcm24,
            PcmFormat::S32Le | PcmFormat::S32Be => Codec::Pcm32,
            PcmFormat::S64Le => Codec::Pcm64,
            PcmFormat::F32Le | PcmFormat::F32Be => Codec::PcmFloat,
            PcmFormat::F64Le | PcmFormat::F64Be => Codec::PcmDouble,
            PcmFormat::ALaw => Codec::ALaw,
            PcmFormat::MuLaw => Codec::MuLaw,
        };
        Self {
            name,
            codec: ChannelCodec::Pcm(format),
            interleave_bytes: Some(format.sample_bytes()),
        }
    }

    /// Describes the track in `bytes`. `missing_bytes` is how much more a truncated file should
    /// have held.
    pub(crate) fn storage(self, spec: SignalSpec, bytes: Source, missing_bytes: u64) -> Storage {
        let stated_bytes = bytes.len() + missing_bytes;
        let (interleave, channel_bytes) = match self.interleave_bytes {
            Some(turn) => {
                let turns = stated_bytes / (turn * spec.channels) as u64;
                (Interleave::Every(turn), turns * turn as u64)
            }
            None => (Interleave::Runs(vec![0..stated_bytes; spec.channels]), stated_bytes),
        };
        let audio = spec.audio(self.name, self.codec.decoder().samples_in(channel_bytes));
        Storage {
            audio,
            bytes,
            missing_bytes,
            encoding: Encoding::Channels(self.codec, interleave),
        }
    }
}
