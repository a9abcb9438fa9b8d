//! Files that are cut off or damaged.

use fastrand::Rng;
use fsbplay_engine::{Bank, Looping, Play, Warning};
use fsbplay_tests::loose::{every_kind, seal_ogg_pages};

use crate::rig::{decoded, music, once, open, raw, render, warnings};

#[test]
fn a_cut_off_file_plays_what_is_left_with_a_warning() {
    for (kind, file) in every_kind(&music(2, 150_000)) {
        let sound = open(&file[..file.len() * 2 / 3 + 1]);
        let (whole, left) = (decoded(&file), raw(&sound, once()));
        assert!(whole.starts_with(&left), "{kind}");
        assert!((whole.len() / 4..whole.len() * 3 / 4).contains(&left.len()), "{kind}");
        assert!(
            matches!(warnings(&sound)[..], [Warning::Truncated { .. }]),
            "{kind}: {:?}",
            warnings(&sound)
        );
    }
}

#[test]
fn a_file_that_lacks_only_its_last_bytes_is_cut_off_too() {
    for (kind, file) in every_kind(&music(2, 10_000)) {
        let found = warnings(&open(&file[..file.len() - 140]));
        assert!(
            found.iter().any(|it| matches!(it, Warning::Truncated { .. })),
            "{kind}: {found:?}"
        );
    }
}

/// Harms the headers, the marks at the end, or anything.
fn harm(file: &mut Vec<u8>, rng: &mut Rng) {
    let at = match rng.u8(..4) {
        0 => rng.usize(..file.len().min(200)),
        1 => file.len() - 1 - rng.usize(..file.len().min(200)),
        _ => rng.usize(..file.len()),
    };
    let end = file.len().min(at + rng.usize(1..9));
    match rng.u8(..8) {
        0 => file.truncate(at + 1),
        1 => drop(file.drain(at + 1..end)),
        2 => file[at..end].fill(0xFF),
        3 => file[at..end].fill(0),
        _ => file[at] ^= 1 << rng.u8(..8),
    }
}

#[test]
fn a_damaged_file_is_refused_or_renders_without_the_heap() {
    let (kinds, mut rng, mut played) = (every_kind(&music(2, 6000)), Rng::with_seed(1), 0);
    for (_, file) in kinds.iter().cycle().take(1500) {
        let mut file = file.clone();
        (0..rng.u8(1..4)).for_each(|_| harm(&mut file, &mut rng));
        if rng.bool() {
            seal_ogg_pages(&mut file);
        }
        let Ok(sound) = Bank::from_bytes(file).and_then(|bank| bank.sound(0)) else { continue };
        let seek = rng.u64(..sound.samples().unwrap().max(1));
        let looping = if rng.bool() { Looping::Forever } else { Looping::Off };
        let heard = render(&sound, Play::new().looping(looping).seek(seek), 3000, 1000);
        assert!(heard.iter().all(|sample| sample.is_finite()));
        played += 1;
    }
    assert!(played > 1000, "only {played} played");
}
