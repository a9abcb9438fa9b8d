//! Reads a WAV file as editors and converters write it.

use super::Fold;
use crate::{Error, Result};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;

/// The file's rate, and its channels folded into one.
pub(super) fn read_mono(file: &[u8]) -> Result<(u32, Fold, Vec<f32>)> {
    if !matches!(file.get(..4), Some(b"RIFF" | b"RF64")) || file.get(8..12) != Some(b"WAVE") {
        return Err(Error::invalid("this is not a WAV file"));
    }
    let lacks = |what| Error::corrupt("the WAV file", format!("it has no {what} chunk"));
    let format = chunk(file, b"fmt ").filter(|it| it.len() >= 16).ok_or_else(|| lacks("format"))?;
    let data = chunk(file, b"data").ok_or_else(|| lacks("data"))?;
    let word =
        |at: usize| format.get(at..at + 2).map_or(0, |it| u16::from_le_bytes([it[0], it[1]]));
    let (channels, rate) = (usize::from(word(2)), u32::from(word(4)) | u32::from(word(6)) << 16);
    if !(1..=2).contains(&channels) {
        let problem = format!("it has {channels} channels, and a stem's source is mono or stereo");
        return Err(Error::invalid(problem));
    }

    let coding = if word(0) == EXTENSIBLE { word(24) } else { word(0) };
    // The block's size tells the container: 24 bits may sit in four bytes.
    let sample_bytes = usize::from(word(12)) / channels;
    let decode: fn(&[u8]) -> f32 = match (coding, sample_bytes) {
        (PCM, 1) => |bytes| (f32::from(bytes[0]) - 128.0) / 128.0,
        (PCM, 2..=4) => |bytes| {
            let top_aligned = bytes.iter().fold(0, |low, &byte| low >> 8 | u32::from(byte) << 24);
            top_aligned.cast_signed() as f32 / 2_147_483_648.0
        },
        (FLOAT, 4) => |bytes| bytes.try_into().map_or(0.0, f32::from_le_bytes),
        (FLOAT, 8) => |bytes| bytes.try_into().map_or(0.0, f64::from_le_bytes) as f32,
        _ => return Err(Error::unsupported("it is a compressed WAV; save it as PCM or float")),
    };
    let frames = data.chunks_exact(sample_bytes * channels).map(|frame| {
        let sample = |bytes: &[u8]| Some(decode(bytes)).filter(|it| it.is_finite()).unwrap_or(0.0);
        let (left, right) = frame.split_at(sample_bytes);
        (sample(left), (channels == 2).then(|| sample(right)))
    });
    let fold = Fold::suiting(frames.clone());
    Ok((rate, fold, frames.map(|frame| fold.apply(frame)).collect()))
}

fn chunk<'a>(file: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = file.get(12..)?;
    loop {
        let (tag, after_tag) = rest.split_first_chunk::<4>()?;
        let (size, body) = after_tag.split_first_chunk()?;
        let size = u32::from_le_bytes(*size) as usize;
        if tag == wanted {
            // A file written to a pipe states no size, or an impossible one.
            return Some(body.get(..size).filter(|_| size > 0).unwrap_or(body));
        }
        rest = body.get(size.checked_next_multiple_of(2)?..)?;
    }
}
