//! The loop in the comments of an Ogg Vorbis or FLAC file.

use crate::base::text::Printable;
use crate::format::info::LoopMode;
use crate::format::loose::marks::{Marks, StatedLoop};

/// Reads a comment block, for audio at `rate`.
pub(super) fn marks(block: &[u8], rate: u32) -> Marks {
    Marks {
        stated_loop: stated_loop(block, rate).unwrap_or_else(StatedLoop::Unusable),
        ..Marks::default()
    }
}

fn stated_loop(block: &[u8], rate: u32) -> Result<StatedLoop, String> {
    let find = |name: &str| {
        let value = comments(block).find_map(|comment| value_of(comment, name));
        let unreadable =
            |value| format!("has {name}={}, which is no sample or time", Printable(value));
        value.map(|value| samples(value, rate).ok_or_else(|| unreadable(value))).transpose()
    };
    let (start, length, end) = (find("LOOPSTART")?, find("LOOPLENGTH")?, find("LOOPEND")?);
    if start.or(length).or(end).is_none() {
        return Ok(StatedLoop::None);
    }
    let start = start.unwrap_or(0);
    // A length or an end of 0 stands for the end of the audio.
    let by_length = length.filter(|&length| length > 0).map(|length| start.saturating_add(length));
    Ok(StatedLoop::Loop {
        start,
        end: by_length.or(end.filter(|&end| end > 0)),
        mode: LoopMode::Forward,
    })
}

/// The encoder's name and a count come first. Each text follows its length.
fn comments(mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn number(block: &mut &[u8]) -> Option<usize> {
        Some(u32::from_le_bytes(block.split_off(..4)?.try_into().ok()?) as usize)
    }
    fn text<'a>(block: &mut &'a [u8]) -> Option<&'a [u8]> {
        number(block).and_then(|length| block.split_off(..length))
    }
    let count = text(&mut block).and_then(|_| number(&mut block));
    (0..count.unwrap_or(0)).map_while(move |_| text(&mut block))
}

/// Names are in any case, and may be written as `LOOP_START`.
fn value_of<'a>(comment: &'a [u8], name: &str) -> Option<&'a str> {
    let (own_name, value) = str::from_utf8(comment).ok()?.split_once('=')?;
    own_name.replace(['_', '-'], "").eq_ignore_ascii_case(name).then(|| value.trim())
}

/// A number of samples, or a time such as `1:02.5`.
fn samples(value: &str, rate: u32) -> Option<u64> {
    if !value.contains(':') {
        return value.parse().ok();
    }
    let part = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
    let seconds = value.split(':').try_fold(0.0, |sum, text| Some(60.0 * sum + part(text)?))?;
    Some((seconds * f64::from(rate)).round() as u64)
}
