//! The four bytes that begin an MPEG frame.

/// The largest frame: Layer II at 384 kbit/s and 32 kHz, with its padding byte.
pub(crate) const MAX_FRAME_BYTES: usize = 1729;
pub(crate) const MAX_FRAME_SAMPLES: usize = 1152;

const JOINT_STEREO: u8 = 1;
const MPEG1_RATES_HZ: [u32; 3] = [44_100, 48_000, 32_000];
const MPEG1_LAYER2_KBPS: [u32; 14] =
    [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const MPEG1_LAYER3_KBPS: [u32; 14] =
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBPS: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Two,
    Three,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Header {
    pub layer: Layer,
    pub rate: u32,
    pub kbps: u32,
    pub channels: usize,
    /// The two kinds of joint stereo, in Layer III.
    pub has_mid_side: bool,
    pub has_intensity_stereo: bool,
    has_crc: bool,
    has_padding_byte: bool,
}

impl Header {
    /// The header at the start of `bytes`, if the decoder supports it.
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let &[0xFF, kind @ 0xE0..=0xFF, format, mode] = bytes.first_chunk()? else { return None };
        let (layer, rate_divisor) = match (kind >> 3 & 3, kind >> 1 & 3) {
            (3, 1) => (Layer::Three, 1),
            (3, 2) => (Layer::Two, 1),
            (2, 1) => (Layer::Three, 2),
            (2, 2) => (Layer::Two, 2),
            (0, 1) => (Layer::Three, 4),
            _ => return None,
        };
        let bitrates = bitrates(layer, rate_divisor == 1);
        let is_joint = layer == Layer::Three && mode >> 6 == JOINT_STEREO;
        Some(Self {
            layer,
            rate: MPEG1_RATES_HZ.get(usize::from(format >> 2 & 3))? / rate_divisor,
            // Index 0 is "free format", whose size cannot be worked out from the header.
            kbps: *bitrates.get(usize::from(format >> 4).checked_sub(1)?)?,
            channels: if mode >> 6 == 3 { 1 } else { 2 },
            has_mid_side: is_joint && mode & 0x20 != 0,
            has_intensity_stereo: is_joint && mode & 0x10 != 0,
            has_crc: kind & 1 == 0,
            has_padding_byte: format & 2 != 0,
        })
    }

    /// Whether `bytes` begin with a header that is supported but for its bitrate index of 0.
    pub(crate) fn is_free_format(bytes: &[u8]) -> bool {
        let Some(&[sync, kind, format @ 0..=0x0F, mode]) = bytes.first_chunk() else {
            return false;
        };
        Self::parse(&[sync, kind, format | 0x10, mode]).is_some()
    }

    pub(crate) fn is_mpeg1(self) -> bool {
        self.rate >= 32_000
    }

    /// Samples per channel.
    pub(crate) fn samples(self) -> usize {
        if self.layer == Layer::Three && !self.is_mpeg1() { 576 } else { MAX_FRAME_SAMPLES }
    }

    pub(crate) fn frame_bytes(self) -> usize {
        self.samples() / 8 * self.kbps as usize * 1000 / self.rate as usize
            + usize::from(self.has_padding_byte)
    }

    /// The frame's size without the padding byte, and with it.
    pub(crate) fn either_size(self) -> [usize; 2] {
        [false, true].map(|has_padding_byte| Self { has_padding_byte, ..self }.frame_bytes())
    }

    /// The same header at every bitrate, from the lowest.
    pub(crate) fn at_each_bitrate(self) -> impl Iterator<Item = Self> {
        bitrates(self.layer, self.is_mpeg1()).iter().map(move |&kbps| Self { kbps, ..self })
    }

    /// The same header at every rate of its MPEG version.
    pub(crate) fn at_each_rate(self) -> [Self; 3] {
        let rate_divisor = match self.rate {
            32_000.. => 1,
            16_000.. => 2,
            _ => 4,
        };
        MPEG1_RATES_HZ.map(|rate| Self { rate: rate / rate_divisor, ..self })
    }

    /// Whether both frames can belong to one stream. Bitrate and stereo mode may change within a
    /// stream.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        self.layer == other.layer && self.rate == other.rate
    }

    pub(super) fn side_info_start(self) -> usize {
        if self.has_crc { 6 } else { 4 }
    }

    /// Where a Layer III frame's share of the bit reservoir begins.
    pub(crate) fn payload_start(self) -> usize {
        self.side_info_start()
            + match (self.is_mpeg1(), self.channels) {
                (true, 2) => 32,
                (true, _) | (false, 2) => 17,
                (false, _) => 9,
            }
    }

    pub(crate) fn payload_bytes(self) -> usize {
        self.frame_bytes().saturating_sub(self.payload_start())
    }

    /// How many bytes of earlier frames' payloads `frame` needs: its `main_data_begin`.
    pub(crate) fn reservoir_bytes(self, frame: &[u8]) -> usize {
        let side_info = frame.get(self.side_info_start()..).and_then(<[u8]>::first_chunk);
        match (self.layer, side_info) {
            (Layer::Three, Some(&bits)) if self.is_mpeg1() => {
                (u16::from_be_bytes(bits) >> 7).into()
            }
            (Layer::Three, Some(&[byte, _])) => byte.into(),
            _ => 0,
        }
    }

    /// Clears the bits of `frame` that a decoder must ignore: the mode extension outside joint
    /// stereo, and the private bits of MPEG-1 Layer III's side information.
    pub(crate) fn clear_unused_bits(self, frame: &mut [u8]) {
        if let Some(mode) = frame.get_mut(3).filter(|mode| **mode >> 6 != JOINT_STEREO) {
            *mode &= !0b0011_0000;
        }
        if self.layer == Layer::Three
            && self.is_mpeg1()
            && let Some(byte) = frame.get_mut(self.side_info_start() + 1)
        {
            *byte &= if self.channels == 1 { !0b0111_1100 } else { !0b0111_0000 };
        }
    }

    /// The pre-roll: how many preceding frames must be decoded for a frame's samples to be exact.
    /// It covers one granule for the MDCT overlap and one for the synthesis filter.
    pub(crate) fn settling_frames(self) -> usize {
        MAX_FRAME_SAMPLES / self.samples()
    }
}

fn bitrates(layer: Layer, is_mpeg1: bool) -> &'static [u32; 14] {
    match (layer, is_mpeg1) {
        (Layer::Two, true) => &MPEG1_LAYER2_KBPS,
        (Layer::Three, true) => &MPEG1_LAYER3_KBPS,
        (_, false) => &MPEG2_KBPS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_follow_the_bitrate_and_the_padding_bit() {
        let size = |bytes: [u8; 4]| Header::parse(&bytes).map(Header::frame_bytes);
        assert_eq!(size([0xFF, 0xFB, 0xA0, 0x00]), Some(522));
        assert_eq!(size([0xFF, 0xFB, 0xA2, 0x00]), Some(523));
        assert_eq!(size([0xFF, 0xF3, 0x80, 0xC0]), Some(208));
        assert_eq!(size([0xFF, 0xFB, 0x00, 0x00]), None);
        assert_eq!(size([0xFF, 0xFB, 0xF0, 0x00]), None);
    }

    #[test]
    fn no_frame_is_larger_than_the_buffers_made_for_one() {
        let headers = (0..=u16::MAX).filter_map(|bits| {
            let [kind, format] = bits.to_be_bytes();
            Header::parse(&[0xFF, kind, format, 0])
        });
        assert_eq!(headers.map(Header::frame_bytes).max(), Some(MAX_FRAME_BYTES));
    }
}
