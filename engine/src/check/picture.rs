//! Waveforms as inline SVG, for an HTML page that has the [`STYLE`]. Their size does not grow with
//! the length of the sound, and text from a bank is escaped.

use maud::{Markup, html};

use crate::base::text::{Printable, Timestamp};
use crate::check::report::CloseUp;
use crate::format::info::{LoopPoints, StartpointInfo};

/// The CSS for the pictures. The page sets their size, and the colours `--wave`, `--mark`,
/// `--quiet`, `--panel` (the background) and `--level` (the line at a wrap).
pub const STYLE: &str = include_str!("picture.css");

/// The length of each side of the narrow close-up, which shows single samples.
const ZOOM_SIDE_MS: usize = 2;
/// Drawings run from `-HEIGHT` to `HEIGHT`.
const HEIGHT: f32 = 100.0;
const CLOSE_UP_COLUMNS: usize = 300;
const MAX_STARTPOINTS: usize = 100;
/// The room that a startpoint's number needs, as a share of a narrow waveform's width.
const LABEL_WIDTH: f64 = 0.05;
const LABEL_ROWS: usize = 7;
const ROW_PIXELS: usize = 13;

/// What a waveform is drawn against.
#[derive(Debug, Clone, Copy)]
pub struct Timeline<'a> {
    /// The length of the sound.
    pub samples: u64,
    /// Samples per second.
    pub rate: u32,
    /// The loop to shade.
    pub loop_points: Option<LoopPoints>,
    /// The first 100 are marked.
    pub startpoints: &'a [StartpointInfo],
}

/// A stem's [waveform](super::StemReport::waveform), enlarged to fill the height, with its loop
/// shaded and its startpoints numbered.
pub fn waveform(columns: &[[f32; 2]], timeline: Timeline) -> String {
    let Timeline { samples, rate, loop_points, startpoints } = timeline;
    let share = |sample: u64| sample as f64 / samples.max(1) as f64;
    let percent = |samples: u64| format!("{:.2}%", 100.0 * share(samples));
    let startpoints = &startpoints[..startpoints.len().min(MAX_STARTPOINTS)];
    let rows = label_rows(startpoints.iter().map(|point| share(point.sample)));
    let picture = html! {
        svg role="img" aria-label="The waveform, its loop and its startpoints" {
            @if let Some(LoopPoints { start, end }) = loop_points {
                rect.loop x=(percent(start)) width=(percent(end + 1 - start)) height="100%" {}
            }
            (stretched(columns.len(), html! { path.band d=(band(columns, scale_to_fit(columns.as_flattened()))) {} }))
            @for ((index, point), row) in startpoints.iter().enumerate().zip(rows) {
                svg.mark x=(percent(point.sample)) {
                    title { (Printable(&point.name)) " at " (Timestamp::new(point.sample, rate)) }
                    line y2="100%" {}
                    @if let Some(row) = row {
                        text.before[is_at_edge(share(point.sample))] y=(ROW_PIXELS * (row + 1)) { (index) }
                    }
                }
            }
        }
    };
    picture.into_string()
}

/// For the label at each of `places`, the first row that has room for it, if any has.
fn label_rows(places: impl Iterator<Item = f64>) -> impl Iterator<Item = Option<usize>> {
    let mut rows = [const { Vec::<f64>::new() }; LABEL_ROWS];
    places.map(move |place| {
        let left = if is_at_edge(place) { place - LABEL_WIDTH } else { place };
        let is_clear = |other: &f64| (other - left).abs() >= LABEL_WIDTH;
        let row = rows.iter().position(|taken| taken.iter().all(is_clear))?;
        rows[row].push(left);
        Some(row)
    })
}

/// Whether a label must stand before its line, to stay in the picture.
fn is_at_edge(place: f64) -> bool {
    place > 1.0 - LABEL_WIDTH
}

/// The `side` of a [`close_up`] that is narrow enough to show single samples.
pub fn zoom_side(close_up: &CloseUp, rate: u32) -> usize {
    (ZOOM_SIDE_MS * rate as usize / 1000).max(16).min(close_up.wrap)
}

/// `side` samples on each side of the wrap, enlarged to fill the height.
///
/// # Panics
/// If `side` is more than [`CloseUp::wrap`].
pub fn close_up(close_up: &CloseUp, side: usize) -> String {
    let channels =
        close_up.channels.iter().map(|all| &all[close_up.wrap - side..close_up.wrap + side]);
    let (scale, step) =
        (scale_to_fit(channels.clone().flatten()), (2 * side).div_ceil(CLOSE_UP_COLUMNS));
    let paths = html! {
        @for samples in channels {
            @if step == 1 {
                path.trace d={ "M" (points(samples.iter().copied().enumerate(), scale)) } {}
            } @else {
                path.band d=(band(&Vec::from_iter(samples.chunks(step).map(extremes)), scale)) {}
            }
        }
    };
    let picture = html! {
        svg role="img" aria-label="The waveform around the loop's wrap" {
            line.wrap x1="50%" x2="50%" y2="100%" {}
            (stretched((2 * side).div_ceil(step), paths))
        }
    };
    picture.into_string()
}

/// Levels below -60 dBFS are not enlarged further, so that silence looks silent.
fn scale_to_fit<'a>(samples: impl IntoIterator<Item = &'a f32>) -> f32 {
    0.95 * HEIGHT / samples.into_iter().fold(1e-3, |peak: f32, sample| peak.max(sample.abs()))
}

/// Fills its parent with a drawing of so many `columns`.
fn stretched(columns: usize, drawing: Markup) -> Markup {
    let view = format!("0 -{HEIGHT} {} {}", columns.max(2) - 1, 2.0 * HEIGHT);
    html! { svg viewBox=(view) preserveAspectRatio="none" { (drawing) } }
}

/// The outline along the highs and back along the lows.
fn band(columns: &[[f32; 2]], scale: f32) -> String {
    let edge = |side: usize| columns.iter().map(move |column| column[side]).enumerate();
    format!("M0,0 {}Z", points(edge(1).chain(edge(0).rev()), scale))
}

fn points(samples: impl Iterator<Item = (usize, f32)>, scale: f32) -> String {
    let y = |sample: f32| (-sample * scale).clamp(-HEIGHT, HEIGHT).round() as i32;
    samples.map(|(x, sample)| format!("{x},{} ", y(sample))).collect()
}

fn extremes(samples: &[f32]) -> [f32; 2] {
    samples.iter().fold([f32::MAX, f32::MIN], |[low, high], &it| [low.min(it), high.max(it)])
}
