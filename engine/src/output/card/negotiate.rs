//! Agrees a rate, channels, sample format and buffer with a card.

use cpal::traits::DeviceTrait;
use cpal::{BufferSize, SampleFormat, StreamConfig, SupportedBufferSize};
use cpal::{SupportedStreamConfig, SupportedStreamConfigRange};

use crate::base::error::Result;
use crate::mix::speakers::Speakers;
use crate::output::card::backend::Backend;
use crate::output::card::find::{Card, Handle};
use crate::output::card::open_error;
use crate::output::card::settings::StreamSettings;
use crate::output::config::{MixFormat, PlayerConfig};

/// The sample formats that the callback can write, best first.
const FORMATS: [SampleFormat; 10] = {
    use SampleFormat::*;
    [F32, I32, I24, F64, U32, U24, I16, U16, I8, U8]
};

/// What a card can do.
pub(super) struct Capabilities {
    backend: Backend,
    own: SupportedStreamConfig,
    ranges: Vec<SupportedStreamConfigRange>,
}

impl Capabilities {
    pub fn query(card: &Card) -> Result<Self> {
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
                let best =
                    best.ok_or_else(|| open_error(&card.name, "it takes no usual format"))?;
                (
                    best.try_with_standard_sample_rate().unwrap_or(best.with_max_sample_rate()),
                    ranges,
                )
            }
        };
        Ok(Self { backend: Backend::NATIVE, own, ranges })
    }

    /// What is asked for, with the card's own choices for the rest.
    pub fn mix_format(&self, config: &PlayerConfig) -> MixFormat {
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
        MixFormat { rate, speakers, buffer_frames: config.buffer_frames_at(rate) }
    }

    /// The terms for a mix of this `mix_format`, with the card's nearest buffer.
    pub fn settings(&self, mix_format: MixFormat, device_name: &str) -> Result<StreamSettings> {
        let best = self.best(mix_format.speakers, mix_format.rate);
        let range =
            best.ok_or_else(|| open_error(device_name, self.mismatch_reason(mix_format)))?;
        let frames = match *range.buffer_size() {
            SupportedBufferSize::Range { min, .. } if self.backend.takes_any_larger_buffer() => {
                mix_format.buffer_frames.max(min)
            }
            SupportedBufferSize::Range { min, max } => mix_format.buffer_frames.min(max).max(min),
            SupportedBufferSize::Unknown => mix_format.buffer_frames,
        };
        let stream = StreamConfig {
            channels: range.channels(),
            sample_rate: mix_format.rate,
            // Left to choose, a sound server may buffer seconds.
            buffer_size: BufferSize::Fixed(frames),
        };
        let own_rate = self.own.sample_rate();
        let changes_rate = self.backend.sets_hardware_rate() && mix_format.rate != own_rate;
        let rate_to_restore = changes_rate.then_some(own_rate);
        Ok(StreamSettings { stream, format: range.sample_format(), rate_to_restore })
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

    fn mismatch_reason(&self, mix_format: MixFormat) -> String {
        let most = self.ranges.iter().map(|range| range.channels()).max().unwrap_or(0);
        let (channels, rate) = (mix_format.speakers.channels(), mix_format.rate);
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
    fn plain_card() -> Capabilities {
        let buffer = SupportedBufferSize::Range { min: 1024, max: 4096 };
        let ranges = [(6, SampleFormat::I32), (2, SampleFormat::I16), (2, SampleFormat::I24)].map(
            |(channels, format)| {
                SupportedStreamConfigRange::new(channels, 48_000, 48_000, buffer, format)
            },
        );
        Capabilities {
            backend: Backend::Alsa,
            own: ranges[1].with_max_sample_rate(),
            ranges: ranges.into(),
        }
    }

    fn agree(config: PlayerConfig) -> Result<StreamSettings> {
        plain_card().settings(plain_card().mix_format(&config), "card")
    }

    /// 5.1 at 48 kHz, which also takes 44.1 kHz, and reports buffers of 480 frames only.
    fn agree_on(backend: Backend, config: &PlayerConfig) -> (MixFormat, StreamSettings) {
        let buffer = SupportedBufferSize::Range { min: 480, max: 480 };
        let range = SupportedStreamConfigRange::new(6, 44_100, 48_000, buffer, SampleFormat::F32);
        let capabilities =
            Capabilities { backend, own: range.with_max_sample_rate(), ranges: vec![range] };
        let mix_format = capabilities.mix_format(config);
        (mix_format, capabilities.settings(mix_format, "card").unwrap())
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
            let (mix_format, settings) = agree_on(backend, &config);
            (mix_format.rate, settings.rate_to_restore)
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
        let settings = agree(PlayerConfig::new().speakers(Speakers::Mono)).unwrap();
        assert_eq!((settings.stream.channels, settings.format), (2, SampleFormat::I24));
        assert_eq!(settings.stream.buffer_size, BufferSize::Fixed(1024));
        assert_eq!(agree(PlayerConfig::new().speakers(Speakers::Quad)).unwrap().stream.channels, 6);
        let refused = agree(PlayerConfig::new().speakers(Speakers::Surround71)).err().unwrap();
        assert!(refused.to_string().ends_with("8 channels, and it takes at most 6"));
    }
}
