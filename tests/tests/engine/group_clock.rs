//! A group's clock, pitch and mute, and moving a voice between groups.

use fsbplay_engine::{EndReason, Play, Result};

use crate::measure::{assert_near, frequency, sharpest_bend, tone};
use crate::rig::{Rig, noise, sound, steady};

/// The second sound is the inverse of the first from its sample 20,000, so in step they cancel.
#[test]
fn sounds_scheduled_on_a_groups_clock_stay_in_step_through_any_pause() {
    let first = noise(40_000, 1);
    let inverse = first.decoded.cut(20_000..).samples.iter().map(|it| -it).collect::<Vec<_>>();
    let inverse = fsbplay_engine::Sound::from_samples_i16(inverse, 2, 44_100).unwrap();
    // Pauses that are long, shorter than their fade, and close to either start.
    for (at, frames) in
        [(10_000, 9872), (10_000, 50), (20_950, 3000), (21_000, 3000), (900, 5000), (0, 777)]
    {
        for is_sent_during_pause in [false, true] {
            let mut rig = Rig::stereo();
            let outer = rig.engine.master().child().unwrap();
            let music = outer.child().unwrap();
            let on_beat = |frame| Play::new().group(&music).at_group_frame(frame);
            rig.play(&sound(&first), on_beat(1000));
            let second = (!is_sent_during_pause).then(|| rig.play(&inverse, on_beat(21_000)));
            rig.run(at);
            outer.pause().unwrap();
            let second = second.unwrap_or_else(|| rig.play(&inverse, on_beat(21_000)));
            rig.run(frames);
            outer.resume().unwrap();
            rig.run(22_000 - at);
            assert!(rig.run(1000).samples == [0; 2000] && second.is_alive(), "{frames} from {at}");
        }
    }
}

#[test]
fn a_groups_clock_stands_still_while_it_or_one_above_is_paused() {
    let mut rig = Rig::stereo();
    rig.run(100);
    let outer = rig.engine.master().child().unwrap();
    let inner = outer.child().unwrap();
    rig.play(&steady(&[1]), Play::new().group(&inner));
    let mut clocks_after = |change: Result<()>| {
        change.unwrap();
        rig.run(1000);
        [rig.engine.master().now(), outer.now(), inner.now()]
    };
    assert_eq!(clocks_after(Ok(())), [1100; 3]);
    assert_eq!(clocks_after(inner.pause()), [2100, 2100, 1228]);
    assert_eq!(clocks_after(outer.pause()), [3100, 2100, 1228]);
    assert_eq!(clocks_after(inner.resume()), [4100, 2100, 1228]);
    assert_eq!(clocks_after(outer.resume()), [5100, 3100, 2228]);
    assert_eq!(inner.child().unwrap().now(), 2228);
}

#[test]
fn a_silent_group_halts_at_once_and_what_is_scheduled_in_it_waits() {
    let mut rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    rig.run(50);
    group.pause().unwrap();
    let voice = rig.play(&steady(&[8000]), Play::new().group(&group).at_group_frame(group.now()));
    assert!(rig.run(1000).samples == [0; 2000] && group.now() == 50);
    group.resume().unwrap();
    rig.run(1);
    assert_eq!(voice.first_frame(), Some(1050));
}

#[test]
fn a_waiting_voice_that_changes_group_waits_as_long_there() {
    let mut rig = Rig::stereo();
    let [behind, other] = [(); 2].map(|()| rig.engine.master().child().unwrap());
    behind.pause().unwrap();
    rig.run(5000);
    let voice =
        rig.play(&steady(&[1]), Play::new().group(&behind).at_group_frame(behind.now() + 300));
    rig.run(1000);
    voice.set_group(&other).unwrap();
    rig.run(1000);
    assert_eq!(voice.first_frame(), Some(6300));
}

#[test]
fn pitch_multiplies_down_the_tree() {
    let mut rig = Rig::stereo();
    let outer = rig.engine.master().child().unwrap();
    let inner = outer.child().unwrap();
    outer.set_pitch(1.5).unwrap();
    let voice = rig.play(&tone(1000), Play::new().group(&inner).pitch(0.8));
    let mut assert_heard = |change: Result<()>, hz: f64| {
        change.unwrap();
        assert_near(frequency(&rig.left(5000)[200..]), hz, 0.1);
    };
    assert_heard(Ok(()), 1200.0);
    assert_heard(inner.set_pitch(2.0), 2400.0);
    assert_heard(voice.set_pitch(1.0), 3000.0);
    assert_heard(voice.set_group(&outer), 1500.0);
}

