//! Nested groups scale, pause and stop what is in them, and nothing else.

use std::time::Duration;

use fsbplay_engine::{EndReason, Group, Play, Voice};

use crate::rig::{Rig, assert_gains, noise, sound, steady};

/// `drums` is inside `music`. Its voice sounds on the left, and that of `effects` on the right.
struct Game {
    rig: Rig,
    music: Group,
    drums: Group,
    drum: Voice,
}

fn game() -> Game {
    let mut rig = Rig::stereo();
    let [music, effects] = [(); 2].map(|()| rig.engine.master().child().unwrap());
    let drums = music.child().unwrap();
    let drum = rig.play(&steady(&[8000, 0]), Play::new().group(&drums));
    rig.play(&steady(&[0, 8000]), Play::new().group(&effects));
    assert_eq!(rig.settle(), [8000, 8000]);
    Game { rig, music, drums, drum }
}

#[test]
fn volumes_multiply_down_the_tree() {
    let Game { mut rig, music, drums, drum } = game();
    rig.engine.master().set_volume(0.5).unwrap();
    music.set_volume(0.8).unwrap();
    drums.set_volume(0.25).unwrap();
    drum.set_volume(2.0).unwrap();
    assert_gains(&rig.settle(), 8000, &[0.2, 0.5]);
}

#[test]
fn a_group_fades_in_a_straight_line() {
    let Game { mut rig, music, .. } = game();
    music.fade(0.0, Duration::from_secs(1)).unwrap();
    let heard = rig.run(44_101);
    for quarter in 0..=4 {
        assert_gains(heard.frame(11_025 * quarter), 8000, &[1.0 - quarter as f64 / 4.0, 1.0]);
    }
}

#[test]
fn a_voice_sounds_only_when_nothing_above_it_is_paused() {
    let Game { mut rig, music, drums, drum } = game();
    [music.pause(), drums.pause(), drum.pause()].into_iter().for_each(Result::unwrap);
    assert_eq!(rig.settle(), [0, 8000]);
    drums.resume().unwrap();
    drum.resume().unwrap();
    assert_eq!(rig.settle(), [0, 8000]);
    music.resume().unwrap();
    assert_eq!(rig.settle(), [8000, 8000]);
}

#[test]
fn a_voice_started_in_a_paused_group_waits_at_its_first_sample() {
    let mut rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    group.pause().unwrap();
    rig.run(2000);
    let voice = rig.play(&sound(&noise(3000, 1)), Play::new().group(&group));
    assert_eq!(rig.run(5000).trimmed().frames(), 0);
    group.resume().unwrap();
    rig.run(4000);
    assert_eq!(rig.timeline(&voice), ["10000 end at 3000"]);
}

#[test]
fn stopping_a_group_ends_all_beneath_it_and_leaves_it_usable() {
    let Game { mut rig, music, drums, drum } = game();
    let in_drums = || Play::new().group(&drums);
    let waiting = [in_drums().at(100_000), in_drums().paused(), in_drums().after(&drum)]
        .map(|play| rig.play(&steady(&[1, 1]), play));
    music.stop().unwrap();
    rig.play(&steady(&[500, 0]), in_drums());
    assert_eq!(rig.settle(), [500, 8000]);
    for voice in waiting.iter().chain([&drum]) {
        assert!(matches!(rig.end_of(voice), Some(EndReason::Stopped)));
    }
}

#[test]
fn a_dropped_group_keeps_its_volume_for_its_voices_and_then_makes_room() {
    let Game { mut rig, music, drums, .. } = game();
    music.set_volume(0.5).unwrap();
    drop((music, drums));
    for _ in 0..5000 {
        rig.engine.master().child().unwrap().set_volume(0.0).unwrap();
        rig.run(1);
    }
    assert_eq!(rig.settle(), [4000, 8000]);
}

#[test]
fn a_group_or_a_voice_of_another_engine_is_refused() {
    let (Game { music, drum, .. }, other) = (game(), Rig::stereo());
    for play in [Play::new().group(&music), Play::new().after(&drum)] {
        assert!(other.engine.play(&steady(&[1]), play).is_err());
    }
}

#[test]
fn a_volume_set_before_anything_in_the_group_is_heard_takes_effect_at_once() {
    let mut rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    rig.play(&steady(&[8000, 8000]), Play::new().group(&group));
    group.set_volume(0.0).unwrap();
    assert_eq!(rig.run(500).samples, [0; 1000]);
}
