//! What to say when the mix went past full scale.

use super::Plan;
use super::args::FileFormat;
use crate::words;

/// The peak and the way to avoid it, if `peak` is too high.
pub fn clipping_advice(plan: &Plan, peak: f32) -> Option<String> {
    let args = &plan.args;
    let keeps_peaks = matches!(args.out.format, FileFormat::F32);
    if peak <= 1.0 || keeps_peaks && args.mix.raw {
        return None;
    }
    let what = if keeps_peaks { "the output would clip when played" } else { "the output clipped" };
    let way_out = if args.mix.raw {
        "-o with --format f32 keeps it whole".into()
    } else {
        // `--volume` takes the place of the tracks' own.
        let own = plan.sound.tracks().map(|track| track.volume).filter(|&volume| volume > 0.0);
        let volume = args.mix.volume.or(own.reduce(f32::min)).unwrap_or(1.0);
        format!("--volume {} avoids that", rounded_down(f64::from(volume) / f64::from(peak)))
    };
    Some(format!("{what}: {}; {way_out}", words::peak(peak)))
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
