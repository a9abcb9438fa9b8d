//! Finds a dropout at a seam that is too short to show in the level of whole milliseconds.
//!
//! It is a run of quiet samples that the sound falls into at once. A waveform that crosses zero is
//! quiet for a moment too, and so is a short fade, but both get there gradually.

use std::ops::Range;

use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::power_ratio;

/// The two edges of a shorter run are one click, and a longer run is a gap.
const LENGTH_MS: [f64; 2] = [0.5, 10.0];
/// The sound on each side of the seam, whose level the run is measured against.
const SIDE_MS: f64 = 25.0;
/// A quiet sample is this far below that level.
const QUIET_DB: f64 = -20.0;
/// The last moment of sound: a little more than a frame of ADPCM, which may smear the stop.
const EDGE_MS: f64 = 0.35;
/// The edge's peak is at least this high against the level, and `CLIFF_DB` above the run.
const LEAST_EDGE_DB: f64 = -12.0;
const CLIFF_DB: f64 = 30.0;
/// How far from the wrap a run may begin or end and still be the seam's.
const SLACK_MS: f64 = 1.0;
const AUDIBLE_DBFS: f64 = -60.0;

/// The samples in the dropout.
pub(super) fn find(excerpt: &Excerpt) -> Option<usize> {
    let Excerpt { wrap, decoder_lag, loop_samples, .. } = *excerpt;
    let [side, slack] = [SIDE_MS, SLACK_MS].map(|ms| excerpt.samples_in_ms(ms));
    let join = wrap + decoder_lag;
    let level =
        excerpt.power(wrap.saturating_sub(side)..wrap).min(excerpt.power(join..join + side));
    if level < power_ratio(AUDIBLE_DBFS) {
        return None;
    }
    let reach = (loop_samples / 2).min(wrap);
    let dropouts = dropouts(excerpt, wrap - reach..wrap + reach, level);
    match &dropouts[..] {
        [run] if run.start <= join + slack && run.end + slack >= wrap => Some(run.len()),
        // In a pulsed or gated sound, such runs are the music.
        _ => None,
    }
}

/// Every dropout `within` a sound whose mean square is `level`.
fn dropouts(excerpt: &Excerpt, within: Range<usize>, level: f64) -> Vec<Range<usize>> {
    let [shortest, longest] = LENGTH_MS.map(|ms| excerpt.samples_in_ms(ms));
    let (edge, quiet) = (excerpt.samples_in_ms(EDGE_MS), level * power_ratio(QUIET_DB));
    let peak_power = |n: usize| {
        excerpt.channels.iter().map(|samples| f64::from(samples[n]).powi(2)).fold(0.0, f64::max)
    };
    let is_dropout = |run: &Range<usize>| {
        let edge = (run.start.saturating_sub(edge)..run.start).map(peak_power).fold(0.0, f64::max);
        edge >= level * power_ratio(LEAST_EDGE_DB)
            && edge >= excerpt.power(run.clone()) * power_ratio(CLIFF_DB)
    };
    let mut run_start = within.start;
    let loud = within.filter(|&n| peak_power(n) >= quiet);
    let runs = loud.map(|n| std::mem::replace(&mut run_start, n + 1)..n);
    runs.filter(|run| (shortest.max(2)..=longest).contains(&run.len())).filter(is_dropout).collect()
}
