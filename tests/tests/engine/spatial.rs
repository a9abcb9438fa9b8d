//! Sounds in 3D. As in FMOD, x is to the right, y up and z ahead.

use std::f64::consts::FRAC_1_SQRT_2 as HALF_POWER;

use fsbplay_engine::{Cone, Listener, Play, Rolloff, Space, Speakers};
use fsbplay_tests::{fsb::Entry, signal};

use crate::measure::{assert_near, frequency, peak, tone};
use crate::rig::{RATE, Rig, assert_gains, sound, steady};

/// A step from the listener, at this angle to the right of straight ahead.
fn at_angle(degrees: f32) -> [f32; 3] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [sin, 0.0, cos]
}

#[test]
fn distance_rolls_off_between_the_banks_minimum_and_maximum() {
    let track = Entry::pcm16(&signal::constant(RATE, 20_000, &[8000]));
    let sound = sound(&track.with(|track| track.distances = [2.0, 10.0]));
    let curves = [
        (Play::new(), [1.0, 1.0, 0.5, 0.2, 0.2]),
        (Play::new().rolloff(Rolloff::Linear), [1.0, 1.0, 0.75, 0.0, 0.0]),
        (Play::new().distances(1.0, 20.0), [1.0, 0.5, 0.25, 0.1, 0.05]),
    ];
    for (play, gains) in curves {
        let mut rig = Rig::stereo();
        let voice = rig.play(&sound, play.position([0.0; 3]));
        for (distance, gain) in [0.0, 2.0, 4.0, 10.0, 50.0].into_iter().zip(gains) {
            voice.set_position([0.0, 0.0, distance]).unwrap();
            assert_gains(&rig.settle(), 8000, &[gain * HALF_POWER; 2]);
        }
    }
}

#[test]
fn in_stereo_the_sine_of_the_angle_pans() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[8000]), Play::new().position([0.0; 3]));
    for degrees in [0.0, 30.0, 90.0, 150.0, 180.0, -45.0, -90.0] {
        voice.set_position(at_angle(degrees)).unwrap();
        let sin = f64::from(degrees).to_radians().sin();
        assert_gains(&rig.settle(), 8000, &[1.0 - sin, 1.0 + sin].map(|side| (side / 2.0).sqrt()));
    }
}

#[test]
fn a_stereo_source_becomes_a_point() {
    let [left_only, right_only] = [[8000, 0], [0, 8000]].map(|values| {
        let mut rig = Rig::stereo();
        rig.play(&steady(&values), Play::new().position(at_angle(30.0)));
        rig.settle()
    });
    assert_eq!(left_only, right_only);
    assert_gains(&left_only[..1], left_only[1], &[(1.0f64 / 3.0).sqrt()]);
    assert!(left_only[0] > 0);
}

#[test]
fn in_5_1_power_is_shared_between_neighbouring_speakers() {
    let places: [(f32, &[usize]); 8] = [
        (0.0, &[2]),
        (-45.0, &[0]),
        (45.0, &[1]),
        (-135.0, &[4]),
        (135.0, &[5]),
        (22.5, &[2, 1]),
        (-90.0, &[0, 4]),
        (180.0, &[4, 5]),
    ];
    let mut rig = Rig::with_speakers(Speakers::Surround51);
    let voice = rig.play(&steady(&[1000]), Play::new().position([0.0; 3]));
    for (degrees, speakers) in places {
        voice.set_position(at_angle(degrees)).unwrap();
        let share = |speaker| f64::from(speakers.contains(&speaker)) / speakers.len() as f64;
        assert_gains(&rig.settle(), 1000, &[0, 1, 2, 3, 4, 5].map(|speaker| share(speaker).sqrt()));
    }
}

#[test]
fn the_listener_moves_and_turns_only_voices_with_a_position() {
    let mut rig = Rig::stereo();
    rig.play(&steady(&[8000]), Play::new().position([10.0, 0.0, 0.0]));
    rig.play(&steady(&[800, 1600]), Play::new());
    let up = [0.0, 1.0, 0.0];
    let listeners = [
        (Listener::new([6.0, 0.0, 0.0], [0.0, 0.0, 1.0], up), [0.1, 0.45]),
        (Listener::new([8.0, 0.0, 0.0], [0.0, 0.0, -3.0], up), [0.6, 0.2]),
        (Listener::new([10.0, 0.0, 4.0], [1.0, 0.0, 0.0], up), [0.1, 0.45]),
    ];
    for (listener, gains) in listeners {
        rig.engine.set_listener(listener).unwrap();
        assert_gains(&rig.settle(), 8000, &gains);
    }
}

#[test]
fn junk_distances_in_a_bank_still_give_a_gain_between_0_and_1() {
    for distances in
        [[f32::NAN; 2], [0.0; 2], [-1.0, 5.0], [9.0, 2.0], [3.0; 2], [f32::INFINITY; 2]]
    {
        for rolloff in [Rolloff::Inverse, Rolloff::Linear] {
            let track = Entry::pcm16(&signal::constant(RATE, 2000, &[8000]));
            let mut rig = Rig::stereo();
            let play = Play::new().position([3.0, 0.0, 0.0]).rolloff(rolloff);
            rig.play(&sound(&track.with(|track| track.distances = distances)), play);
            assert!((0..=8000).contains(&rig.settle()[1]), "{distances:?}");
        }
    }
}

