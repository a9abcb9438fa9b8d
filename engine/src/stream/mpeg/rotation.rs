//! The streams that a track's frames rotate over, and what each has been like so far.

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

/// What one stream's frames have been like so far.
#[derive(Debug, Clone, Copy)]
pub(super) struct Habit {
    /// One of its sound frames.
    pub model: Header,
    bitrate: Bitrate,
    /// Whether all have had the model's channels.
    keeps_channels: bool,
    frames: u64,
    bytes: u64,
}

impl Habit {
    pub(super) fn of(model: Header, padding: Padding) -> Self {
        let (bitrate, bytes) =
            (Bitrate::Constant { kbps: model.kbps }, padding.stride(model.frame_bytes()) as u64);
        Self { model, bitrate, keeps_channels: true, frames: 1, bytes }
    }

    /// All of a track's streams taken as one.
    pub(super) fn unknown(model: Header, padding: Padding) -> Self {
        Self { bitrate: Bitrate::Unknown, keeps_channels: false, ..Self::of(model, padding) }
    }

    pub(super) fn learn(&mut self, header: Header, padding: Padding) {
        if self.doubts_bitrate(header) && self.bitrate != Bitrate::Unknown {
            self.bitrate = Bitrate::Variable;
        }
        self.keeps_channels &= header.channels == self.model.channels;
        self.frames += 1;
        self.bytes += padding.stride(header.frame_bytes()) as u64;
    }

    /// In a stream of constant bitrate, another bitrate is more likely a damaged header.
    pub(super) fn doubts_bitrate(&self, header: Header) -> bool {
        ![Bitrate::Variable, Bitrate::Constant { kbps: header.kbps }].contains(&self.bitrate)
    }

    pub(super) fn doubts_channels(&self, header: Header) -> bool {
        self.keeps_channels && header.channels != self.model.channels
    }

    fn mean_stride(&self) -> f64 {
        self.bytes as f64 / self.frames as f64
    }

    /// Whether its bitrate varies, and one of its frames could take just so many `bytes`.
    fn could_vary_to(&self, bytes: u64, padding: Padding) -> bool {
        let mut sizes = self.model.at_each_bitrate().flat_map(Header::either_size);
        self.bitrate == Bitrate::Variable && sizes.any(|size| padding.stride(size) as u64 == bytes)
    }
}

/// The frames that come nearest to filling a gap.
#[derive(Debug, Clone, Copy)]
pub(super) struct Filling {
    pub frames: usize,
    /// Whether they miss it by no more than their padding bytes can explain.
    pub is_exact: bool,
}

impl Filling {
    /// `turns` are the streams in the order in which they would have filled it, without end.
    pub(super) fn of<'a>(
        gap_bytes: u64,
        turns: impl Iterator<Item = &'a Habit>,
        padding: Padding,
    ) -> Self {
        let (mut frames, mut left) = (0, gap_bytes as f64);
        for habit in turns {
            // A mean says little of one frame whose size varies.
            if frames == 0 && habit.could_vary_to(gap_bytes, padding) {
                return Self { frames: 1, is_exact: true };
            }
            if left < habit.mean_stride() / 2.0 {
                break;
            }
            left -= habit.mean_stride();
            frames += 1;
        }
        Self { frames, is_exact: left.abs() <= (frames * padding.0) as f64 }
    }
}
