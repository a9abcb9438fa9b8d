//! Numbers on the command line, with the units that people type behind them.

use std::ops::RangeInclusive;

use fsbplay_engine::MAX_GAIN;

/// These two repeat the engine's limits, so that a value outside them is wrong usage.
const RATES_HZ: RangeInclusive<u32> = 100..=384_000;
const BUFFER_FRAMES: RangeInclusive<u32> = 16..=65_536;

/// Splits `-6 dB` into -6 and `db`.
fn with_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim().to_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    Some((number.trim_end().parse().ok()?, text[number.len()..].into()))
}

/// A whole number, from a number and one of `units`, each with its multiplier.
fn count(text: &str, units: &[(&[&str], u32)]) -> Option<u64> {
    let (number, unit) = with_unit(text)?;
    let (_, multiplier) = units.iter().find(|(names, _)| names.contains(&&*unit))?;
    let count = number * f64::from(*multiplier);
    // 44.1 has no exact binary form.
    (count >= 0.0 && (count - count.round()).abs() < 1e-6).then(|| count.round() as u64)
}

/// `0.5`, `50%` or `-6dB`.
pub fn parse_gain(text: &str) -> Result<f32, String> {
    let gain = match with_unit(text).as_ref().map(|(number, unit)| (*number, unit.as_str())) {
        Some((factor, "")) => factor,
        Some((percent, "%")) => percent / 100.0,
        Some((decibels, "db")) => libm::pow(10.0, decibels / 20.0),
        _ => f64::NAN,
    } as f32;
    (0.0..=MAX_GAIN).contains(&gain).then_some(gain).ok_or_else(|| {
        format!("a gain is a number from 0 to {MAX_GAIN}, where 1 is unity, or decibels (-6dB)")
    })
}

pub fn parse_pan(text: &str) -> Result<f32, &'static str> {
    let pan = text.trim().parse().ok().filter(|pan| (-1.0..=1.0).contains(pan));
    pan.ok_or("a pan is a number from -1 (left) to 1 (right)")
}

/// `48000`, `48k` or `44.1kHz`.
pub fn parse_rate(text: &str) -> Result<u32, String> {
    let rate = count(text, &[(&["", "hz"], 1), (&["k", "khz"], 1000)]);
    let rate = rate.and_then(|rate| rate.try_into().ok());
    rate.filter(|rate| RATES_HZ.contains(rate)).ok_or_else(|| {
        let (min, max) = RATES_HZ.into_inner();
        format!("a rate is a whole number of Hz from {min} to {max}, as in 48000 or 44.1k")
    })
}

/// `4096` or `4k`.
pub fn parse_buffer(text: &str) -> Result<u32, String> {
    let frames = count(text, &[(&["", "smp"], 1), (&["k"], 1024)]).and_then(|n| n.try_into().ok());
    frames.filter(|frames| BUFFER_FRAMES.contains(frames)).ok_or_else(|| {
        let (min, max) = BUFFER_FRAMES.into_inner();
        format!("a buffer is from {min} to {max} frames, as in 4096 or 4k")
    })
}

/// `2048`, `0x800` as a hex editor shows it, or `2k` as `dd` counts.
pub fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    let units: [(&[&str], _); 4] =
        [(&[""], 1), (&["k", "kib"], 1 << 10), (&["m", "mib"], 1 << 20), (&["g", "gib"], 1 << 30)];
    let bytes = match text.trim().to_lowercase().strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => count(text, &units),
    };
    bytes.ok_or("give a number of bytes, as in 2048, 0x800 or 2KiB")
}

pub fn parse_tempo(text: &str) -> Result<f64, &'static str> {
    let bpm = text.parse().ok().filter(|bpm: &f64| bpm.is_finite() && *bpm > 0.0);
    bpm.ok_or("a tempo is a number above 0, such as 120 or 97.5")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_spellings_give_the_same_value() {
        for text in ["0.1", " .1", "1e-1", "10%", "-20dB", "-20 DB"] {
            assert_eq!(parse_gain(text), Ok(0.1), "{text}");
        }
        for text in ["44100", "44100Hz", "44.1k", "44.1 kHz", "44.1K"] {
            assert_eq!(parse_rate(text), Ok(44_100), "{text}");
        }
        for text in ["2048", "0x800", "0X800", "2k", "2 KiB"] {
            assert_eq!(parse_bytes(text), Ok(2048), "{text}");
        }
        assert_eq!((parse_gain("+20dB"), parse_buffer("4k")), (Ok(10.0), Ok(4096)));
    }

    #[test]
    fn what_is_out_of_range_or_unclear_is_refused() {
        for text in ["", "-6", "inf", "nan", "dB", "61dB", "6k"] {
            assert!(parse_gain(text).is_err(), "{text}");
        }
        for text in ["48", "44100.5", "385k", "-48k", "48dB", "4294968k"] {
            assert!(parse_rate(text).is_err(), "{text}");
        }
        for text in ["", "-1", "1.5", "0x", "2kB", "800h"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }
}
