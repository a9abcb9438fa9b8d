//! Judges the tracks that share one piece of data: an original and its duplicates.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::frames::Frames;
use crate::check::fsb::survey::Survey;
use crate::check::fsb::{Verdicts, entry, floats, lbp};
use crate::check::inspection::{Facts, MpegStreams};
use crate::check::report::Profile;
use crate::format::description::{Content, Encoding, Storage};
use crate::format::fsb::bank::FsbBank;
use crate::format::info::Audio;
use crate::stream::blocks::track::samples_held;

/// How many differing duplicates of one track are listened to. Each costs the file 80 bytes and
/// the checker a whole decode.
const MOST_VARIANTS: usize = 4;

/// What holds for every track of a bank.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub bank: &'a FsbBank,
    pub profile: Profile,
}

pub(super) fn judge(setting: Setting, sharers: &[usize]) -> Result<(Vec<Facts>, Verdicts)> {
    let bank = setting.bank;
    let (mut tracks, mut verdicts) = (Vec::with_capacity(sharers.len()), Verdicts::default());
    let (mut surveys, mut variants) = (BTreeMap::new(), Vec::new());
    for &index in sharers {
        let entry = bank.entry(index);
        let has_frames =
            entry.mode.codec().is_mpeg() && limits::CHANNELS.contains(&(entry.channels as u64));
        let survey = match surveys.entry(entry.channels) {
            _ if !has_frames => None,
            Occupied(known) => Option::as_ref(known.into_mut()),
            Vacant(place) => place.insert(Survey::of(bank, index)?).as_ref(),
        };
        let facts = Facts::stated(bank.info(index));
        let mut track = Track { setting, facts, original: sharers[0] };
        track.judge(survey, &mut verdicts)?;
        let mut facts = track.facts;

        let variant = (facts.audio, entry.mode.loop_mode(), facts.info.startpoints.is_empty());
        if let Some((twin, _)) = variants.iter().find(|(_, other)| *other == variant) {
            facts.unheard.get_or_insert(format!("it is a duplicate of track {twin}"));
        } else if variants.len() > MOST_VARIANTS {
            facts
                .unheard
                .get_or_insert(format!("it is one of many duplicates of track {}", sharers[0]));
        } else {
            variants.push((index, variant));
        }
        if facts.unheard.is_some() && index != sharers[0] {
            facts.blemishes = Vec::new();
        }
        tracks.push(facts);
    }
    // A small file may hold tens of thousands of faulty tracks.
    verdicts.findings.shrink_to_fit();
    verdicts.mends.shrink_to_fit();
    Ok((tracks, verdicts))
}

struct Track<'a> {
    setting: Setting<'a>,
    facts: Facts,
    /// The track that owns its data: itself, unless it is a duplicate.
    original: usize,
}

