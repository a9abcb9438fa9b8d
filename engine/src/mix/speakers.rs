//! The speakers of an output, and how a track's speakers fold down to them.

/// An output's speaker layout. The channels are always in WAV order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Speakers {
    /// One speaker.
    Mono,
    /// Left, right.
    Stereo,
    /// Front left and right, then the surround pair.
    Quad,
    /// Front left and right, centre, LFE, then the surround pair.
    Surround51,
    /// Front left and right, centre, LFE, the back pair, then the side pair.
    Surround71,
    /// This many channels that stand for no speakers. Only [raw](crate::Play::raw) voices play on
    /// them.
    Raw(usize),
}

impl Speakers {
    /// Samples in one output frame.
    pub fn channels(self) -> usize {
        match self {
            Self::Mono => 1,
            Self::Stereo => 2,
            Self::Quad => 4,
            Self::Surround51 => 6,
            Self::Surround71 => 8,
            Self::Raw(channels) => channels,
        }
    }

    /// The subwoofer's channel, if there is one.
    pub(crate) fn lfe(self) -> Option<usize> {
        matches!(self, Self::Surround51 | Self::Surround71).then_some(3)
    }

    /// The `dwChannelMask` of a WAV file with these speakers.
    pub fn channel_mask(self) -> u32 {
        match self {
            Self::Mono => 0x4,
            Self::Stereo => 0x3,
            Self::Quad => 0x33,
            Self::Surround51 => 0x3F,
            Self::Surround71 => 0x63F,
            Self::Raw(_) => 0,
        }
    }
}

/// The gain of one source at each of an output's speakers.
pub(super) type SpeakerGains = [f32; 8];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left = 0,
    Right = 1,
}

/// The speaker that a channel of a surround track is meant for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speaker {
    Front(Side),
    Centre,
    Lfe,
    Surround(Side),
    Back(Side),
}

impl Speaker {
    pub(crate) const PRO_TOOLS: [Self; 6] = {
        use {Side::*, Speaker::*};
        [Front(Left), Centre, Front(Right), Surround(Left), Surround(Right), Lfe]
    };

    /// The speakers of a track of 3 to 8 channels. An odd count is taken as the next even one.
    pub(crate) fn stored_order(channels: usize) -> &'static [Self] {
        use {Side::*, Speaker::*};
        match channels {
            ..=4 => &[Front(Left), Front(Right), Surround(Left), Surround(Right)],
            _ => &[
                Front(Left),
                Front(Right),
                Centre,
                Lfe,
                Surround(Left),
                Surround(Right),
                Back(Left),
                Back(Right),
            ],
        }
    }

    /// This speaker's gains on an output, by FMOD's downmix, which is not normalised.
    pub(super) fn fold(self, speakers: Speakers) -> SpeakerGains {
        use {Speaker::*, Speakers::*};
        let (channels, gain) = match (self, speakers) {
            (_, Mono) => (0..1, 1.0),
            (Front(side), _) => (one(0, side), 1.0),
            (Centre | Lfe, Stereo) | (Centre, Quad) => (0..2, 0.5),
            (Lfe, Quad) => (0..4, 0.25),
            (Centre, _) => (2..3, 1.0),
            (Lfe, _) => (3..4, 1.0),
            (Surround(side), Stereo) => (one(0, side), 0.5),
            (Back(side), Stereo) => (one(0, side), 0.75),
            (Surround(side) | Back(side), Quad) => (one(2, side), 1.0),
            (Surround(side), Surround71) => (one(6, side), 1.0),
            (Surround(side) | Back(side), _) => (one(4, side), 1.0),
        };
        std::array::from_fn(|channel| if channels.contains(&channel) { gain } else { 0.0 })
    }
}

/// One channel of the pair that begins at channel `pair`.
fn one(pair: usize, side: Side) -> std::ops::Range<usize> {
    pair + side as usize..pair + side as usize + 1
}
