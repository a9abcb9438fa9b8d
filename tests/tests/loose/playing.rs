//! Seeks and loops give the samples of a straight decode, streamed or not and in any block size.

use std::sync::LazyLock;

use fsbplay_engine::{Bank, LoopPoints, Looping, Play, Sound};
use fsbplay_tests::loose::{every_kind, ffmpeg, lame};
use fsbplay_tests::signal;
use proptest::prelude::*;

use crate::rig::{RATE, music, once, open, raw, render};

/// Long enough that each codec has a file of over 256 KiB, which is streamed.
const FRAMES: usize = 290_000;

struct Kind {
    name: &'static str,
    file: Vec<u8>,
    straight: Vec<f32>,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let hiss = signal::noise(RATE, 2, FRAMES, 1);
    let mut pcm = music(2, FRAMES);
    pcm.samples.iter_mut().zip(hiss.samples).for_each(|(sample, hiss)| *sample += hiss / 16);
    let mut files = every_kind(&pcm);
    files.push(("streamed MP3", lame("-b 320", &pcm)));
    files.push(("streamed Ogg", ffmpeg("-q:a 10", "ogg", &pcm)));
    let kind = |(name, file): (_, Vec<u8>)| {
        let sound = Bank::from_bytes(file.clone()).unwrap().sound(0).unwrap();
        Kind { name, file, straight: raw(&sound, once()) }
    };
    files.into_iter().map(kind).collect()
});

impl Kind {
    /// A new one each time, so that a seek is also the first to need the index.
    fn sound(&self) -> Sound {
        open(&self.file)
    }

    fn frames(&self, range: std::ops::Range<usize>) -> &[f32] {
        &self.straight[2 * range.start..2 * range.end]
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn a_seek_is_exact_in_any_block_size(
        seek in prop_oneof![0..3000usize, 0..FRAMES - 3000, Just(FRAMES - 3000)],
        block in 1..1500usize,
    ) {
        for kind in &*KINDS {
            let heard = render(&kind.sound(), once().seek(seek as u64), 3000, block);
            prop_assert!(heard == kind.frames(seek..seek + 3000), "{}", kind.name);
        }
    }

    #[test]
    fn a_loop_is_exact_in_any_block_size(
        start in prop_oneof![Just(0), 0..FRAMES - 3000],
        length in prop_oneof![Just(1152), 2..3000usize],
        block in 1..1500usize,
    ) {
        let points = LoopPoints::new(start as u64, (start + length - 1) as u64);
        for kind in &*KINDS {
            let play = Play::new().looping(Looping::Forever).loop_points(points).seek(start as u64);
            let heard = render(&kind.sound(), play, 3 * length, block);
            prop_assert!(heard == kind.frames(start..start + length).repeat(3), "{}", kind.name);
        }
    }
}

#[test]
fn a_file_plays_its_own_loop_and_then_its_end() {
    for kind in
        KINDS.iter().filter(|kind| !kind.name.contains("MP3") && kind.name != "streamed Ogg")
    {
        let play = Play::new().looping(Looping::Passes(2)).seek(700);
        let expected = [kind.frames(700..1500), kind.frames(300..4000)].concat();
        assert!(render(&kind.sound(), play, 4500, 480) == expected, "{}", kind.name);
    }
}
