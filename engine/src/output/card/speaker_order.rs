//! Which channel of the mix goes to which channel of a card. cpal reports no order, so each
//! backend's convention is written down here.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SpeakerPosition {
    FrontLeft,
    FrontRight,
    Centre,
    Lfe,
    RearLeft,
    RearRight,
    SideLeft,
    SideRight,
}

use SpeakerPosition::*;

use crate::mix::speakers::Speakers;

/// The order of a card's channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// The engine's own, and that of Windows.
    Wav,
    /// The rear pair comes before the centre.
    Alsa,
}

impl Order {
    /// For each of a card's `channels`, the channel of the mix that it plays, if any.
    pub fn routes(self, mix: Speakers, channels: usize) -> Box<[Option<usize>]> {
        let route = |channel: usize| match mix {
            _ if mix.channels() == 1 => (channel < 2).then_some(0),
            Speakers::Raw(raw) => (channel < raw).then_some(channel),
            _ => {
                let speaker = self.speakers(channels).get(channel)?;
                Self::Wav.speakers(mix.channels()).iter().position(|mixed| mixed == speaker)
            }
        };
        (0..channels).map(route).collect()
    }

    fn speakers(self, channels: usize) -> &'static [SpeakerPosition] {
        // Without a centre, in quad, the two orders agree.
        let all = if self == Self::Wav && channels >= 6 {
            &[FrontLeft, FrontRight, Centre, Lfe, RearLeft, RearRight, SideLeft, SideRight]
        } else {
            &[FrontLeft, FrontRight, RearLeft, RearRight, Centre, Lfe, SideLeft, SideRight]
        };
        &all[..channels.min(all.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn routes(order: Order, mix: Speakers, channels: usize) -> String {
        let shown = |route: &Option<usize>| route.map_or("-".into(), |from| from.to_string());
        order.routes(mix, channels).iter().map(shown).collect()
    }

    #[test]
    fn alsa_gets_the_rear_pair_before_the_centre() {
        assert_eq!(routes(Order::Alsa, Speakers::Quad, 4), "0123");
        assert_eq!(routes(Order::Alsa, Speakers::Surround51, 6), "014523");
        assert_eq!(routes(Order::Alsa, Speakers::Surround71, 8), "01452367");
        assert_eq!(routes(Order::Wav, Speakers::Surround71, 8), "01234567");
    }

    #[test]
    fn a_card_with_speakers_to_spare_leaves_them_silent() {
        assert_eq!(routes(Order::Wav, Speakers::Quad, 6), "01--23");
        assert_eq!(routes(Order::Wav, Speakers::Stereo, 10), "01--------");
        assert_eq!(routes(Order::Alsa, Speakers::Mono, 4), "00--");
    }

    #[test]
    fn raw_channels_are_not_reordered() {
        assert_eq!(routes(Order::Alsa, Speakers::Raw(6), 8), "012345--");
    }
}
