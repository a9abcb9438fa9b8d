//! The spare bytes that a bank puts between MPEG frames.

use crate::codec::mpeg::header::Layer;

/// Each frame's size is rounded up to a multiple of this.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Padding(pub usize);

impl Padding {
    /// Every padding that a builder is known to write.
    pub(crate) const ALL: [Self; 4] = [Self(1), Self(2), Self(4), Self(16)];

    /// Bytes from one frame's start to the next. The padding is often stale data that looks like a
    /// header, so it is stepped over and never scanned.
    pub(crate) fn stride(self, frame_bytes: usize) -> usize {
        frame_bytes.next_multiple_of(self.0)
    }
}

/// What a bank's flags say of its padding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StatedPadding {
    Unstated,
    Two,
    Four,
    /// FSB5 has no such flags, and one rule.
    Fsb5,
}

impl StatedPadding {
    /// The paddings that FMOD plays in such a track, the likeliest first.
    pub(crate) fn accepted(self, layer: Layer, channels: usize) -> &'static [Padding] {
        match (self, layer) {
            _ if channels > 2 => &[Padding(16)],
            (Self::Fsb5, Layer::Two) => &[Padding(1), Padding(2)],
            (_, Layer::Two) => &[Padding(1)],
            (Self::Two, _) => &[Padding(2)],
            (Self::Four | Self::Fsb5, _) => &[Padding(4)],
            (Self::Unstated, _) => &[Padding(1), Padding(2)],
        }
    }
}
