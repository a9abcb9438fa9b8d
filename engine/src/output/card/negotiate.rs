//! Agrees a rate, channels, sample format and buffer with a card.

use cpal::traits::DeviceTrait;
use cpal::{BufferSize, SampleFormat, StreamConfig, SupportedBufferSize};
use cpal::{SupportedStreamConfig, SupportedStreamConfigRange};

use super::find::Card;
use super::refusal;
use crate::output::config::Shape;
use crate::{PlayerConfig, Result, Speakers};

/// The sample formats that the callback can write, best first.
const FORMATS: [SampleFormat; 10] = {
    use SampleFormat::*;
    [F32, I32, I24, F64, U32, U24, I16, U16, I8, U8]
};

/// What a card can do.
pub(super) struct Offer {
    own: SupportedStreamConfig,
    ranges: Vec<SupportedStreamConfigRange>,
}

/// How a card is to be opened.
pub(super) struct Terms {
    pub stream: StreamConfig,
    pub format: SampleFormat,
}

impl Offer {
    pub fn of(card: &Card) -> Result<Self> {
        let failed = |error| card.failed(&error);
        Ok(Self {
            own: card.device.default_output_config().map_err(failed)?,
            ranges: card.device.supported_output_configs().map_err(failed)?.collect(),
        })
    }

    /// What is asked for, with the card's own choices for the rest.
    pub fn shape(&self, config: &PlayerConfig) -> Shape {
        let speakers = config.speakers.unwrap_or(match self.own.channels() {
            1 => Speakers::Mono,
            4 => Speakers::Quad,
            6 => Speakers::Surround51,
            8 => Speakers::Surround71,
            _ => Speakers::Stereo,
        });
        let preferred = config.preferred_rate.filter(|&rate| self.best(speakers, rate).is_some());
        let rate = config.rate.or(preferred).unwrap_or(self.own.sample_rate());
        Shape { rate, speakers, buffer_frames: config.buffer_frames_at(rate) }
    }

    /// The terms for a mix of this `shape`, with the card's nearest buffer.
    pub fn terms(&self, shape: Shape, device_name: &str) -> Result<Terms> {
        let best = self.best(shape.speakers, shape.rate);
        let range = best.ok_or_else(|| refusal(device_name, self.shortfall(shape)))?;
        let frames = match *range.buffer_size() {
            SupportedBufferSize::Range { min, max } => shape.buffer_frames.min(max).max(min),
            SupportedBufferSize::Unknown => shape.buffer_frames,
        };
        let stream = StreamConfig {
            channels: range.channels(),
            sample_rate: shape.rate,
            // Left to choose, a sound server may buffer seconds.
            buffer_size: BufferSize::Fixed(frames),
        };
        Ok(Terms { stream, format: range.sample_format() })
    }

    /// The fewest channels that are enough, in the best format.
    fn best(&self, speakers: Speakers, rate: u32) -> Option<&SupportedStreamConfigRange> {
        let rank = |format| FORMATS.iter().position(|&known| known == format);
        self.ranges
            .iter()
            .filter(|range| usize::from(range.channels()) >= speakers.channels())
            .filter(|range| range.contains_rate(rate) && rank(range.sample_format()).is_some())
            .min_by_key(|range| (range.channels(), rank(range.sample_format())))
    }

    fn shortfall(&self, shape: Shape) -> String {
        let most = self.ranges.iter().map(|range| range.channels()).max().unwrap_or(0);
        let (channels, rate) = (shape.speakers.channels(), shape.rate);
        if channels > most.into() {
            return format!("the mix has {channels} channels, and it takes at most {most}");
        }
        let own = self.own.sample_rate();
        format!("it does not take {channels}-channel sound at {rate} Hz; its own rate is {own} Hz")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stereo and 5.1, at 48 kHz only, in integers only.
    fn plain_card() -> Offer {
        let buffer = SupportedBufferSize::Range { min: 1024, max: 4096 };
        let ranges = [(6, SampleFormat::I32), (2, SampleFormat::I16), (2, SampleFormat::I24)].map(
            |(channels, format)| {
                SupportedStreamConfigRange::new(channels, 48_000, 48_000, buffer, format)
            },
        );
        Offer { own: ranges[1].with_max_sample_rate(), ranges: ranges.into() }
    }

    fn agree(config: PlayerConfig) -> Result<Terms> {
        plain_card().terms(plain_card().shape(&config), "card")
    }

    #[test]
    fn a_preferred_rate_gives_way_and_a_required_one_is_refused() {
        assert_eq!(
            agree(PlayerConfig::new().preferred_rate(44_100)).unwrap().stream.sample_rate,
            48_000
        );
        let refused = agree(PlayerConfig::new().rate(44_100)).err().unwrap().to_string();
        assert!(refused.ends_with("at 44100 Hz; its own rate is 48000 Hz"), "{refused}");
    }

    #[test]
    fn the_card_is_opened_with_enough_channels_in_its_best_format_and_nearest_buffer() {
        let terms = agree(PlayerConfig::new().speakers(Speakers::Mono)).unwrap();
        assert_eq!((terms.stream.channels, terms.format), (2, SampleFormat::I24));
        assert_eq!(terms.stream.buffer_size, BufferSize::Fixed(1024));
        assert_eq!(agree(PlayerConfig::new().speakers(Speakers::Quad)).unwrap().stream.channels, 6);
        let refused = agree(PlayerConfig::new().speakers(Speakers::Surround71)).err().unwrap();
        assert!(refused.to_string().ends_with("8 channels, and it takes at most 6"));
    }
}
