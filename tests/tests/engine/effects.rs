//! Filters, reverb, the limiter and the host's callback, by what is heard.

use std::f64::consts::PI;
use std::sync::Arc;

use fsbplay_engine::{Config, Group, Looping, Play, Result, Speakers, Voice};

use crate::measure::*;
use crate::rig::{RATE, Rig, noise, sound, steady};

fn rig_with_group() -> (Rig, Group) {
    let rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    (rig, group)
}

/// The gain in decibels of a second-order Butterworth filter made by the bilinear transform.
fn butterworth(is_low: bool, cutoff_hz: f32, hz: u32) -> f64 {
    let warped = |hz: f64| (PI * hz / f64::from(RATE)).tan();
    let ratio = warped(hz.into()) / warped(cutoff_hz.into());
    -10.0 * (1.0 + ratio.powi(if is_low { 4 } else { -4 })).log10()
}

type SetCutoff = fn(&Voice, &Group, f32) -> Result<()>;

/// Each filter, and whether it is a low-pass.
const FILTERS: [(SetCutoff, bool); 4] = [
    (|voice, _, hz| voice.set_lowpass(hz), true),
    (|voice, _, hz| voice.set_highpass(hz), false),
    (|_, group, hz| group.set_lowpass(hz), true),
    (|_, group, hz| group.set_highpass(hz), false),
];

#[test]
fn every_filter_has_butterworths_response() {
    for hz in [100, 1000, 4000, 15_000] {
        let tone = tone(hz);
        for (set, is_low) in FILTERS {
            let (mut rig, group) = rig_with_group();
            let voice = rig.play(&tone, Play::new().group(&group));
            for cutoff in [1000.0, 60.0, 12_000.0] {
                set(&voice, &group, cutoff).unwrap();
                rig.run(6000);
                assert_near(tone_decibels(&rig.left(4410)), butterworth(is_low, cutoff, hz), 0.02);
            }
        }
    }
}

#[test]
fn a_filter_that_is_turned_on_swept_and_turned_off_makes_no_click() {
    for (set, _) in FILTERS {
        let (mut rig, group) = rig_with_group();
        let voice = rig.play(&tone(200), Play::new().group(&group));
        rig.run(1000);
        let steady_bend = sharpest_bend(&rig.left(1000));
        let mut heard = rig.left(33);
        for cutoff in [100.0, 5000.0, 50.0, 0.0] {
            set(&voice, &group, cutoff).unwrap();
            heard.extend(rig.left(2033));
        }
        assert!(
            sharpest_bend(&heard) < 4.0 * steady_bend,
            "{}",
            sharpest_bend(&heard) / steady_bend
        );
        assert!(peak(&heard) < 0.6);
    }
}

#[test]
fn a_filter_set_before_the_start_is_there_from_the_first_sample() {
    let mut rig = Rig::stereo();
    rig.play(&tone(15_000), Play::new().lowpass(200.0));
    rig.play(&tone(20), Play::new().highpass(15_000.0));
    // Only the abrupt start of each tone gets through, 40 dB down.
    assert!(peak(&rig.left(2000)) < 0.005);
}

#[test]
fn once_its_effects_are_off_a_group_sounds_bit_for_bit_as_if_it_had_never_had_any() {
    let [plain, restored] = [false, true].map(|has_effects| {
        let (mut rig, group) = rig_with_group();
        group.set_volume(0.3).unwrap();
        for seed in [1, 2] {
            rig.play(&sound(&noise(60_000, seed)), Play::new().group(&group).volume(0.7));
        }
        for amount in [f32::from(has_effects), 0.0] {
            group.set_lowpass(900.0 * amount).unwrap();
            group.set_reverb(0.5 * amount, 2.0).unwrap();
            group.set_limiter(0.05 * amount).unwrap();
            rig.run(20_000);
        }
        (rig.left(5000), rig.output)
    });
    assert!(plain.0 == restored.0 && plain.1 != restored.1);
}

#[test]
fn a_groups_effects_reach_the_groups_below_it_and_no_others() {
    let (mut rig, outer) = rig_with_group();
    let inner = outer.child().unwrap().child().unwrap();
    rig.play(&tone(1000), Play::new().group(&inner).pan(-1.0));
    rig.play(&tone(1000), Play::new().pan(1.0));
    [outer.set_lowpass(1000.0), inner.set_highpass(1000.0)].into_iter().for_each(Result::unwrap);
    for group in [&outer, &inner, &inner.parent().unwrap(), &rig.engine.master()] {
        group.set_volume(0.5).unwrap();
    }
    rig.run(2000);
    let heard = rig.run(4410);
    assert_near(tone_decibels(&heard.pick(&[0]).to_f32()), -6.02 - 4.0 * 6.02, 0.02);
    assert_near(tone_decibels(&heard.pick(&[1]).to_f32()), -6.02, 0.02);
}

/// The reverberation of one impulse on each channel, without the impulse itself.
fn reverb_response(config: Config, decay_seconds: f32, seconds: f32) -> Vec<Vec<f32>> {
    let mut rig = Rig::new(config);
    rig.engine.master().set_reverb(1.0, decay_seconds).unwrap();
    let voice = rig.play(&impulse(), Play::new());
    let (rate, channels) = (rig.engine.rate(), rig.engine.speakers().channels());
    rig.run((seconds * rate as f32) as usize);
    let tail = &rig.output[channels * voice.end_frame().unwrap() as usize..];
    Vec::from_iter((0..channels).map(|it| tail[it..].iter().step_by(channels).copied().collect()))
}

