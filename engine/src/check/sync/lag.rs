//! Finds by cross-correlation how far one signal lags another, or that it cannot be told.

use realfft::RealFftPlanner;

/// The largest lag that is looked for, to either side: 11.9 s at 44.1 kHz.
pub(super) const REACH_SAMPLES: usize = 1 << 19;
/// A source explains at least this share of its stem's energy, where the two overlap.
const LEAST_LIKENESS: f64 = 0.5;
/// A lag is in the running if it explains this share of what the best one does.
const SHORTLIST: f64 = 0.8;
/// One lag beats another if the other leaves this many times as much unexplained.
const MARGIN: f64 = 1.5;
/// What lies outside the overlap counts a little, or a lag of one bar would win by leaving out
/// the bar that was encoded worst.
const OUTSIDE_WEIGHT: f64 = 0.01;
/// What rounding alone may leave unexplained.
const ROUNDING: f64 = 2e-6;
/// Equal fits closer than this may be cycles of a tone. Further apart they are repeats of a bar.
const CYCLE_SECONDS: f64 = 0.2;
/// A tone resembles itself at least this often: 20 Hz. A run of hits does not.
const PITCH_SECONDS: f64 = 0.05;
/// A low-pass filter, which is 30 dB down at 16 kHz of 44.1. An encoder drops what lies above.
const TREBLE_CUT: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];

/// How a stem lies against its source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lag {
    /// The stem is this many of its samples behind its source; ahead of it if negative.
    Samples(i64),
    /// The source is other audio.
    NoMatch,
    /// The sound is so steady that several lags fit equally well.
    Ambiguous,
    /// Both are silent.
    Silent,
}

/// The shares of energy that one lag leaves unexplained.
#[derive(Debug, Clone, Copy)]
struct Fit {
    lag: i64,
    /// Where the signals overlap.
    in_overlap: f64,
    /// Counting what the shorter signal has outside the overlap.
    in_all: f64,
    /// Counting what either has outside it.
    in_both: f64,
}

impl Fit {
    fn misfit(&self) -> f64 {
        self.in_overlap + OUTSIDE_WEIGHT * (self.in_all - self.in_overlap)
    }
}

/// The lags that fit best, in order: several if the music repeats. Otherwise, why there is none.
///
/// The stem's first `unsettled` samples need not match, unless they are most of its sound.
pub(super) fn measure(
    stem: &[f32],
    unsettled: usize,
    source: &[f32],
    rate: u32,
) -> Result<Vec<i64>, Lag> {
    let is_silent = |signal: &[f32]| signal.iter().all(|it| it.abs() < crate::check::SILENCE);
    match (is_silent(stem), is_silent(source)) {
        (true, true) => return Err(Lag::Silent),
        (false, false) => {}
        _ => return Err(Lag::NoMatch),
    }
    let (mut stem, source) = (without_treble(stem), without_treble(source));
    let can_spare = stem.get(..unsettled).is_some_and(|head| 2.0 * energy(head) < energy(&stem));
    let skipped = if can_spare { unsettled } else { 0 };
    stem[..skipped].fill(0.0);

    let mut fits = peaks(&stem, skipped, &source);
    let least = |fits: &[Fit], by: fn(&Fit) -> f64| fits.iter().map(by).fold(1.0, f64::min);
    let explained = 1.0 - least(&fits, |fit| fit.in_all);
    fits.retain(|fit| 1.0 - fit.in_all >= SHORTLIST * explained);
    if explained < LEAST_LIKENESS / 2.0 || least(&fits, |fit| fit.in_overlap) > 1.0 - LEAST_LIKENESS
    {
        return Err(Lag::NoMatch);
    }
    let lags = |fits: &[Fit]| Vec::from_iter(fits.iter().map(|fit| fit.lag));
    let alike = lags(&fits);
    for by in [Fit::misfit, |fit: &Fit| fit.in_all, |fit: &Fit| fit.in_both] {
        let limit = least(&fits, by).max(0.0) * MARGIN + ROUNDING;
        fits.retain(|fit| by(fit) <= limit);
    }
    let best = lags(&fits);
    let nearest = best.iter().min_by_key(|lag| lag.abs()).ok_or(Lag::NoMatch)?;
    let is_within = |seconds, a: i64, b| a.abs_diff(b) as f64 <= seconds * f64::from(rate);
    let is_cycle_away = |rival: &i64| {
        let span = nearest.min(rival)..=nearest.max(rival);
        let mut steps = alike.windows(2).filter(|pair| pair.iter().all(|lag| span.contains(&lag)));
        is_within(CYCLE_SECONDS, *nearest, *rival)
            && steps.all(|pair| is_within(PITCH_SECONDS, pair[0], pair[1]))
    };
    let is_tone = best.iter().filter(|&lag| lag != nearest).any(is_cycle_away);
    if is_tone { Err(Lag::Ambiguous) } else { Ok(best) }
}

