//! Compares each stem with the WAV that it was made from. Neither is ever held in memory.

mod correlate;
mod fold;
pub(crate) mod lag;
mod length;
mod offset;
mod opening;
mod signal;
mod stretch;
pub(crate) mod wav;

use std::iter::zip;

use self::lag::{Comparison, Lag};
use self::signal::Signal;
use self::wav::SourceStem;
use crate::base::error::Result;
use crate::base::text::Printable;
use crate::check::finding::{Finding, Level, Rule};
use crate::check::words::duration;
use crate::format::info::Audio;
use crate::sound::handle::Sound;

/// Nobody hears a smaller change of pitch.
const INAUDIBLE_CENTS: f64 = 10.0;
/// A stem is stretched if, taken as it is, it leaves this many times as much unexplained.
const STRETCH_MARGIN: f64 = 1.1;

/// A stem that has a source.
pub(super) struct ComparedStem {
    pub track: usize,
    pub stem: usize,
    pub sound: Sound,
    /// One or two of the sound's.
    pub channels: Vec<usize>,
    /// With the rate that the data bears out, and the loop that is played.
    pub audio: Audio,
    /// How much of its start need not match the source.
    pub unsettled_samples: u64,
    /// The part of its lag that another finding accounts for.
    pub explained_samples: u64,
}

impl ComparedStem {
    fn signal(&self, source: &SourceStem) -> Signal<'_> {
        Signal::new(&self.sound, &self.channels, source.fold, self.sound.rate())
    }

    /// Compares it with `source` as that is, and at `stretch`. Returns the stretch if it fits
    /// better.
    fn compare(
        &self,
        source: &SourceStem,
        stretch: Option<f64>,
    ) -> Result<(Comparison, Option<f64>)> {
        let (stem, rate) = (self.signal(source), self.audio.rate);
        let with = |source| lag::measure(&stem, self.unsettled_samples, &source, rate);
        let plain = with(source.signal(rate))?;
        Ok(match stretch.map(|it| with(source.signal(rate).stretched(it))).transpose()? {
            Some(stretched) if stretched.beats(&plain, STRETCH_MARGIN) => (stretched, stretch),
            _ => (plain, None),
        })
    }

    fn is_short(&self, source: &SourceStem, stretch: Option<f64>, lag: Lag) -> Result<bool> {
        let lag = match lag {
            Lag::Samples(samples) => samples,
            Lag::Ambiguous => 0,
            Lag::NoMatch | Lag::Silent => return Ok(false),
        };
        let held = source.signal(self.audio.rate).stretched(stretch.unwrap_or(1.0));
        length::is_short(&self.signal(source), self.audio.loop_points, source, &held, lag)
    }
}

/// Each stem's lag behind its source, and the findings. The stems are compared in
/// turn, since each comparison needs some 100 MB.
pub(super) fn judge(
    stems: &[ComparedStem],
    sources: &[SourceStem],
) -> Result<(Vec<Lag>, Vec<Finding>)> {
    let pairs = || zip(stems, sources);
    let estimates = pairs()
        .map(|(stem, source)| stretch::estimate(&stem.signal(source), source, stem.audio.rate));
    let estimates = estimates.collect::<Result<Vec<_>>>()?;
    // Stems are stretched alike, so one that is too sparse to measure is tried at another's
    // stretch.
    let shared = estimates.iter().find_map(|&stretch| stretch);
    let compared =
        zip(pairs(), &estimates).map(|((stem, source), own)| stem.compare(source, own.or(shared)));
    let (comparisons, stretches): (Vec<_>, Vec<_>) = compared.collect::<Result<_>>()?;

    let lags = offset::choose(stems, &comparisons);
    let mut findings = Vec::from_iter(offset::stem_offset(stems, &lags));
    for ((stem, source), (&lag, stretch)) in zip(pairs(), zip(&lags, stretches)) {
        let own = [
            unknown_lag(stem, source, lag),
            stretch.map(|stretch| source_stretch(source, stretch, lag)),
            stem.is_short(source, stretch, lag)?.then(|| source_length(stem, source)),
            opening::lost_opening(stem, source, lag)?,
        ];
        findings
            .extend(own.into_iter().flatten().map(|it| it.in_track(stem.track).in_stem(stem.stem)));
    }
    Ok((lags, findings))
}

fn unknown_lag(stem: &ComparedStem, source: &SourceStem, lag: Lag) -> Option<Finding> {
    let name = Printable(&source.name);
    let finding = match lag {
        Lag::Samples(_) | Lag::Silent => return None,
        Lag::NoMatch => {
            let reach = duration(lag::REACH_SAMPLES as f64, stem.audio.rate);
            let message = format!("{name} does not match the stem at any lag within {reach}");
            Finding::warning(Rule::SourceMismatch, message)
                .fix("give the files that were encoded, in the order of the stems")
        }
        Lag::Ambiguous => {
            let message = format!("{name} is so steady that it matches the stem at several lags");
            Finding::note(Rule::SourceMismatch, message)
                .fix("nothing: so steady a sound has no timing to lose")
        }
    };
    Some(finding.effect("unknown: its sync was not checked"))
}

fn source_stretch(source: &SourceStem, stretch: f64, lag: Lag) -> Finding {
    // Rounded first, so that the level agrees with the figure that is shown.
    let cents = stretch::cents(stretch).abs();
    let digits = if cents < 0.1 { 4 } else { 2 };
    let cents = (cents * 10f64.powi(digits)).round() / 10f64.powi(digits);
    let (size, pitch, pace) = match stretch > 1.0 {
        true => ("longer", "lower", "slower"),
        false => ("shorter", "higher", "faster"),
    };
    let lag = match lag {
        Lag::Samples(samples) => format!("a lag of {samples} samples"),
        _ => "an unknown lag".into(),
    };
    let name = Printable(&source.name);
    let message = format!("it is {name} made {size} by {cents} cents, with {lag} at the start");
    let (level, effect) = match cents > INAUDIBLE_CENTS {
        true => (Level::Warning, format!("it plays {pitch} and {pace} than its source")),
        false => (Level::Note, "nothing, if all that plays with it is stretched alike".into()),
    };
    Finding::new(Rule::SourceStretch, level, message).effect(effect).fix(
        "nothing, if it was stretched to fit the loop; otherwise build it again with `fsbplay build --fit exact`",
    )
}

fn source_length(stem: &ComparedStem, source: &SourceStem) -> Finding {
    let length =
        |(samples, rate)| format!("{} ({samples} samples)", duration(samples as f64, rate));
    let (own, whole) = (length((stem.audio.samples, stem.audio.rate)), length(source.length()));
    let message = format!("it lasts {own}, and {} {whole}", Printable(&source.name));
    Finding::warning(Rule::SourceLength, message)
        .effect("part of the music is never heard")
        .fix("build it again from the whole source, with `fsbplay build`")
}

pub(super) fn not_compared(message: String) -> Finding {
    Finding::warning(Rule::SourceMismatch, message)
        .effect("unknown: the stems' sync was not checked")
        .fix("mend the track first")
}
