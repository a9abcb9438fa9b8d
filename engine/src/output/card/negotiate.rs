//! Agrees a rate, channels, sample format and buffer with a card.

use cpal::traits::DeviceTrait;
use cpal::{BufferSize, SampleFormat, StreamConfig, SupportedBufferSize};
use cpal::{SupportedStreamConfig, SupportedStreamConfigRange};

use crate::base::error::Result;
use crate::mix::speakers::Speakers;
use crate::output::card::backend::Backend;
use crate::output::card::find::{Card, Handle};
use crate::output::card::refusal;
use crate::output::config::{PlayerConfig, Shape};

/// The sample formats that the callback can write, best first.
const FORMATS: [SampleFormat; 10] = {
    use SampleFormat::*;
    [F32, I32, I24, F64, U32, U24, I16, U16, I8, U8]
};

/// What a card can do.
pub(super) struct Offer {
    backend: Backend,
    own: SupportedStreamConfig,
    ranges: Vec<SupportedStreamConfigRange>,
}

/// How a card is to be opened.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub stream: StreamConfig,
    pub format: SampleFormat,
    /// The hardware's rate, if opening it will change that for every program.
    pub rate_to_restore: Option<u32>,
}

impl Offer {
    pub fn of(card: &Card) -> Result<Self> {
        let failed = |error| card.failed(&error);
        let (own, ranges) = match &card.handle {
            Handle::Listed(device) => (
                device.default_output_config().map_err(failed)?,
                device.supported_output_configs().map_err(failed)?.collect(),
            ),
            #[cfg(target_os = "linux")]
            Handle::Unlisted(pcm) => {
                let ranges = pcm.ranges().map_err(failed)?;
                // As cpal chooses for a listed one.
                let best = ranges.iter().max_by(|a, b| a.cmp_default_heuristics(b));
                let best = best.ok_or_else(|| refusal(&card.name, "it takes no usual format"))?;
                (
                    best.try_with_standard_sample_rate().unwrap_or(best.with_max_sample_rate()),
                    ranges,
                )
            }
        };
        Ok(Self { backend: Backend::NATIVE, own, ranges })
    }

    /// What is asked for, with the card's own choices for the rest.
    pub fn shape(&self, config: &PlayerConfig) -> Shape {
        let speakers = config.speakers.unwrap_or(match self.own.channels() {
            1 => Speakers::Mono,
            // Only the front pair is sure to be in its place.
            _ if self.backend.speaker_order().is_none() => Speakers::Stereo,
            4 => Speakers::Quad,
            6 => Speakers::Surround51,
            8 => Speakers::Surround71,
            _ => Speakers::Stereo,
        });
        let preferred = config.preferred_rate.filter(|&rate| {
            !self.backend.sets_hardware_rate() && self.best(speakers, rate).is_some()
        });
        let rate = config.rate.or(preferred).unwrap_or(self.own.sample_rate());
        Shape { rate, speakers, buffer_frames: config.buffer_frames_at(rate) }
    }

    /// The terms for a mix of this `shape`, with the card's nearest buffer.
    pub fn terms(&self, shape: Shape, device_name: &str) -> Result<Terms> {
        let best = self.best(shape.speakers, shape.rate);
        let range = best.ok_or_else(|| refusal(device_name, self.shortfall(shape)))?;
        let frames = match *range.buffer_size() {
            SupportedBufferSize::Range { min, .. } if self.backend.takes_any_larger_buffer() => {
                shape.buffer_frames.max(min)
            }
            SupportedBufferSize::Range { min, max } => shape.buffer_frames.min(max).max(min),
            SupportedBufferSize::Unknown => shape.buffer_frames,
        };
        let stream = StreamConfig {
            channels: range.channels(),
            sample_rate: shape.rate,
            // Left to choose, a sound server may buffer seconds.
            buffer_size: BufferSize::Fixed(frames),
        };
        let own_rate = self.own.sample_rate();
        let changes_rate = self.backend.sets_hardware_rate() && shape.rate != own_rate;
        let rate_to_restore = changes_rate.then_some(own_rate);
        Ok(Terms { stream, format: range.sample_format(), rate_to_restore })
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
        Offer {
            backend: Backend::Alsa,
            own: ranges[1].with_max_sample_rate(),
            ranges: ranges.into(),
        }
    }

    fn agree(config: PlayerConfig) -> Result<Terms> {
        plain_card().terms(plain_card().shape(&config), "card")
    }

    /// 5.1 at 48 kHz, which also takes 44.1 kHz, and reports buffers of 480 frames only.
    fn agree_on(backend: Backend, config: &PlayerConfig) -> (Shape, Terms) {
        let buffer = SupportedBufferSize::Range { min: 480, max: 480 };
        let range = SupportedStreamConfigRange::new(6, 44_100, 48_000, buffer, SampleFormat::F32);
        let offer = Offer { backend, own: range.with_max_sample_rate(), ranges: vec![range] };
        let shape = offer.shape(config);
        (shape, offer.terms(shape, "card").unwrap())
    }

    #[test]
    fn windows_takes_a_buffer_larger_than_its_period() {
        let buffer = |backend, frames| {
            agree_on(backend, &PlayerConfig::new().buffer_frames(frames)).1.stream.buffer_size
        };
        assert_eq!(buffer(Backend::Wasapi, 4096), BufferSize::Fixed(4096));
        assert_eq!(buffer(Backend::Wasapi, 64), BufferSize::Fixed(480));
        assert_eq!(buffer(Backend::Alsa, 4096), BufferSize::Fixed(480));
    }

    #[test]
    fn macos_keeps_its_rate_unless_another_is_required_and_then_gets_it_back() {
        let rates = |backend, config: PlayerConfig| {
            let (shape, terms) = agree_on(backend, &config);
            (shape.rate, terms.rate_to_restore)
        };
        let new = PlayerConfig::new;
        assert_eq!(rates(Backend::CoreAudio, new().preferred_rate(44_100)), (48_000, None));
        assert_eq!(rates(Backend::CoreAudio, new().rate(44_100)), (44_100, Some(48_000)));
        assert_eq!(rates(Backend::Alsa, new().preferred_rate(44_100)), (44_100, None));
    }

    #[test]
    fn macos_gets_surround_only_on_request() {
        let speakers = |backend, config| agree_on(backend, &config).0.speakers;
        let surround = PlayerConfig::new().speakers(Speakers::Surround51);
        assert_eq!(speakers(Backend::CoreAudio, PlayerConfig::new()), Speakers::Stereo);
        assert_eq!(speakers(Backend::CoreAudio, surround), Speakers::Surround51);
        assert_eq!(speakers(Backend::Wasapi, PlayerConfig::new()), Speakers::Surround51);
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
