//! Every change arrives, and none clicks.

use std::time::Duration;

use fsbplay_engine::{Config, Error, Group, Listener, Play, Resampler, Result, Voice};
use fsbplay_tests::{Pcm, fsb::Entry, signal};

use crate::rig::{RATE, Rig, SETTLED, START_RAMP, assert_gains, noise, sound, steady};

#[test]
fn a_voice_starts_with_fmods_ramp_and_ends_with_none() {
    let mut rig = Rig::stereo();
    rig.play(&steady(&[6400, -6400]), Play::new().seek(440_000));
    let gain = |n: usize| if n < 1000 { n.min(START_RAMP) as i16 } else { 0 };
    let expected = Pcm::from_fn(RATE, 2, 1100, |n, side| gain(n) * [100, -100][side]);
    rig.run(1100).assert_within(0, &expected, "start and end");
}

/// No step may be larger than those of the ramp at a voice's start.
#[test]
fn each_change_of_gain_is_ramped_to_its_value() {
    type Change = fn(&Voice, &Group) -> Result<()>;
    let changes: [(&str, Change, [f64; 2]); 11] = [
        ("volume", |voice, _| voice.set_volume(0.25), [0.25, 0.25]),
        ("a fade of no length", |voice, _| voice.fade(0.0, Duration::ZERO), [0.0, 0.0]),
        ("pan", |voice, _| voice.set_pan(1.0), [0.0, 1.0]),
        ("stem gain", |voice, _| voice.set_stem_gain(0, 0.0), [0.0, 0.0]),
        ("pause", |voice, _| voice.pause(), [0.0, 0.0]),
        ("stop", |voice, _| voice.stop(), [0.0, 0.0]),
        ("fade out", |voice, _| voice.fade_out(Duration::from_millis(10)), [0.0, 0.0]),
        ("a seek into silence", |voice, _| voice.seek(20_000), [0.0, 0.0]),
        ("group volume", |_, group| group.set_volume(0.5), [0.5, 0.5]),
        ("group pause", |_, group| group.pause(), [0.0, 0.0]),
        ("group stop", |_, group| group.stop(), [0.0, 0.0]),
    ];
    let [level, rest] = [16_000, 0].map(|value| signal::constant(RATE, 20_000, &[value; 2]));
    let sound = sound(&Entry::pcm16(&level.then(&rest)));
    for (name, change, gains) in changes {
        let mut rig = Rig::stereo();
        let group = rig.engine.master().child().unwrap();
        let voice = rig.play(&sound, Play::new().group(&group));
        assert_eq!(rig.settle(), [16_000; 2]);
        change(&voice, &group).unwrap();
        assert_gains(&rig.settle(), 16_000, &gains);
        assert!(rig.heard().largest_step() <= 251, "{name}: {}", rig.heard().largest_step());
    }
}

#[test]
fn changes_that_overtake_each_other_do_not_click() {
    let (mut rig, mut rng) = (Rig::stereo(), fastrand::Rng::with_seed(1));
    let sound = sound(&Entry::pcm16(&signal::tones(RATE, 400_000, 0.25, &[5.0])));
    let voice = rig.play(&sound, Play::new().position([0.0, 0.0, 1.0]));
    for _ in 0..3000 {
        let side = if rng.bool() { 1.0 } else { -1.0 };
        match rng.u8(..7) {
            0 => voice.set_volume(rng.f32()),
            1 => voice.set_stem_gain(0, rng.u8(..2).into()),
            2 => voice.pause(),
            3 => voice.resume(),
            4 => voice.seek(rng.u64(..300_000)),
            5 => voice.set_position([side, 0.0, 0.0]),
            _ => {
                rig.engine.set_listener(Listener::new([0.0; 3], [0.0, 0.0, side], [0.0, 1.0, 0.0]))
            }
        }
        .unwrap();
        rig.run(rng.usize(1..100));
    }
    // Several ramps at once add their slopes, but stay far below the level of 8192.
    let step = rig.heard().largest_step();
    assert!((1..800).contains(&step), "a step of {step}");
}

#[test]
fn a_paused_voice_keeps_its_place() {
    let (track, mut rig) = (noise(20_000, 1), Rig::stereo());
    let voice = rig.play(&sound(&track), Play::new().paused());
    assert_eq!(rig.run(3000).trimmed().frames(), 0);
    voice.resume().unwrap();
    rig.run(3000).cut(SETTLED..).assert_within(0, &track.decoded.cut(SETTLED..3000), "resumed");

    voice.pause().unwrap();
    assert!(rig.run(30_000).trimmed().frames() <= SETTLED);
    let place = voice.audible().unwrap().sample as usize + 1;
    assert!((3000..=3000 + SETTLED).contains(&place), "paused at {place}");
    voice.resume().unwrap();
    let expected = track.decoded.cut(place + SETTLED..place + 3000);
    rig.run(3000).cut(SETTLED..).assert_within(0, &expected, "resumed again");
}

/// The bend is the second difference. The tone's own is at most 23, a slip of one sample would
/// make it 303, and the largest change of pitch would make it 455 if it came at once.
#[test]
fn a_change_of_pitch_does_not_click_even_out_of_and_into_bypass() {
    let sound = sound(&Entry::pcm16(&signal::tones(RATE, 100_000, 0.5, &[100.0, 130.0])));
    for resampler in [Resampler::Sinc, Resampler::Linear] {
        let mut rig = Rig::new(Config::new(RATE).resampler(resampler));
        let voice = rig.play(&sound, Play::new());
        for pitch in [1.01, 1.0, 2.0, 0.5, 1.0, 1.0] {
            rig.run(2003);
            voice.set_pitch(pitch).unwrap();
        }
        let heard = rig.heard().cut(SETTLED..).samples;
        let bend = |w: &[i16]| (i32::from(w[0]) - 2 * i32::from(w[2]) + i32::from(w[4])).abs();
        let worst = heard.windows(5).map(bend).max().unwrap();
        assert!(worst <= 150, "{resampler:?} bends by {worst}");
    }
}

#[test]
fn a_sound_outlives_its_handle_and_a_handle_outlives_its_sound() {
    let mut rig = Rig::stereo();
    drop(rig.play(&steady(&[100, 200]), Play::new()));
    let short = rig.play(&sound(&noise(10, 2)), Play::new());
    assert_eq!(rig.settle(), [100, 200]);
    assert_eq!(rig.engine.stats().voices, 1);

    let successor = rig.play(&steady(&[1000, 1000]), Play::new());
    assert!(short.is_finished() && short.id() != successor.id());
    assert!(matches!(short.stop(), Err(Error::Finished)));
    assert_eq!(rig.settle(), [1100, 1200]);

    drop(rig.renderer);
    assert!(matches!(successor.set_volume(0.5), Err(Error::Finished)));
}

#[test]
fn a_fade_longer_than_the_sound_is_shortened_to_fit() {
    let sound = steady(&[10_000, 10_000]);
    let line = Pcm::from_fn(RATE, 2, 1000, |n, _| 10 * (1000 - n as i16));
    for play in [Play::new().seek(440_000), Play::new().duration(1000)] {
        let mut rig = Rig::stereo();
        rig.play(&sound, play.raw().end_fade(50_000));
        rig.run(1000).assert_within(1, &line, "the fade");
    }
}
