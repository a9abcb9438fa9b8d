//! Judges a loop and its startpoints against a tempo.

use crate::check::finding::{Finding, Rule};
use crate::check::lead_in_samples;
use crate::check::words::{duration, listed};
use crate::codec::mpeg::header::MAX_FRAME_SAMPLES;
use crate::format::info::{Audio, StartpointInfo};

/// A smaller distance from the beat is rounding.
const TOLERANCE_MS: f64 = 1.0;

/// Beats at equal distances, in samples.
#[derive(Clone, Copy)]
struct Grid {
    origin: u64,
    beat_samples: f64,
}

impl Grid {
    /// How far `sample` is after the nearest beat.
    fn offset(self, sample: u64) -> f64 {
        let beats = (sample as f64 - self.origin as f64) / self.beat_samples;
        (beats - beats.round()) * self.beat_samples
    }
}

/// A track, at the tempo that it should have.
#[derive(Clone, Copy)]
pub(super) struct Tempo {
    pub audio: Audio,
    pub bpm: f64,
}

impl Tempo {
    fn beat_samples(self) -> f64 {
        f64::from(self.audio.rate) * 60.0 / self.bpm
    }

    fn loop_samples(self) -> f64 {
        (self.audio.loop_points.end + 1 - self.audio.loop_points.start) as f64
    }

    fn whole_beats(self) -> f64 {
        (self.loop_samples() / self.beat_samples()).round().max(1.0)
    }

    fn is_audible(self, samples: f64) -> bool {
        samples.abs() * 1000.0 / f64::from(self.audio.rate) > TOLERANCE_MS
    }

    pub(super) fn judge_loop(self) -> Option<Finding> {
        let (bpm, whole) = (self.bpm, self.whole_beats());
        let (beats, right_samples) =
            (self.loop_samples() / self.beat_samples(), whole * self.beat_samples());
        let drift = Some(self.loop_samples() - right_samples).filter(|&it| self.is_audible(it))?;
        let (size, way) = if drift > 0.0 { ("longer", "late") } else { ("shorter", "early") };
        let time = duration(drift.abs(), self.audio.rate);
        let message = format!(
            "the loop is {beats:.3} beats at {bpm} bpm: {time} ({:.0} samples) {size} than {whole}",
            drift.abs()
        );
        // Merely cutting an MPEG loop to that length would end it inside a frame.
        let cure = match self.audio.codec.is_mpeg() {
            true => format!(
                "build it again with `fsbplay build --fit exact`, which can end a loop of \
                 {right_samples:.0} samples on an MPEG frame"
            ),
            false => format!("make the loop {right_samples:.0} samples long"),
        };
        Some(
            Finding::warning(Rule::OffBeat, message)
                .effect(format!("the downbeat comes {time} {way} on every pass"))
                .fix(format!("{cure}, or make the tempo {:.3} bpm", bpm * whole / beats)),
        )
    }

    pub(super) fn judge_startpoints(
        self,
        points: &[StartpointInfo],
        loops: bool,
    ) -> Option<Finding> {
        let samples = points.iter().map(|point| point.sample);
        let samples = Vec::from_iter(samples.take_while(|&sample| sample < self.audio.samples));
        let grid = self.likeliest_grid(&samples, loops)?;
        let offsets = samples.iter().map(|&sample| grid.offset(sample)).enumerate();
        let mut missed = offsets.filter(|&(_, offset)| self.is_audible(offset)).peekable();
        missed.peek()?;
        let told = missed.map(|(index, offset)| {
            let (time, side) = (
                duration(offset.abs(), self.audio.rate),
                if offset < 0.0 { "before" } else { "after" },
            );
            let beat = samples[index] as f64 - offset;
            format!("startpoint {index} is {time} {side} the beat at sample {beat:.0}")
        });
        Some(
            Finding::warning(Rule::OffBeat, format!("at {} bpm, {}", self.bpm, listed(told)))
                .effect("play that begins there is off the beat")
                .fix("move it to that sample, or let `fsbplay build --startpoint-bars` place it"),
        )
    }

    /// A bank does not say where its first beat is, so this takes the usual place that suits the
    /// most `startpoints`. A loop that was stretched to fit has its beats stretched too.
    fn likeliest_grid(self, startpoints: &[u64], loops: bool) -> Option<Grid> {
        let (&first, audio) = (startpoints.first()?, self.audio);
        // `build` rotates a circular loop by one frame.
        let rotation = if audio.codec.is_mpeg() { MAX_FRAME_SAMPLES as u64 } else { 0 };
        let usual = [0, lead_in_samples(audio.codec), rotation, audio.loop_points.start];
        let stretched = loops.then(|| self.loop_samples() / self.whole_beats());
        let grids = [self.beat_samples()].into_iter().chain(stretched).flat_map(|beat_samples| {
            usual.into_iter().chain([first]).map(move |origin| Grid { origin, beat_samples })
        });
        grids.min_by_key(|grid| {
            let misses = startpoints.iter().filter(|&&it| self.is_audible(grid.offset(it))).count();
            // The first startpoint is always on its own grid, which is no evidence.
            misses + usize::from(!usual.contains(&grid.origin))
        })
    }
}