#[test]
fn the_reverb_falls_by_60_db_in_its_decay_time_at_any_rate() {
    for (rate, decay) in [(RATE, 0.4), (RATE, 1.0), (RATE, 3.0), (22_050, 1.0), (96_000, 0.7)] {
        let response = reverb_response(Config::new(rate), decay, 1.2 * decay);
        assert_near(decay_seconds(&response[0], rate) / f64::from(decay), 1.0, 0.1);
    }
}

#[test]
fn the_reverb_is_dense_wide_and_as_loud_at_any_decay() {
    let [short, long] = [0.3, 2.0].map(|decay| reverb_response(Config::new(RATE), decay, decay));
    assert_near(10.0 * (energy(&short[0]) / energy(&long[0])).log10(), 0.0, 1.5);
    let [left, right] = [&long[0], &long[1]];
    let correlation: f64 = left.iter().zip(right).map(|(&a, &b)| f64::from(a * b)).sum();
    assert!(correlation.abs() < 0.1 * energy(left));
    // A third of Gaussian noise lies beyond its standard deviation. Of single echoes far less does.
    let late = &left[6000..8000];
    let deviation = (energy(late) / late.len() as f64).sqrt() as f32;
    assert_near(late.iter().filter(|it| it.abs() > deviation).count() as f64 / 2000.0, 0.317, 0.04);
}

#[test]
fn the_reverb_fills_every_speaker_but_the_subwoofer() {
    let response = reverb_response(Config::new(RATE).speakers(Speakers::Surround51), 0.5, 0.5);
    for (channel, samples) in response.iter().enumerate() {
        assert_near(energy(samples) / energy(&response[0]), f64::from(channel != 3), 0.35);
    }
}

#[test]
fn a_tail_rings_on_after_its_group_is_dropped_and_then_frees_the_group() {
    let (mut rig, group) = rig_with_group();
    let token = Arc::new(());
    let held = Arc::clone(&token);
    group.set_reverb(1.0, 0.5).unwrap();
    group.set_callback(move |_| _ = &held).unwrap();
    rig.play(&impulse(), Play::new().group(&group));
    drop(group);
    rig.run(1000);
    rig.engine.master().child().unwrap().set_volume(0.0).unwrap();
    assert_near(decay_seconds(&rig.left(30_000), RATE), 0.5, 0.05);
    rig.run(20_000);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_groups_volume_and_mute_come_after_its_reverb() {
    let (mut rig, group) = rig_with_group();
    group.set_reverb(1.0, 5.0).unwrap();
    rig.play(&impulse(), Play::new().group(&group));
    let before = peak(&rig.left(10_000)[5000..]);
    group.set_muted(true).unwrap();
    let heard = rig.left(1000);
    assert!(peak(&heard[..64]) > 0.1 * before && peak(&heard[128..]) == 0.0);
}

/// Work on a denormal is slow, and cannot be timed in a test. But a decaying state would show some.
#[test]
fn tails_reach_zero_without_passing_through_denormals() {
    let (mut rig, group) = rig_with_group();
    [group.set_lowpass(300.0), group.set_highpass(200.0), group.set_reverb(1.0, 0.1)]
        .into_iter()
        .for_each(Result::unwrap);
    rig.play(&impulse(), Play::new().group(&group));
    let heard = rig.left(80_000);
    assert!(peak(&heard[2000..4000]) > 0.0 && peak(&heard[70_000..]) == 0.0);
    assert!(!heard.iter().any(|sample| sample.is_subnormal()));
}

#[test]
fn the_limiter_holds_its_ceiling_cleanly_and_leaves_quiet_sound_alone() {
    let [plain, limited] = [0.0, 0.9].map(|ceiling| {
        let mut rig = Rig::stereo();
        rig.engine.master().set_limiter(ceiling).unwrap();
        let voice = rig.play(&tone(100), Play::new());
        [1.0, 8.0, 1.0].map(|volume| {
            voice.set_volume(volume).unwrap();
            rig.left(22_050)
        })
    });
    assert!(plain[0] == limited[0] && plain[2][15_000..] == limited[2][15_000..]);
    assert!(peak(&plain[1]) > 3.9 && peak(&limited[1]) == 0.9);
    let distortion =
        plain[1].iter().zip(&limited[1]).map(|(plain, limited)| plain * 0.225 - limited);
    assert!(peak(&Vec::from_iter(distortion)[1000..]) < 0.002);
}

#[test]
fn a_callback_changes_its_groups_frames_until_it_is_cleared() {
    let (mut rig, group) = rig_with_group();
    rig.play(&steady(&[8000, 2000]), Play::new().group(&group));
    rig.play(&steady(&[100, 0]), Play::new());
    group.set_volume(0.5).unwrap();
    group.set_callback(|frames| frames.chunks_mut(2).for_each(<[f32]>::reverse)).unwrap();
    assert_eq!(rig.settle(), [1100, 4000]);
    group.set_callback(|frames| frames.fill(f32::NAN)).unwrap();
    assert_eq!(rig.settle(), [100, 0]);
    assert!(group.has_callback());
    group.clear_callback().unwrap();
    assert_eq!(rig.settle(), [4100, 1000]);
}

#[test]
fn extreme_settings_give_finite_sound_at_any_rate() {
    for rate in [100, 8000, 384_000] {
        let mut rig = Rig::new(Config::new(rate));
        let master = rig.engine.master();
        rig.play(&sound(&noise(5000, 1)), Play::new().looping(Looping::Forever).volume(1000.0));
        for (hz, decay) in [(f32::MAX, 60.0), (1e-30, 0.1), (rate as f32 / 2.0, 60.0)] {
            [master.set_lowpass(hz), master.set_highpass(hz / 2.0), master.set_reverb(1.0, decay)]
                .into_iter()
                .for_each(Result::unwrap);
            assert!(peak(&rig.left(500)) < 10_000.0);
        }
    }
}
