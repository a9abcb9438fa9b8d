//! Which channel goes to which speaker, and how loudly. The gains are FMOD's.

use std::f64::consts::FRAC_1_SQRT_2 as HALF_POWER;

use fsbplay_engine::{Layout, Play, Speakers, Speakers::*};
use fsbplay_tests::{
    Pcm,
    fsb::{Entry, mode},
    signal,
};

use crate::rig::{RATE, Rig, assert_gains, sound, steady};

/// Sounds each channel alone, and requires its row of `gains` at the speakers.
#[track_caller]
fn assert_matrix<const N: usize>(bits: u32, play: Play, speakers: Speakers, gains: &[[f64; N]]) {
    let solos = Pcm::from_fn(RATE, gains.len(), 100 * gains.len(), |n, channel| {
        if n / 100 == channel { 4000 } else { 0 }
    });
    let mut rig = Rig::with_speakers(speakers);
    rig.play(&sound(&Entry::pcm16(&solos).with_mode(bits)), play);
    for row in gains {
        assert_gains(rig.run(100).frame(99), 4000, row);
    }
}

/// Each channel at unity to one speaker.
fn routed<const N: usize>(speakers: &[usize]) -> Vec<[f64; N]> {
    speakers.iter().map(|&to| std::array::from_fn(|n| f64::from(n == to))).collect()
}

const FIVE_ONE_TO_STEREO: [[f64; 2]; 6] =
    [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5], [0.5, 0.5], [0.5, 0.0], [0.0, 0.5]];

#[test]
fn surround_folds_down_to_stereo() {
    let [fl, fr, _, _, sl, sr] = FIVE_ONE_TO_STEREO;
    let seven_one = [&FIVE_ONE_TO_STEREO[..], &[[0.75, 0.0], [0.0, 0.75]]].concat();
    for gains in [&[[HALF_POWER; 2]][..], &[fl, fr, sl, sr], &FIVE_ONE_TO_STEREO, &seven_one] {
        assert_matrix(0, Play::new(), Stereo, gains);
    }
}

#[test]
fn an_odd_number_of_channels_folds_as_the_next_even_one() {
    let [fl, fr, _, _, sl, _] = FIVE_ONE_TO_STEREO;
    assert_matrix(0, Play::new(), Stereo, &[fl, fr, sl]);
    assert_matrix(0, Play::new(), Stereo, &FIVE_ONE_TO_STEREO[..5]);
}

#[test]
fn everything_folds_down_to_mono() {
    for gains in [&[[1.0]][..], &[[0.707]; 2], &[[1.0]; 4], &[[1.0]; 6], &[[1.0]; 8]] {
        assert_matrix(0, Play::new(), Mono, gains);
    }
}

#[test]
fn five_one_folds_down_to_quad() {
    let mut gains = routed::<4>(&[0, 1, 2, 3]);
    gains.splice(2..2, [[0.5, 0.5, 0.0, 0.0], [0.25; 4]]);
    assert_matrix(0, Play::new(), Quad, &gains);
}

#[test]
fn channels_go_to_their_own_speakers_in_wav_order() {
    assert_matrix(0, Play::new(), Surround51, &routed::<6>(&[0, 1]));
    assert_matrix(0, Play::new(), Surround51, &routed::<6>(&[0, 1, 4, 5]));
    assert_matrix(0, Play::new(), Surround51, &routed::<6>(&[0, 1, 2, 3, 4, 5, 4, 5]));
    // A WAV file has the backs before the sides, and a bank has them after.
    assert_matrix(0, Play::new(), Surround71, &routed::<8>(&[0, 1, 2, 3, 6, 7, 4, 5]));
}

#[test]
fn pro_tools_order_comes_from_its_bit_or_from_the_caller() {
    let order = routed::<6>(&[0, 2, 1, 4, 5, 3]);
    assert_matrix(mode::PRO_TOOLS, Play::new(), Surround51, &order);
    assert_matrix(0, Play::new().layout(Layout::ProTools), Surround51, &order);
}

#[test]
fn stems_sum_at_unity_each_with_its_gain() {
    let play = Play::new().stem_gains(&[0.5, 0.0]);
    let gains =
        [[0.5, 0.0], [0.0, 0.5], [0.0; 2], [0.0; 2], [1.0, 0.0], [0.0, 1.0], [HALF_POWER; 2]];
    assert_matrix(mode::ALL_STEREO, play.clone(), Stereo, &gains);
    let gains = [[0.5 * HALF_POWER; 2], [0.0; 2], [HALF_POWER; 2]];
    assert_matrix(mode::ALL_MONO, play, Stereo, &gains);
}

#[test]
fn more_than_8_channels_play_only_as_stems() {
    assert!(Rig::stereo().engine.play(&steady(&[1; 9]), Play::new()).is_err());
    assert_matrix(0, Play::new().layout(Layout::Stems), Stereo, &routed::<2>(&[0, 1].repeat(16)));
}

#[test]
fn pan_keeps_the_power_of_mono_and_turns_down_the_far_side_of_stereo() {
    let left = || Play::new().pan(-0.5);
    let stereo = [[1.0, 0.0], [0.0, 0.5]];
    assert_matrix(0, left(), Stereo, &[[0.75f64.sqrt(), 0.5]]);
    assert_matrix(0, left(), Stereo, &stereo);
    assert_matrix(mode::ALL_STEREO, left(), Stereo, &stereo.repeat(3));
    assert_matrix(0, left(), Stereo, &FIVE_ONE_TO_STEREO);
}

#[test]
fn the_banks_volume_and_pan_hold_until_the_caller_gives_others() {
    let track = Entry::pcm16(&signal::constant(RATE, 2000, &[8000; 2]))
        .with(|track| (track.volume, track.pan) = (51, 204));
    let plays = [
        (Play::new(), [0.08, 0.2]),
        (Play::new().volume(1.0), [0.4, 1.0]),
        (Play::new().pan(0.0), [0.2, 0.2]),
        (Play::new().raw(), [1.0, 1.0]),
    ];
    for (play, gains) in plays {
        let mut rig = Rig::stereo();
        rig.play(&sound(&track), play);
        assert_gains(&rig.settle(), 8000, &gains);
    }
}

#[test]
fn the_mix_is_not_limited_and_its_peak_is_reported() {
    let mut rig = Rig::stereo();
    rig.play(&steady(&[-16_384; 6]), Play::new().layout(Layout::Stems));
    rig.settle();
    assert_eq!((rig.output.last(), rig.engine.stats().peak), (Some(&-1.5), 1.5));
}
