//! The bits of a bank's header and of each entry's mode.

use bitflags::bitflags;

use crate::codec::mpeg::padding::StatedPadding;
use crate::format::info::{Codec, Layout, LoopMode};

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct BankFlags: u32 {
        const SOURCE_FORMAT = 0x01;
        const BASIC_HEADERS = 0x02;
        /// Unreliable, and ignored: encryption is detected from the magic.
        const ENCRYPTED = 0x04;
        const BIG_ENDIAN_PCM = 0x08;
        const NOT_INTERLEAVED = 0x10;
        const MPEG_PADDED_2 = 0x20;
        const MPEG_PADDED_4 = 0x40;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Mode: u32 {
        const LOOP_OFF = 0x1;
        const LOOP_FORWARD = 0x2;
        const LOOP_PING_PONG = 0x4;
        const PCM_8 = 0x8;
        const PCM_16 = 0x10;
        const MONO = 0x20;
        const STEREO = 0x40;
        const UNSIGNED = 0x80;
        const SIGNED = 0x100;
        const MPEG = 0x200;
        const ALL_MONO = 0x400;
        const ALL_STEREO = 0x800;
        const HARDWARE_3D = 0x1000;
        const SOFTWARE_2D = 0x2000;
        const STARTPOINTS_UNNAMED = 0x4000;
        const DUPLICATE = 0x8000;
        const PRO_TOOLS = 0x1_0000;
        const MPEG_ACCURATE_LENGTH = 0x2_0000;
        const MPEG_LAYER_2 = 0x4_0000;
        const HARDWARE_2D = 0x8_0000;
        const SOFTWARE_3D = 0x10_0000;
        const PCM_FLOAT = 0x20_0000;
        const IMA = 0x40_0000;
        const VAG = 0x80_0000;
        const XMA = 0x100_0000;
        const DSP = 0x200_0000;
        const MULTICHANNEL = 0x400_0000;
        const CELT = 0x800_0000;
        const MPEG_LAYER_3 = 0x1000_0000;
        const IMA_TRUE_STEREO = 0x2000_0000;
        const IGNORE_TAGS = 0x4000_0000;
        const STARTPOINTS = 0x8000_0000;
    }
}

impl BankFlags {
    pub(crate) fn padding(self) -> StatedPadding {
        if self.contains(Self::MPEG_PADDED_2) {
            StatedPadding::Two
        } else if self.contains(Self::MPEG_PADDED_4) {
            StatedPadding::Four
        } else {
            StatedPadding::Unstated
        }
    }
}

impl Mode {
    pub(crate) const LITTLE_BIG_PLANET_STEREO: Self = Self::MPEG.union(Self::STEREO);
    pub(crate) const LITTLE_BIG_PLANET_STEMS: Self = Self::MPEG.union(Self::MULTICHANNEL);

    /// The value of the first of `choices` whose bits are all set.
    fn first<T: Copy>(self, choices: &[(Self, T)]) -> Option<T> {
        choices.iter().find(|(bits, _)| self.contains(*bits)).map(|&(_, value)| value)
    }

    /// The MPEG layer is only a guess: its bits are often absent, and the frames decide.
    pub(crate) fn codec(self) -> Codec {
        self.first(&[
            (Self::MPEG | Self::MPEG_LAYER_2, Codec::Mp2),
            (Self::MPEG, Codec::Mp3),
            (Self::IMA, Codec::Ima),
            (Self::VAG, Codec::Vag),
            (Self::XMA, Codec::Xma),
            (Self::DSP, Codec::Dsp),
            (Self::CELT, Codec::Celt),
            (Self::PCM_8, Codec::Pcm8),
            (Self::PCM_FLOAT, Codec::PcmFloat),
        ])
        .unwrap_or(Codec::Pcm16)
    }

    pub(crate) fn loop_mode(self) -> LoopMode {
        self.first(&[
            (Self::LOOP_FORWARD, LoopMode::Forward),
            (Self::LOOP_PING_PONG, LoopMode::PingPong),
            (Self::LOOP_OFF, LoopMode::Off),
        ])
        .unwrap_or(LoopMode::Unstated)
    }

    /// A mono or stereo track is one stem, whatever the bits say.
    pub(crate) fn layout(self, channels: usize) -> Layout {
        if channels <= 2 {
            return Layout::Surround;
        }
        if channels == 6 && self.contains(Self::PRO_TOOLS) {
            return Layout::ProTools;
        }
        self.first(&[(Self::ALL_STEREO, Layout::Stems), (Self::ALL_MONO, Layout::MonoStems)])
            .unwrap_or(Layout::Surround)
    }

    /// Whether this is one of the four modes that LittleBigPlanet's music comes in.
    pub(crate) fn is_little_big_planet(self) -> bool {
        let mode = self - Self::STARTPOINTS;
        mode == Self::LITTLE_BIG_PLANET_STEREO || mode == Self::LITTLE_BIG_PLANET_STEMS
    }
}
