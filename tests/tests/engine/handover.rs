//! One voice takes over from another: after it, or in its place.

use std::time::Duration;

use fsbplay_engine::{Config, LoopPoints, Looping, Play};

use crate::rig::{RATE, Rig, noise, sound, steady};

const CROSSFADE: Duration = Duration::from_millis(10);

#[test]
fn stopping_a_sound_that_waits_in_a_chain_gives_its_turn_to_the_next() {
    let tracks = [1, 2, 3].map(|seed| noise(1224, seed));
    for (block, stop_frame) in [(64, 0), (256, 0), (64, 1100), (256, 1100), (256, 1223)] {
        let mut rig = Rig { block, ..Rig::stereo() };
        let first = rig.play(&sound(&tracks[0]), Play::new());
        let second = rig.play(&sound(&tracks[1]), Play::new().after(&first));
        rig.play(&sound(&tracks[2]), Play::new().after(&second));
        rig.run(1024);
        second.stop_at(stop_frame).unwrap();
        let expected = tracks[0].decoded.cut(1024..).then(&tracks[2].decoded);
        rig.run(200 + 1224).assert_within(0, &expected, format!("{block}, {stop_frame}"));
    }
}

#[test]
fn a_follower_comes_in_without_a_click_when_its_leader_is_stopped() {
    let (mut rig, level) = (Rig::stereo(), steady(&[16_000; 2]));
    let leader = rig.play(&level, Play::new());
    rig.play(&level, Play::new().after(&leader));
    rig.settle();
    leader.stop().unwrap();
    assert_eq!(rig.settle(), [16_000; 2]);
    assert!(rig.heard().largest_step() <= 250);
}

#[test]
fn a_pause_that_falls_on_the_join_makes_no_click() {
    for frames_before_join in [50, 128 + 50] {
        let (mut rig, level) = (Rig::stereo(), steady(&[16_000; 2]));
        let leader = rig.play(&level, Play::new().seek(441_000 - 2000));
        rig.play(&level, Play::new().after(&leader));
        rig.run(2000 - frames_before_join);
        rig.engine.master().pause().unwrap();
        assert_eq!(rig.settle(), [0; 2]);
        rig.engine.master().resume().unwrap();
        assert_eq!(rig.settle(), [16_000; 2]);
        assert!(rig.heard().largest_step() <= 250, "{frames_before_join}");
    }
}

#[test]
fn a_sound_that_replaces_itself_changes_nothing_at_any_rate() {
    for rate in [RATE, 48_000, 32_000] {
        let (sound, play) = (sound(&noise(5000, 1)), Play::new().looping(Looping::Forever));
        let [mut rig, mut undisturbed] = [(); 2].map(|()| Rig::new(Config::new(rate).voices(1)));
        undisturbed.play(&sound, play.clone());
        let mut voice = rig.play(&sound, play.clone());
        for frames in [1234, 3766, 777] {
            rig.run(frames);
            voice = rig.play(&sound, play.clone().replacing(&voice, Duration::from_millis(15)));
        }
        rig.run(3000);
        // The newcomer has no history for its first frames, when it is still all but silent.
        let steps = if rate == RATE { 1 } else { 20 };
        rig.heard().assert_within(steps, &undisturbed.run(rig.heard().frames()), rate);
        assert_eq!(rig.engine.stats().voices, 1);
    }
}

#[test]
fn a_replacement_with_a_shorter_loop_goes_on_looping() {
    let (mut rig, track) = (Rig::stereo(), noise(9000, 1));
    let play = Play::new().looping(Looping::Forever);
    let old = rig.play(&sound(&track), play.clone());
    rig.run(6000);
    rig.play(
        &sound(&track),
        play.loop_points(LoopPoints::new(100, 4999)).replacing(&old, CROSSFADE),
    );
    rig.run(2000).cut(1000..).assert_within(0, &track.decoded.cut(1100..2100), "the new loop");
    assert!(old.is_finished());
}

#[test]
fn a_replacement_goes_on_from_a_seek_that_was_sent_just_before_it() {
    let (mut rig, track) = (Rig::stereo(), noise(9000, 1));
    let old = rig.play(&sound(&track), Play::new());
    rig.run(1000);
    old.seek(5000).unwrap();
    rig.play(&sound(&track), Play::new().replacing(&old, CROSSFADE));
    rig.run(2000).cut(1000..).assert_within(0, &track.decoded.cut(6000..7000), "the new place");
}
