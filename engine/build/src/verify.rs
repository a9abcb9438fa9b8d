//! Decodes the new bank, and compares it with its sources.
//!
//! `check` has to search for a stem's lag and stretch. The builder knows both, so it compares in
//! one pass on every core.

use std::ops::Range;

use fsbplay_engine::{Bank, Sound};
use rayon::prelude::*;

use crate::encode::mp3::FRAME_SAMPLES;
use crate::error::Result;
use crate::plan::{Pair, Plan, stems};
use crate::progress::{Progress, Stage};
use crate::remark::Remark;
use crate::source::{Planes, decode};

/// Short, because every channel of a segment is held at once.
const SEGMENT_SAMPLES: u64 = 128 * FRAME_SAMPLES;
/// How much of each MP3 segment is compared. Resampling all of it again would add a tenth to a build.
const MP3_COMPARED_SAMPLES: u64 = SEGMENT_SAMPLES / 8;
/// A stem whose error has this share of its energy is no longer the same sound.
const MAX_ERROR_SHARE: f64 = 0.5;
/// The mean square of a signal at -70 dBFS. A codec may drop what is quieter.
const AUDIBLE_POWER: f64 = 1e-7;

/// What was measured of a part of a sound, or of all of it.
#[derive(Default)]
pub(crate) struct Measure {
    /// The largest sample that goes to a speaker, before the codec or after it.
    pub peak: f32,
    /// For each stem, its source's energy and its error's.
    energies: Vec<[f64; 2]>,
    compared_samples: u64,
}

impl Measure {
    pub(crate) fn of(plan: &Plan, gain: f32, bank: &Bank, progress: &Progress) -> Result<Self> {
        let tracks = plan.track_numbers().map(|track| bank.sound(track));
        let sound = Sound::layered(&tracks.collect::<Result<Vec<_>, _>>()?)?;
        sound.scan()?;
        let pairs = plan.pairs(gain);
        let measure = |segment: Range<u64>| {
            let work = (segment.end - segment.start) * pairs.len() as u64;
            let measure = Self::of_segment(plan, &pairs, &sound, segment)?;
            progress.advance(Stage::Verify, work).map(|()| measure)
        };
        let parts = plan.segments(SEGMENT_SAMPLES).into_par_iter().map(measure);
        // Summed in order, so that the result does not depend on the threads.
        Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().reduce(Self::join).unwrap_or_default())
    }

    fn of_segment(plan: &Plan, pairs: &[Pair], sound: &Sound, segment: Range<u64>) -> Result<Self> {
        let decoded = decode(sound, 0..sound.channels(), segment.clone())?;
        let (mut wanted, mut energies) = (Planes::new(), Vec::new());
        // The other codecs clip, so their true peak is known only from the whole source.
        let end = match plan.encoding.is_mp3() {
            true => segment.end.min(segment.start + MP3_COMPARED_SAMPLES),
            false => segment.end,
        };
        // The decoder's lead-in is silent.
        let lead_in = plan.timeline.first_sample.clamp(segment.start, end) - segment.start;
        for signal in pairs.iter().filter_map(|pair| pair.signal.as_ref()) {
            let planes = signal.render(segment.start as i64..end as i64)?;
            let both = planes.iter().zip(&decoded[wanted.len()..]);
            let each = both.map(|(want, got)| energy_and_error(want, got, lead_in as usize));
            energies.push(each.fold([0.0; 2], add));
            wanted.extend(planes);
        }
        let speakers = if plan.is_stems { 2 } else { sound.channels() };
        let peak = peak(&wanted, speakers).max(peak(&decoded, speakers));
        Ok(Self { peak, energies, compared_samples: end - segment.start })
    }

    fn join(mut self, next: Self) -> Self {
        self.energies.iter_mut().zip(next.energies).for_each(|(sum, part)| *sum = add(*sum, part));
        self.compared_samples += next.compared_samples;
        Self { peak: self.peak.max(next.peak), ..self }
    }

    /// A remark for each stem that the codec has spoiled.
    pub(crate) fn losses(&self, plan: &Plan) -> Vec<Remark> {
        let audible = AUDIBLE_POWER * self.compared_samples as f64;
        let each = stems(plan.sources).zip(&self.energies);
        each.filter(|(_, [energy, error])| *energy > audible && error / energy > MAX_ERROR_SHARE)
            .map(|(stem, [energy, error])| Remark::CodingLoss {
                path: stem.source.path.clone(),
                share: (error / energy).min(1.0),
            })
            .collect()
    }
}

fn energy_and_error(wanted: &[f32], decoded: &[f32], from: usize) -> [f64; 2] {
    let squares = |(&want, &got): (&f32, &f32)| [want, got - want].map(|it| f64::from(it * it));
    wanted[from..].iter().zip(&decoded[from..]).map(squares).fold([0.0; 2], add)
}

fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

/// The largest sample, when the channels are dealt out to so many `speakers` in turn.
fn peak(planes: &Planes, speakers: usize) -> f32 {
    let of_speaker = |speaker| {
        let mut sum = vec![0.0_f32; planes[0].len()];
        for plane in planes.iter().skip(speaker).step_by(speakers) {
            sum.iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample);
        }
        sum.into_iter().map(f32::abs).fold(0.0, f32::max)
    };
    (0..speakers).map(of_speaker).fold(0.0, f32::max)
}
