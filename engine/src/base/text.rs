//! Formatting of names, counts and times for display.

use std::fmt::{self, Write};

/// The text of a field that ends at its first NUL, or fills its bytes.
pub(crate) fn until_nul(field: &[u8]) -> String {
    let text = field.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}

/// A count with its noun, such as "1 frame" or "2 frames".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `0-3`, `7`, `9-12`: ascending indexes, with each unbroken run as one range.
pub fn index_ranges(indexes: &[usize]) -> Vec<String> {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    indexes.chunk_by(|index, next| index + 1 == *next).map(range).collect()
}

/// Displays text from a file with its control characters escaped, so that the text cannot send
/// commands to a terminal.
#[derive(Debug, Clone, Copy)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = String::with_capacity(self.0.len());
        for c in self.0.chars() {
            let reorders_line = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || reorders_line {
                write!(shown, "{}", c.escape_default())?;
            } else {
                shown.push(c);
            }
        }
        f.pad(&shown)
    }
}

/// Shows a count of samples as `minutes:seconds`, to the millisecond unless a precision is given.
#[derive(Debug, Clone, Copy)]
pub struct Timestamp {
    samples: u64,
    rate: u32,
}

impl Timestamp {
    /// The time that `samples` take at `rate` Hz.
    pub fn new(samples: u64, rate: u32) -> Self {
        Self { samples, rate: rate.max(1) }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = u64::from(self.rate);
        let seconds = self.samples / rate;
        write!(f, "{}:{:02}", seconds / 60, seconds % 60)?;
        match f.precision().unwrap_or(3).min(9) {
            0 => Ok(()),
            digits => {
                write!(f, ".{:0digits$}", self.samples % rate * 10u64.pow(digits as u32) / rate)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_are_shown_and_not_obeyed() {
        assert_eq!(
            Printable("é\x1b[2J\n\u{9b}\u{202e}").to_string(),
            r"é\u{1b}[2J\n\u{9b}\u{202e}"
        );
    }

    #[test]
    fn a_time_is_never_rounded_up_into_the_next_second() {
        assert_eq!(Timestamp::new(2_936_516, 44_100).to_string(), "1:06.587");
        assert_eq!(format!("{:.1}", Timestamp::new(44_100 * 60 - 1, 44_100)), "0:59.9");
    }
}
