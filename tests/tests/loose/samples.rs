//! Sounds made of the program's own samples.

use fsbplay_engine::{Error, Looping, Play, Sound};

use crate::rig::{RATE, music, once, raw, render};

#[test]
fn they_play_once_as_given_and_loop_when_asked() {
    let pcm = music(3, 1000);
    let floats = Sound::from_samples(pcm.to_f32(), 3, RATE).unwrap();
    let integers = Sound::from_samples_i16(pcm.samples.clone(), 3, RATE).unwrap();
    for sound in [floats, integers] {
        assert!(raw(&sound, Play::as_game(&sound)) == pcm.to_f32());
        let looped = render(&sound, Play::new().looping(Looping::Forever).seek(400), 1600, 256);
        assert!(looped == pcm.cut(400..).then(&pcm).to_f32());
    }
}

#[test]
fn a_sample_that_is_not_finite_is_silent() {
    let sound = Sound::from_samples([0.5, f32::NAN, f32::INFINITY, -2.0], 1, RATE).unwrap();
    assert_eq!(raw(&sound, once()), [0.5, 0.0, 0.0, -2.0]);
}

#[test]
fn an_impossible_shape_is_refused() {
    for (channels, rate) in [(0, RATE), (33, RATE), (1, 0)] {
        assert!(matches!(Sound::from_samples([0.0; 66], channels, rate), Err(Error::Limit { .. })));
    }
    assert!(matches!(Sound::from_samples([0.0; 5], 2, RATE), Err(Error::Invalid { .. })));
}
