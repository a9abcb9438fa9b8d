//! TIME on the command line.

use std::str::FromStr;
use std::time::Duration;

use fsbplay_engine::LoopPoints;

/// A position or a length, which becomes samples once the rate is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Clock(Duration),
    Samples(u64),
}

impl Time {
    /// The nearest whole number of samples at `rate` Hz.
    pub fn samples(self, rate: u32) -> u64 {
        match self {
            Self::Samples(samples) => samples,
            Self::Clock(time) => {
                let samples = (time.as_nanos() * u128::from(rate) + 500_000_000) / 1_000_000_000;
                samples.try_into().unwrap_or(u64::MAX)
            }
        }
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let time = match text.strip_suffix("smp") {
            Some(samples) => samples.trim_end().parse().ok().map(Self::Samples),
            None => clock(&text).or_else(|| with_units(&text)).map(Self::Clock),
        };
        time.ok_or(
            "a time is seconds (66.5 or 66.5s), minutes and seconds (1:06.5) or samples (2936516smp)",
        )
    }
}

/// `83s`, `500ms` or `1m23s`: numbers, each with a smaller unit than the one before.
fn with_units(mut text: &str) -> Option<Duration> {
    const UNITS: [(&[&str], f64); 4] =
        [(&["h"], 3600.0), (&["m", "min"], 60.0), (&["s", "sec"], 1.0), (&["ms"], 0.001)];
    let (mut units, mut seconds) = (UNITS.iter(), 0.0);
    loop {
        let (number, rest) = text.split_at(text.find(char::is_alphabetic)?);
        text = rest.trim_start_matches(char::is_alphabetic);
        let (_, multiplier) =
            units.find(|(names, _)| names.contains(&&rest[..rest.len() - text.len()]))?;
        seconds += number.trim().parse().ok().filter(|&number: &f64| number >= 0.0)? * multiplier;
        if text.is_empty() {
            return Duration::try_from_secs_f64(seconds).ok();
        }
    }
}

/// Seconds, after any minutes and hours.
fn clock(text: &str) -> Option<Duration> {
    let fields: Vec<_> = text.split(':').collect();
    let mut seconds = 0.0;
    for (place, field) in fields.iter().enumerate() {
        let is_last = place + 1 == fields.len();
        let value: f64 = field.parse().ok()?;
        let is_plain = field.chars().all(|c| c.is_ascii_digit() || c == '.' && is_last);
        if !is_plain || place > 2 || place > 0 && value >= 60.0 {
            return None;
        }
        seconds = seconds * 60.0 + value;
    }
    Duration::try_from_secs_f64(seconds).ok()
}

/// `TIME..TIME`.
#[derive(Clone, Copy)]
pub struct TimeRange(Time, Time);

impl TimeRange {
    pub fn loop_points(self, rate: u32) -> LoopPoints {
        LoopPoints::new(self.0.samples(rate), self.1.samples(rate))
    }
}

impl FromStr for TimeRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (start, end) = text.split_once("..").ok_or("give two times, as in 4.5..1:06")?;
        Ok(Self(start.parse()?, end.parse()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_spellings_give_the_nearest_sample() {
        let plain = ["66.5", "1:06.5", "0:01:06.5", "2932650smp", "66.49999"];
        let with_units = ["66.5s", "66.5 S", "66500ms", "1m6.5s", "0h 1min 6.5sec", "2932650 SMP"];
        for text in plain.into_iter().chain(with_units) {
            assert_eq!(text.parse::<Time>().unwrap().samples(44_100), 2_932_650, "{text}");
        }
    }

    #[test]
    fn what_is_no_time_is_refused() {
        for text in
            ["", "-1", "nan", "inf", "1e3", "1:75", "1.5:00", "1:", "1.5smp", "1:1:1:1", "1,5"]
        {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        for text in ["s", "-1s", "1m30", "1s1m", "1s1s", "1m-5s", "3days"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }
}
