//! Warnings about the bank, about options that did not fit it, and about clipping.

use fsbplay_engine::{LoopPoints, Play, Streaming, Timestamp, TrackInfo};

use crate::args::play::FileFormat;
use crate::base::words;
use crate::base::words::of_track;
use crate::plan::Plan;

pub const IGNORED_SEEK: &str = "while it loops, FMOD ignores a seek past the loop's end";

impl Plan {
    /// The bank's faults that are known so far, and the options that had to be adjusted.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.bank.warnings().iter().map(ToString::to_string));
        warnings.extend(self.sound.track_warnings().iter().map(|(track, it)| of_track(*track, it)));
        let clamped =
            self.loop_points().filter(|&played| self.loop_override.is_some_and(|it| it != played));
        warnings.extend(clamped.map(|LoopPoints { start, end, .. }| {
            format!("--loop-points reaches past the track, so the loop is {start}smp..{end}smp")
        }));
        warnings.extend(self.cut_layer());
        warnings.extend(self.fmod_warning());
        warnings
    }

    /// Why `--as fmod` does not play as FMOD, or does not begin where it was asked to.
    fn fmod_warning(&self) -> Option<String> {
        let ignores_start = |play: Play| play.ignores_start(&self.sound);
        match self.fmod_refusal() {
            Some(refusal) => (self.streaming() == Streaming::Fmod).then_some(refusal),
            None => self
                .first_play(self.sound.rate())
                .is_ok_and(ignores_start)
                .then(|| format!("{IGNORED_SEEK}, so play begins at 0")),
        }
    }

    /// Why the sound cannot be played as FMOD would.
    pub fn fmod_refusal(&self) -> Option<String> {
        self.sound.fmod_refusal().map(|reason| format!("{reason}, so it plays as under --as exact"))
    }

    /// A warning if the first layer, which gives the length, cuts a longer one short.
    fn cut_layer(&self) -> Option<String> {
        let samples = |track: &TrackInfo| track.audio.map_or(0, |audio| audio.samples);
        let mut order = Vec::from_iter(self.sound.tracks());
        let longest = (0..order.len()).rev().max_by_key(|&place| samples(order[place]))?;
        if longest == 0 {
            return None;
        }
        order[..=longest].rotate_right(1);
        let timed = |track: &TrackInfo| {
            format!("track {} ({})", track.index, Timestamp::new(samples(track), self.sound.rate()))
        };
        let picks = Vec::from_iter(order.iter().map(|track| format!("-t {}", track.index)));
        Some(format!(
            "layers end with the first, so {} cuts {} short; {} plays it whole",
            timed(order[1]),
            timed(order[0]),
            picks.join(" ")
        ))
    }

    /// The peak and the way to avoid it, if `peak` is above full scale.
    pub fn clipping_advice(&self, peak: f32) -> Option<String> {
        let args = &self.args;
        let keeps_peaks = matches!(args.out.format, FileFormat::F32);
        if peak <= 1.0 || keeps_peaks && args.mix.raw {
            return None;
        }
        let what =
            if keeps_peaks { "the output would clip when played" } else { "the output clipped" };
        let advice = if args.mix.raw {
            "-o with --format f32 keeps it whole".into()
        } else {
            // `--volume` takes the place of the tracks' own.
            let own = self.sound.tracks().map(|track| track.volume).filter(|&volume| volume > 0.0);
            let volume = args.mix.volume.or(own.reduce(f32::min)).unwrap_or(1.0);
            format!("--volume {} avoids that", rounded_down(f64::from(volume) / f64::from(peak)))
        };
        Some(format!("{what}: {}; {advice}", words::peak(peak)))
    }
}

/// To two significant digits, and safely below `volume`.
fn rounded_down(volume: f64) -> String {
    let volume = volume * 0.9999;
    let decimals = (1.0 - volume.log10().floor()).clamp(0.0, 12.0);
    let scale = 10f64.powf(decimals);
    format!("{:.*}", decimals as usize, (volume * scale).floor() / scale)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_advised_volume_is_never_rounded_up_or_to_nothing() {
        let advised = [0.669, 0.5, 0.001_239, 1.99].map(super::rounded_down);
        assert_eq!(advised, ["0.66", "0.49", "0.0012", "1.9"]);
    }
}