#[test]
fn the_doppler_shift_follows_both_speeds_along_the_line_between() {
    let (near, still) = ([0.0, 0.0, -34.0], [0.0; 3]);
    let cases = [
        (Space::new(), near, still, 340.0 / 306.0),
        (Space::new(), [0.0, 0.0, 170.0], still, 340.0 / 510.0),
        (Space::new(), [50.0, -50.0, 0.0], still, 1.0),
        (Space::new(), still, [0.0, 0.0, 34.0], 1.1),
        (Space::new(), near, near, 1.0),
        (Space::new().doppler_scale(2.0), near, still, 340.0 / 272.0),
        (Space::new().doppler_scale(0.0), near, still, 1.0),
        (Space::new().units_per_metre(10.0), near, still, 340.0 / 336.6),
        (Space::new(), [0.0, 0.0, -f32::MAX], still, 16.0),
    ];
    let mut rig = Rig::stereo();
    let voice = rig.play(&tone(1000), Play::new().position([0.0, 0.0, 1.0]));
    for (space, source, listener, pitch) in cases {
        rig.engine.set_space(space).unwrap();
        rig.engine.set_listener(Listener::default().velocity(listener)).unwrap();
        voice.set_velocity(source).unwrap();
        assert_near(frequency(&rig.left(9000)[200..]) / 1000.0 / pitch, 1.0, 1e-4);
    }
}

#[test]
fn a_tone_shifted_past_the_nyquist_frequency_does_not_fold_back() {
    let mut rig = Rig::stereo();
    rig.play(&tone(18_000), Play::new().position([0.0, 0.0, 1.0]).velocity([0.0, 0.0, -120.0]));
    assert!(peak(&rig.left(5000)[500..]) < 1e-4);
}

#[test]
fn the_rolloff_scale_and_a_live_voices_distances_change_its_gain() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[8000]), Play::new().position([5.0, 0.0, 0.0]));
    let cases = [
        (2.0, 1.0, Rolloff::Inverse, 1.0 / 9.0),
        (0.0, 1.0, Rolloff::Inverse, 1.0),
        (1.0, 2.0, Rolloff::Inverse, 0.4),
        (1.0, 0.0, Rolloff::Inverse, 0.0),
        (3.0, 0.0, Rolloff::Linear, 0.75),
    ];
    for (scale, min, rolloff, gain) in cases {
        rig.engine.set_space(Space::new().rolloff_scale(scale)).unwrap();
        voice.set_distances(min, 20.0).and(voice.set_rolloff(rolloff)).unwrap();
        assert_gains(&rig.settle(), 8000, &[0.0, gain]);
        assert_near(voice.audibility().into(), gain, 1e-6);
    }
}

#[test]
fn a_cone_is_loudest_towards_the_listener() {
    let mut rig = Rig::stereo();
    let play = Play::new().position([1.0, 0.0, 0.0]).cone(Cone::new(60.0, 180.0, 0.2), [0.0; 3]);
    let voice = rig.play(&steady(&[8000]), play);
    assert_eq!(rig.settle(), [0, 8000]);
    for (degrees_off, gain) in [(0.0, 1.0), (-29.0, 1.0), (60.0, 0.6), (90.0, 0.2), (180.0, 0.2)] {
        voice.set_direction(at_angle(degrees_off - 90.0).map(|x| 3.0 * x)).unwrap();
        assert_gains(&rig.settle(), 8000, &[0.0, gain]);
    }
    assert!(voice.set_cone(Cone::new(90.0, 60.0, 0.0)).is_err());
}

#[test]
fn a_head_relative_voice_moves_and_turns_with_the_listener() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&tone(1000), Play::new().position([-2.0, 0.0, 0.0]).head_relative());
    let still = rig.left(5000);
    let turned = Listener::new([90.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]);
    rig.engine.set_listener(turned.velocity([-30.0, 0.0, 0.0])).unwrap();
    let moving = rig.left(5000);
    assert_near(frequency(&moving), 1000.0, 0.01);
    assert_near(peak(&moving).into(), peak(&still).into(), 1e-4);
    voice.set_head_relative(false).unwrap();
    assert_eq!(peak(&rig.left(1000)[128..]), 0.0);
}

#[test]
fn with_right_handed_axes_z_points_backwards() {
    let mut rig = Rig::with_speakers(Speakers::Quad);
    rig.engine.set_space(Space::new().right_handed()).unwrap();
    let front_right = [HALF_POWER as f32, 0.0, -HALF_POWER as f32];
    rig.play(&steady(&[8000]), Play::new().position(front_right));
    rig.play(&steady(&[500]), Play::new().position(front_right).head_relative());
    assert_gains(&rig.settle(), 1, &[0.0, 8500.0, 0.0, 0.0]);
    // Facing along x, -z is to the left.
    rig.engine.set_listener(Listener::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0])).unwrap();
    assert_gains(&rig.settle(), 1, &[8000.0, 500.0, 0.0, 0.0]);
}