impl Track<'_> {
    /// Faults in the data are told once, of the track that owns it.
    fn is_original(&self) -> bool {
        self.facts.info.index == self.original
    }

    /// Whether it is a duplicate that plays its original at another pitch.
    fn is_pitched(&self, rate: u32) -> bool {
        rate != self.setting.bank.entry(self.original).rate
            && limits::RATE_HZ.contains(&rate.into())
    }

    fn judge(&mut self, survey: Option<&Survey>, verdicts: &mut Verdicts) -> Result<()> {
        let Setting { bank, profile } = self.setting;
        let index = self.facts.info.index;
        let Some(stated) = self.facts.info.audio else { return Ok(()) };
        let measured = match survey {
            Some(survey) => self.measure_frames(survey, stated, verdicts)?,
            None => self.measure_samples(stated, verdicts)?,
        };
        // A cut-off file explains any shortfall.
        let real = match measured {
            Some(real) if bank.is_cut(index) => Audio { samples: stated.samples, ..real },
            Some(real) => Audio { samples: real.samples.min(stated.samples), ..real },
            None => stated,
        };
        if bank.is_cut(index) {
            self.facts.unheard = Some("it is cut off".into());
        }
        entry::judge(bank, &self.facts.info, real, verdicts);
        self.facts.audio =
            Some(Audio { loop_points: real.loop_points.clamped(real.samples), ..real });
        if profile == Profile::LittleBigPlanet {
            verdicts.findings.extend(lbp::format(bank, &self.facts, survey));
        }
        let is_followed = !verdicts.findings.iter().any(misleads_fmod);
        self.facts.fmod_streams = survey.filter(|_| is_followed).map(|survey| MpegStreams {
            count: survey.streams.len(),
            use_reservoir: survey.uses_reservoir(),
        });
        Ok(())
    }

    /// The length and the rate of an MPEG track's frames, unless they cannot be told.
    fn measure_frames(
        &mut self,
        survey: &Survey,
        stated: Audio,
        verdicts: &mut Verdicts,
    ) -> Result<Option<Audio>> {
        let (track, layout) = (self.facts.info.index, self.facts.info.layout);
        let is_cut = self.setting.bank.is_cut(track);
        let frames = Frames { track, survey, layout, claimed_samples: stated.samples, is_cut };
        if let Some(finding) = frames.channels(stated.channels)? {
            verdicts.findings.push(finding);
            self.facts.unheard = Some("its frames do not fit its channels".into());
            return Ok(None);
        }
        if self.is_original() {
            frames.judge(verdicts)?;
        }
        self.facts.frame_samples = Some(survey.sample_of(1));
        self.facts.blemishes = frames.blemishes();
        // Where bytes were lost, so may a frame have been.
        let explained = survey.samples() + survey.sample_of(frames.damage().count());
        let samples = if explained >= stated.samples { explained } else { survey.samples() };
        // No rate in the entry would be right for all of the stems.
        let mixed_rates = frames.mixed_rates(stated.rate);
        let keeps_rate = mixed_rates.is_some() || self.is_pitched(stated.rate);
        let rate = if keeps_rate { stated.rate } else { survey.first.rate };
        verdicts.findings.extend(mixed_rates.filter(|_| self.is_original()));
        Ok(Some(Audio { samples, rate, ..stated }))
    }

    /// The length of any other track's data, unless it cannot be told.
    fn measure_samples(&mut self, stated: Audio, verdicts: &mut Verdicts) -> Result<Option<Audio>> {
        let (bank, index) = (self.setting.bank, self.facts.info.index);
        let finding = match bank.describe(index).map(|description| description.content) {
            Ok(Content::Samples(Storage {
                bytes,
                encoding: Encoding::Channels(codec, interleave),
                ..
            })) => {
                if self.is_original()
                    && let Some(bad) = floats::scan(&bytes, &codec, &interleave, stated)?
                {
                    verdicts.findings.push(bad.finding(&self.facts.info, stated.rate));
                    self.facts.blemishes.push(bad.blemish());
                }
                let samples = samples_held(&codec, interleave, stated.channels, bytes.len());
                return Ok(Some(Audio { samples, ..stated }));
            }
            Ok(_) => None,
            Err(Error::Corrupt { .. }) if stated.codec.is_mpeg() => {
                self.facts.unheard = Some("it holds no MPEG frames".into());
                self.is_original().then(no_frames)
            }
            Err(Error::Truncated { .. }) => None,
            Err(cause @ Error::Io(_)) => return Err(cause),
            Err(problem) => Finding::of_error(&problem),
        };
        verdicts.findings.extend(finding.map(|finding| finding.in_track(index)));
        Ok(None)
    }
}

/// Whether the fault is itself the cause of wrong seeks and wraps in FMOD.
fn misleads_fmod(finding: &Finding) -> bool {
    use Rule::{CorruptFrame, FramePadding, Id3Tag, Length, MultichannelVbr};
    matches!(finding.rule, FramePadding | MultichannelVbr | CorruptFrame | Length | Id3Tag)
}

fn no_frames() -> Finding {
    Finding::error(Rule::CorruptFrame, "the entry says MPEG, but its data holds no MPEG frame")
        .in_stem(0)
        .effect("the track is silent, or fails to load")
        .fix("build it again with `fsbplay build`")
}
