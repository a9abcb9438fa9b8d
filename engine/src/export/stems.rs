//! Splits a track's channels into one file for each stem.

use crate::base::error::Result;
use crate::control::play::Play;
use crate::format::info::Layout;
use crate::sound::handle::Sound;

/// The channels of each stem. Those that no stem plays, such as the ones that a Wii stream's track
/// list leaves out, follow in pairs.
pub(super) fn channels_of_each(sound: &Sound) -> Result<Vec<Vec<usize>>> {
    let layout = match sound.info().layout {
        Layout::MonoStems => Layout::MonoStems,
        _ => Layout::Stems,
    };
    let played = Play::new().layout(layout).stems(sound)?;
    let mut stems = Vec::from_iter(played.into_iter().map(|stem| stem.channels));
    let is_left_out = |channel: &usize| !stems.iter().any(|stem| stem.contains(channel));
    let left_out = Vec::from_iter((0..sound.channels()).filter(is_left_out));
    stems.extend(left_out.chunk_by(|left, right| left / 2 == right / 2).map(Vec::from));
    Ok(stems)
}

/// The `wanted` channels of a `block` of `channels`.
pub(super) fn pick<'a>(
    block: &'a [f32],
    channels: usize,
    wanted: &[usize],
    scratch: &'a mut Vec<f32>,
) -> &'a [f32] {
    if wanted.iter().copied().eq(0..channels) {
        return block;
    }
    scratch.clear();
    for frame in block.chunks_exact(channels) {
        scratch.extend(wanted.iter().map(|&channel| frame[channel]));
    }
    scratch
}