#[test]
fn a_groups_pitch_sounds_exactly_as_the_voices_own() {
    let [own, of_group] = [(1.37, 1.0), (1.0, 1.37)].map(|(own, of_group)| {
        let mut rig = Rig::stereo();
        let first = rig.play(&sound(&noise(5000, 1)), Play::new());
        let second = rig.play(&sound(&noise(5000, 2)), Play::new().after(&first));
        rig.run(1000);
        rig.engine.master().set_pitch(of_group).unwrap();
        [first, second].iter().for_each(|voice| voice.set_pitch(own).unwrap());
        rig.left(8000)
    });
    assert!(own == of_group);
}

#[test]
fn a_muted_group_keeps_its_volume_and_its_time() {
    let [plain, muted] = [false, true].map(|is_muted| {
        let mut rig = Rig::stereo();
        let group = rig.engine.master().child().unwrap();
        group.set_volume(0.5).unwrap();
        rig.play(&sound(&noise(9000, 1)), Play::new().group(&group));
        [false, is_muted, false].map(|is_muted| {
            group.set_muted(is_muted).unwrap();
            rig.left(2000)[128..].to_vec()
        })
    });
    assert!(muted[1].iter().all(|&it| it == 0.0) && muted[2] == plain[2] && muted[1] != plain[1]);
}

#[test]
fn a_voice_moves_to_another_group_with_no_click_and_obeys_it_from_then_on() {
    let mut rig = Rig::stereo();
    let [old, new] = [(); 2].map(|()| rig.engine.master().child().unwrap());
    new.set_volume(0.25).unwrap();
    new.set_lowpass(15_000.0).unwrap();
    let voice = rig.play(&steady(&[8000, 8000]), Play::new().group(&old));
    let mut heard = rig.left(1000).split_off(500);
    voice.set_group(&new).unwrap();
    old.stop().unwrap();
    heard.extend(rig.left(1000));
    assert!(sharpest_bend(&heard) < 0.003);
    assert_eq!((rig.settle(), voice.group()), (vec![2000, 2000], Some(new.clone())));
    new.pause().unwrap();
    assert_eq!(rig.settle(), [0, 0]);
    voice.set_group(&old).unwrap();
    assert_eq!(rig.settle(), [8000, 8000]);
    assert!(voice.set_group(&Rig::stereo().engine.master()).is_err());
}

#[test]
fn a_voice_fades_out_of_its_old_group_though_a_new_one_has_taken_its_place() {
    let mut rig = Rig::stereo();
    let [old, new] = [(); 2].map(|()| rig.engine.master().child().unwrap());
    old.set_volume(0.01).and(new.set_volume(0.01)).unwrap();
    let voice = rig.play(&steady(&[8000, 8000]), Play::new().group(&old.child().unwrap()));
    rig.run(1000);
    voice.set_group(&new).unwrap();
    drop(old);
    let _others = [(); 2].map(|()| rig.engine.master().child().unwrap());
    assert!(rig.run(200).samples == [80; 400]);
}

#[test]
fn a_dropped_group_stops_its_voices_only_once() {
    let rig = Rig::stereo();
    let outer = rig.engine.master().child().unwrap();
    let inner = outer.child().unwrap();
    outer.set_stops_on_drop(true);
    drop(outer);
    let voice = rig.play(&steady(&[1]), Play::new().group(&inner));
    drop(inner.parent());
    assert!(voice.is_alive());
}

#[test]
fn a_paused_group_that_is_dropped_ends_its_voices_only_if_it_was_set_to() {
    for stops in [false, true] {
        let mut rig = Rig::stereo();
        let group = rig.engine.master().child().unwrap();
        group.set_stops_on_drop(stops);
        let voice = rig.play(&steady(&[1]), Play::new().group(&group));
        group.pause().unwrap();
        drop(voice.group());
        assert!(voice.is_alive());
        drop(group);
        rig.run(1000);
        assert_eq!(matches!(rig.end_of(&voice), Some(EndReason::Stopped)), stops);
        assert_eq!(rig.engine.voices().len(), usize::from(!stops));
    }
}
