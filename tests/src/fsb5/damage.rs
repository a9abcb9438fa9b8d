//! Small files of every form, and random damage to them.

use fastrand::Rng;

use super::{Fsb5, StudioForm, every_codec, studio_bank};
use crate::fsb::Cipher;
use crate::signal;

/// The key of the encrypted forms.
pub const KEY: &[u8] = b"fuzzing";

/// A bank in each codec, then Vorbis in each form of file.
pub fn every_form() -> Vec<Vec<u8>> {
    let tracks = |channels, frames| every_codec(&signal::music(44_100, channels, frames, 1));
    let marked = tracks(2, 1500).into_iter().map(|it| it.with_loop(100, 1200));
    let marked = Vec::from_iter(marked.map(|it| it.with_startpoints(&[(700, "b"), (0, "a")])));
    let [mono, wide] = [1, 4].map(|channels| tracks(channels, 6000).pop().unwrap());
    let vorbis = Fsb5::new([mono, marked.last().unwrap().clone(), wide]);
    let (plain, other) = (vorbis.bytes(), marked[7].bank());
    let encrypted = Cipher::ReverseThenXor.encrypt(&plain, KEY);
    let forms = [
        Fsb5 { version: 0, has_names: false, ..vorbis }.bytes(),
        [&plain[..], &other].concat(),
        studio_bank(StudioForm::Current, &[plain.clone(), other.clone()]),
        studio_bank(StudioForm::Version28, &[other, plain]),
        studio_bank(StudioForm::Current, std::slice::from_ref(&encrypted)),
        encrypted,
    ];
    marked.iter().map(|track| track.bank()).chain(forms).collect()
}

/// `file` with up to five cuts, holes, overwritten runs and flipped bits, half of them near its start.
pub fn damaged(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..rng.u8(1..=5) {
        let reach = if rng.bool() { file.len().min(256) } else { file.len() };
        let at = rng.usize(..reach);
        let end = file.len().min(at + rng.usize(1..40));
        match rng.u8(..12) {
            0 => file.truncate(at + 1),
            1 => drop(file.drain(at + 1..end)),
            2 => file[at..end].fill(0xFF),
            3 => file[at..end].fill(0),
            4 => rng.fill(&mut file[at..end]),
            _ => file[at] ^= 1 << rng.u8(..8),
        }
    }
    file
}
