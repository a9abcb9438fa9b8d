//! Every codec gives its samples, from anywhere and in blocks of any size.

use std::sync::LazyLock;

use fsbplay_engine::{LoopPoints, Looping, Play, Sound};
use fsbplay_tests::fsb5::every_codec;
use proptest::prelude::*;

use crate::heard;
use crate::rig::{music, once, open, raw, render, warnings};

#[test]
fn every_codec_gives_its_samples_in_any_number_of_channels() {
    for channels in [1, 2, 4, 6] {
        for track in every_codec(&music(channels, 5000)) {
            let (sound, name) = (open(&track.bank()), String::from_utf8_lossy(&track.name));
            assert_eq!(Some(sound.info().audio.unwrap().codec.name()), name.split(' ').next());
            let what = format!("{name} in {channels} channels");
            heard(&sound).assert_within(track.tolerance, &track.decoded, &what);
            assert_eq!(warnings(&sound), [], "{what}");
        }
    }
}

/// Each codec's sound, and all of its samples.
static SOUNDS: LazyLock<Vec<(Sound, Vec<f32>)>> = LazyLock::new(|| {
    let tracks = [2, 4].into_iter().flat_map(|channels| every_codec(&music(channels, 20_000)));
    tracks.map(|track| open(&track.bank())).map(|it| (it.clone(), raw(&it, once()))).collect()
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_seek_gives_what_decoding_straight_through_gives(seek in 0..19_000usize, block in 1..1200usize) {
        for (sound, whole) in &*SOUNDS {
            let (found, width) = (render(sound, once().seek(seek as u64), 900, block), sound.channels());
            prop_assert!(found == whole[seek * width..][..900 * width], "{}", sound.info().name);
        }
    }

    #[test]
    fn a_loop_repeats_those_samples(start in 1..17_000usize, length in 2..2500usize, block in 1..1200usize) {
        for (sound, whole) in &*SOUNDS {
            let points = LoopPoints::new(start as u64, (start + length - 1) as u64);
            let play = Play::new().looping(Looping::Forever).loop_points(points).seek(start as u64);
            let (found, width) = (render(sound, play, 3000, block), sound.channels());
            let expected = whole[start * width..][..length * width].iter().cycle().take(3000 * width);
            prop_assert!(found.iter().eq(expected), "{}", sound.info().name);
        }
    }
}