fn without_treble(signal: &[f32]) -> Vec<f32> {
    let filter = |around: &[f32]| around.iter().zip(TREBLE_CUT).map(|(a, b)| a * b).sum();
    signal.windows(TREBLE_CUT.len()).map(filter).collect()
}

/// The fit at each peak of the normalised correlation, of either polarity. What the source has opposite the
/// stem's first `skipped` samples counts neither for a lag nor against it.
fn peaks(stem: &[f32], skipped: usize, source: &[f32]) -> Vec<Fit> {
    let reach = stem.len().max(source.len()).next_power_of_two().min(REACH_SAMPLES);
    let correlation = correlate(stem, source, reach);
    let (stem, source) = (Energy::of(stem), Energy::of(source));
    let fit = |index: usize| {
        let lag = index as i64 - reach as i64;
        let (stem_start, source_start) = (lag.max(0) as usize, (-lag).max(0) as usize);
        let overlap = stem.len.checked_sub(stem_start)?.min(source.len.checked_sub(source_start)?);
        let excused = source.within(source_start, skipped.saturating_sub(stem_start).min(overlap));
        let energies =
            [stem.within(stem_start, overlap), source.within(source_start, overlap) - excused];
        let whole = match stem.len < source.len {
            true => stem.total * energies[1],
            false => energies[0] * (source.total - excused),
        };
        let shared = f64::from(correlation[index]).powi(2);
        // In a near-silent overlap the correlation is all rounding.
        (energies[0] * energies[1] > 1e-9 * stem.total * source.total).then(|| Fit {
            lag,
            in_overlap: 1.0 - shared / (energies[0] * energies[1]),
            in_all: 1.0 - shared / whole,
            in_both: 1.0 - shared / (stem.total * (source.total - excused)),
        })
    };
    let fits = Vec::from_iter((0..=2 * reach).filter_map(fit));
    let is_peak = |near: &&[Fit]| {
        near[1].in_overlap < near[0].in_overlap && near[1].in_overlap <= near[2].in_overlap
    };
    fits.windows(3).filter(is_peak).map(|near| near[1]).collect()
}

/// The sum of `stem[n + lag] * source[n]` for each lag from `-reach` to `reach`.
fn correlate(stem: &[f32], source: &[f32], reach: usize) -> Vec<f32> {
    const SIZES_AGREE: &str = "the buffers were made by the plan";
    let mut planner = RealFftPlanner::<f32>::new();
    let (block, size) = (2 * reach, 4 * reach);
    let (forward, inverse) = (planner.plan_fft_forward(size), planner.plan_fft_inverse(size));
    let mut samples = forward.make_input_vec();
    let [mut of_stem, mut of_source, mut sum] = [(); 3].map(|()| forward.make_output_vec());
    for (index, part) in source.chunks(block).enumerate() {
        let start = index * block;
        let Some(around) = stem.get(start.saturating_sub(reach)..) else { break };
        let parts =
            [(part, 0, &mut of_source), (around, reach.saturating_sub(start), &mut of_stem)];
        for (signal, offset, spectrum) in parts {
            samples.fill(0.0);
            samples[offset..].iter_mut().zip(signal).for_each(|(to, from)| *to = *from);
            forward.process(&mut samples, spectrum).expect(SIZES_AGREE);
        }
        for ((sum, stem), source) in sum.iter_mut().zip(&of_stem).zip(&of_source) {
            *sum += stem * source.conj() / size as f32;
        }
    }
    (sum[0].im, sum[block].im) = (0.0, 0.0);
    inverse.process(&mut sum, &mut samples).expect(SIZES_AGREE);
    samples.truncate(block + 1);
    samples
}

/// A signal's running energy, in steps, so that a long one takes little memory.
struct Energy<'a> {
    signal: &'a [f32],
    before_step: Vec<f64>,
    len: usize,
    total: f64,
}

impl<'a> Energy<'a> {
    const STEP: usize = 16;

    fn of(signal: &'a [f32]) -> Self {
        let (mut before_step, mut total) = (vec![0.0], 0.0);
        for step in signal.chunks(Self::STEP) {
            total += energy(step);
            before_step.push(total);
        }
        Self { signal, before_step, len: signal.len(), total }
    }

    fn within(&self, start: usize, samples: usize) -> f64 {
        let before = |n: usize| {
            self.before_step[n / Self::STEP] + energy(&self.signal[n - n % Self::STEP..n])
        };
        before(start + samples) - before(start)
    }
}

fn energy(signal: &[f32]) -> f64 {
    signal.iter().map(|&sample| f64::from(sample).powi(2)).sum()
}
