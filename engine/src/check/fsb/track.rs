//! Judges the tracks that share one piece of data: an original and its duplicates.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::frames::Frames;
use crate::check::fsb::survey::Survey;
use crate::check::fsb::{Diagnostics, entry, floats, lbp};
use crate::check::inspection::{MeasuredTrack, MpegStreams};
use crate::check::report::Profile;
use crate::format::description::{Content, Encoding, Storage};
use crate::format::fsb::bank::FsbBank;
use crate::format::info::Audio;
use crate::stream::blocks::track::samples_held;

/// How many differing duplicates of one track are listened to. Each costs the file 80 bytes and
/// the checker a whole decode.
const MOST_VARIANTS: usize = 4;

/// What all the tracks of a bank share.
#[derive(Clone, Copy)]
pub(super) struct BankContext<'a> {
    pub bank: &'a FsbBank,
    pub profile: Profile,
}

pub(super) fn judge(
    context: BankContext,
    sharers: &[usize],
) -> Result<(Vec<MeasuredTrack>, Diagnostics)> {
    let bank = context.bank;
    let (mut tracks, mut diagnostics) = (Vec::with_capacity(sharers.len()), Diagnostics::default());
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
        let measured = MeasuredTrack::stated(bank.info(index));
        let mut track = TrackCheck { context, measured, original: sharers[0] };
        track.judge(survey, &mut diagnostics)?;
        let mut measured = track.measured;

        let variant =
            (measured.audio, entry.mode.loop_mode(), measured.info.startpoints.is_empty());
        if let Some((twin, _)) = variants.iter().find(|(_, other)| *other == variant) {
            measured.skip_reason.get_or_insert(format!("it is a duplicate of track {twin}"));
        } else if variants.len() > MOST_VARIANTS {
            measured
                .skip_reason
                .get_or_insert(format!("it is one of many duplicates of track {}", sharers[0]));
        } else {
            variants.push((index, variant));
        }
        if measured.skip_reason.is_some() && index != sharers[0] {
            measured.known_faults = Vec::new();
        }
        tracks.push(measured);
    }
    // A small file may hold tens of thousands of faulty tracks.
    diagnostics.findings.shrink_to_fit();
    diagnostics.mends.shrink_to_fit();
    Ok((tracks, diagnostics))
}

struct TrackCheck<'a> {
    context: BankContext<'a>,
    measured: MeasuredTrack,
    /// The track that owns its data: itself, unless it is a duplicate.
    original: usize,
}

impl TrackCheck<'_> {
    /// Faults in the data are reported once, for the track that owns it.
    fn is_original(&self) -> bool {
        self.measured.info.index == self.original
    }

    /// Whether it is a duplicate that plays its original at another pitch.
    fn is_pitched(&self, rate: u32) -> bool {
        rate != self.context.bank.entry(self.original).rate
            && limits::RATE_HZ.contains(&rate.into())
    }

    fn judge(&mut self, survey: Option<&Survey>, diagnostics: &mut Diagnostics) -> Result<()> {
        let BankContext { bank, profile } = self.context;
        let index = self.measured.info.index;
        let Some(stated) = self.measured.info.audio else { return Ok(()) };
        let found = match survey {
            Some(survey) => self.measure_frames(survey, stated, diagnostics)?,
            None => self.measure_samples(stated, diagnostics)?,
        };
        // A cut-off file explains any shortfall.
        let real = match found {
            Some(real) if bank.is_cut(index) => Audio { samples: stated.samples, ..real },
            Some(real) => Audio { samples: real.samples.min(stated.samples), ..real },
            None => stated,
        };
        if bank.is_cut(index) {
            self.measured.skip_reason = Some("it is cut off".into());
        }
        entry::judge(bank, &self.measured.info, real, diagnostics);
        self.measured.audio =
            Some(Audio { loop_points: real.loop_points.clamped(real.samples), ..real });
        if profile == Profile::LittleBigPlanet {
            diagnostics.findings.extend(lbp::format(bank, &self.measured, survey));
        }
        let is_followed = !diagnostics.findings.iter().any(misleads_fmod);
        self.measured.fmod_streams = survey.filter(|_| is_followed).map(|survey| MpegStreams {
            count: survey.streams.len(),
            use_reservoir: survey.uses_reservoir(),
        });
        Ok(())
    }

    /// The length and the rate of an MPEG track's frames, if they can be measured.
    fn measure_frames(
        &mut self,
        survey: &Survey,
        stated: Audio,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Audio>> {
        let (track, layout) = (self.measured.info.index, self.measured.info.layout);
        let is_cut = self.context.bank.is_cut(track);
        let frames = Frames { track, survey, layout, claimed_samples: stated.samples, is_cut };
        if let Some(finding) = frames.channels(stated.channels)? {
            diagnostics.findings.push(finding);
            self.measured.skip_reason = Some("its frames do not fit its channels".into());
            return Ok(None);
        }
        if self.is_original() {
            frames.judge(diagnostics)?;
        }
        self.measured.frame_samples = Some(survey.sample_of(1));
        self.measured.known_faults = frames.known_faults();
        // Each damaged place may have lost a frame.
        let explained = survey.samples() + survey.sample_of(frames.damage().count());
        let samples = if explained >= stated.samples { explained } else { survey.samples() };
        // No rate in the entry would be right for all of the stems.
        let mixed_rates = frames.mixed_rates(stated.rate);
        let keeps_rate = mixed_rates.is_some() || self.is_pitched(stated.rate);
        let rate = if keeps_rate { stated.rate } else { survey.first.rate };
        diagnostics.findings.extend(mixed_rates.filter(|_| self.is_original()));
        Ok(Some(Audio { samples, rate, ..stated }))
    }

    /// The length of any other track's data, if it can be measured.
    fn measure_samples(
        &mut self,
        stated: Audio,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Audio>> {
        let (bank, index) = (self.context.bank, self.measured.info.index);
        let finding = match bank.describe(index).map(|description| description.content) {
            Ok(Content::Samples(Storage {
                bytes,
                encoding: Encoding::Channels(codec, interleave),
                ..
            })) => {
                if self.is_original()
                    && let Some(bad) = floats::scan(&bytes, &codec, &interleave, stated)?
                {
                    diagnostics.findings.push(bad.finding(&self.measured.info, stated.rate));
                    self.measured.known_faults.push(bad.known_fault());
                }
                let samples = samples_held(&codec, interleave, stated.channels, bytes.len());
                return Ok(Some(Audio { samples, ..stated }));
            }
            Ok(_) => None,
            Err(Error::Corrupt { .. }) if stated.codec.is_mpeg() => {
                self.measured.skip_reason = Some("it holds no MPEG frames".into());
                self.is_original().then(no_frames)
            }
            Err(Error::Truncated { .. }) => None,
            Err(cause @ Error::Io(_)) => return Err(cause),
            Err(problem) => Finding::of_error(&problem),
        };
        diagnostics.findings.extend(finding.map(|finding| finding.in_track(index)));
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
