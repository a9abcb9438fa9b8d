//! Statistics of each of a track's streams, for spotting damaged headers and counting lost frames.

use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::Padding;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bitrate {
    /// The streams have not been told apart yet.
    Unknown,
    Constant {
        kbps: u32,
    },
    Variable,
}

/// What one stream's frames have had in common so far, and their mean size.
#[derive(Debug, Clone, Copy)]
pub(super) struct StreamProfile {
    /// One of the stream's intact frames.
    pub model: Header,
    bitrate: Bitrate,
    /// Whether every frame has had the channel count of `model`.
    keeps_channels: bool,
    frames: u64,
    bytes: u64,
}

impl StreamProfile {
    pub(super) fn of(model: Header, padding: Padding) -> Self {
        let (bitrate, bytes) =
            (Bitrate::Constant { kbps: model.kbps }, padding.stride(model.frame_bytes()) as u64);
        Self { model, bitrate, keeps_channels: true, frames: 1, bytes }
    }

    /// A profile of all the track's frames, for use before the streams have been told apart.
    pub(super) fn unknown(model: Header, padding: Padding) -> Self {
        Self { bitrate: Bitrate::Unknown, keeps_channels: false, ..Self::of(model, padding) }
    }

    pub(super) fn record(&mut self, header: Header, padding: Padding) {
        if self.is_unusual_bitrate(header) && self.bitrate != Bitrate::Unknown {
            self.bitrate = Bitrate::Variable;
        }
        self.keeps_channels &= header.channels == self.model.channels;
        self.frames += 1;
        self.bytes += padding.stride(header.frame_bytes()) as u64;
    }

    /// Whether `header` has an unexpected bitrate. In a constant-bitrate stream that suggests
    /// damage.
    pub(super) fn is_unusual_bitrate(&self, header: Header) -> bool {
        ![Bitrate::Variable, Bitrate::Constant { kbps: header.kbps }].contains(&self.bitrate)
    }

    pub(super) fn is_unusual_channels(&self, header: Header) -> bool {
        self.keeps_channels && header.channels != self.model.channels
    }

    fn mean_stride(&self) -> f64 {
        self.bytes as f64 / self.frames as f64
    }

    /// Whether the bitrate varies, and one frame of this stream could be exactly `bytes` long.
    fn could_vary_to(&self, bytes: u64, padding: Padding) -> bool {
        let mut sizes = self.model.at_each_bitrate().flat_map(Header::either_size);
        self.bitrate == Bitrate::Variable && sizes.any(|size| padding.stride(size) as u64 == bytes)
    }
}

/// The number of lost frames that best explains a gap in the data.
#[derive(Debug, Clone, Copy)]
pub(super) struct GapFill {
    pub frames: usize,
    /// Whether their sizes add up to the gap, to within their padding.
    pub is_exact: bool,
}

impl GapFill {
    /// `turns` cycles endlessly over the streams, from the one whose frame would come first in the
    /// gap.
    pub(super) fn of<'a>(
        gap_bytes: u64,
        turns: impl Iterator<Item = &'a StreamProfile>,
        padding: Padding,
    ) -> Self {
        let (mut frames, mut left) = (0, gap_bytes as f64);
        for profile in turns {
            // With a variable bitrate, a single frame may be far from the mean size.
            if frames == 0 && profile.could_vary_to(gap_bytes, padding) {
                return Self { frames: 1, is_exact: true };
            }
            if left < profile.mean_stride() / 2.0 {
                break;
            }
            left -= profile.mean_stride();
            frames += 1;
        }
        Self { frames, is_exact: left.abs() <= (frames * padding.0) as f64 }
    }
}
