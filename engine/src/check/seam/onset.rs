//! Tells the attack of a new sound from the jump of a bad cut.

use std::f32::consts::PI;
use std::iter::zip;

use realfft::RealFftPlanner;

use crate::check::seam::click::Click;
use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::power_ratio;

/// The stretches whose levels are compared.
const LEVEL_MS: f64 = 25.0;
/// A loud hit raises the level by this much, and has lost as much again within `HIT_MS`.
pub(super) const HIT_DB: f64 = 3.0;
const HIT_MS: f64 = 300.0;
/// A sound that enters this far above what came before is a beginning, and not a join.
const ENTRY_DB: f64 = 20.0;

/// The windows in which a softer hit shows: a rim shot, a wood block, a kick.
const WINDOWS_MS: [f64; 3] = [1.5, 6.0, 46.0];
/// A window is compared with so many before it, which overlap by half.
const NEIGHBOURS: usize = 12;
/// So many windows in a row tell what a band holds steadily.
const STEADY_WINDOWS: usize = 4;
/// A band has changed if it differs by this much from each window that it is compared with.
const CHANGE_DB: f64 = 6.0;
/// What a hit adds lies at most this far below its spike.
const LEAST_BODY_DB: f64 = -25.0;
/// A hit adds this much more than vanishes with it. A cut exchanges one sound for another.
const NET_GAIN_DB: f64 = 13.0;

/// Whether a new sound begins at `spike`.
pub(super) fn is_at(excerpt: &Excerpt, spike: Click) -> bool {
    lifts_the_level(excerpt, spike.at) || lifts_some_bands(excerpt, spike)
}

/// A hit that dies away, or an entry out of near silence.
fn lifts_the_level(excerpt: &Excerpt, at: usize) -> bool {
    let side = excerpt.samples_in_ms(LEVEL_MS);
    let level = |start: usize| excerpt.power(start..start + side);
    let earlier = |sides: usize| level(at.saturating_sub(sides * side));
    let mut later = (at..at + excerpt.samples_in_ms(HIT_MS)).step_by(side);
    let (now, hit) = (level(at), power_ratio(HIT_DB));
    let rises = now >= hit * earlier(1) && now >= earlier(2).max(earlier(3));
    now >= power_ratio(ENTRY_DB) * earlier(1)
        || rises && later.any(|start| (level(start) + level(start + side)) * hit <= 2.0 * now)
}

/// A hit over other sound, which carries on beneath it.
fn lifts_some_bands(excerpt: &Excerpt, spike: Click) -> bool {
    let changes = WINDOWS_MS.iter().filter_map(|&ms| Change::at(excerpt, spike.at, ms));
    let changes = Vec::from_iter(changes);
    // The longest window is the one that tells notes apart.
    let lost = changes.last().map_or(0.0, |change| change.lost);
    let body = f64::from(spike.size).powi(2) * power_ratio(LEAST_BODY_DB);
    changes.iter().any(|change| change.passing > body.max(lost * power_ratio(NET_GAIN_DB)))
}

/// How the spectrum differs after a moment, in power.
struct Change {
    /// What was not there before, and soon dies away.
    passing: f64,
    /// What was there steadily, and is gone.
    lost: f64,
}

impl Change {
    /// No window spans `at`, so a jump there adds nothing. `None` if the excerpt is too short.
    fn at(excerpt: &Excerpt, at: usize, window_ms: f64) -> Option<Self> {
        let hop = excerpt.samples_in_ms(window_ms / 2.0);
        let reach = (NEIGHBOURS + 1) * hop;
        let first = at.checked_sub(reach).filter(|_| at + reach <= excerpt.len())?;
        let before = spectra(excerpt, first, hop);
        let after = spectra(excerpt, at, hop);
        let [recent, later] = [&before, &after].map(|all| &all[NEIGHBOURS - STEADY_WINDOWS..]);

        let margin = power_ratio(CHANGE_DB);
        let (mut passing, mut lost) = ([0.0; 2], 0.0);
        for band in 0..=hop {
            let most = before.iter().chain(later).map(|it| it[band]).fold(0.0, f64::max);
            let least = recent.iter().map(|it| it[band]).fold(f64::MAX, f64::min);
            for (sum, window) in zip(&mut passing, &after) {
                *sum += (window[band] - margin * most).max(0.0);
            }
            lost += (least - margin * after[0][band]).max(0.0);
        }
        // What is greater in the second window began later than `at`.
        let [now, next] = passing;
        Some(Self { passing: if now >= next { now } else { 0.0 }, lost })
    }
}

/// The power in each band, for `NEIGHBOURS` windows of two hops from `first` on.
fn spectra(excerpt: &Excerpt, first: usize, hop: usize) -> Vec<Vec<f64>> {
    let size = 2 * hop;
    let fft = RealFftPlanner::new().plan_fft_forward(size);
    let hann =
        Vec::from_iter((0..size).map(|n| libm::sinf(PI * (n as f32 + 0.5) / size as f32).powi(2)));
    // The bands add up to the mean square.
    let scale =
        1.0 / (hann.iter().map(|it| it * it).sum::<f32>() * (hop * excerpt.channels.len()) as f32);
    let spectrum = |window: usize| {
        let (mut powers, mut bins) = (vec![0.0; hop + 1], fft.make_output_vec());
        for samples in &excerpt.channels {
            let tapered = zip(&samples[first + window * hop..], &hann).map(|(a, b)| a * b);
            fft.process(&mut Vec::from_iter(tapered), &mut bins).expect("the sizes are the plan's");
            zip(&mut powers, &bins)
                .for_each(|(sum, bin)| *sum += f64::from(bin.norm_sqr() * scale));
        }
        powers
    };
    (0..NEIGHBOURS).map(spectrum).collect()
}
