//! Handles answer with what was set, take what FMOD takes, and cannot be blocked by a stalled host.

use std::time::Duration;

use fsbplay_engine::{
    Cone, Config, EndReason, Error, InvalidKind, Listener, LoopPoints, Looping, Play, Position,
    Result, Rolloff, Space, When,
};

use crate::rig::{RATE, Rig, assert_gains, noise, sound, steady};

#[test]
fn a_voice_gives_back_all_that_was_set_on_it() {
    let rig = Rig::stereo();
    let (sound, cone) = (steady(&[1, 1]), Cone::new(30.0, 90.0, 0.5));
    let group = rig.engine.master().child().unwrap();
    let by_play = Play::new().volume(0.5).pan(-0.25).pitch(2.0).priority(7).stem_gains(&[0.75]);
    let by_play = by_play.lowpass(900.0).highpass(50.0).user_data(99).paused().group(&group);
    let by_play =
        by_play.position([1.0; 3]).velocity([2.0; 3]).cone(cone, [3.0; 3]).head_relative();
    let by_play = by_play.distances(4.0, 5.0).rolloff(Rolloff::Linear).looping(Looping::Passes(3));
    let by_play = rig.play(&sound, by_play.loop_points(LoopPoints::new(10, 9000)));

    let by_calls = rig.play(&sound, Play::new());
    assert_eq!((by_calls.volume(), by_calls.pitch(), by_calls.position()), (1.0, 1.0, None));
    by_calls.set_user_data(99);
    let calls = [
        by_calls.set_volume(0.5),
        by_calls.set_pan(-0.25),
        by_calls.set_pitch(2.0),
        by_calls.set_priority(7),
        by_calls.set_stem_gain(0, 0.75),
        by_calls.set_lowpass(900.0),
        by_calls.set_highpass(50.0),
        by_calls.pause(),
        by_calls.set_group(&group),
        by_calls.set_position([1.0; 3]),
        by_calls.set_velocity([2.0; 3]),
        by_calls.set_cone(cone),
        by_calls.set_direction([3.0; 3]),
        by_calls.set_head_relative(true),
        by_calls.set_distances(4.0, 5.0),
        by_calls.set_rolloff(Rolloff::Linear),
        by_calls.set_looping(Looping::Passes(3)),
        by_calls.set_loop_points(LoopPoints::new(10, 9000)),
    ];
    calls.into_iter().for_each(Result::unwrap);
    for it in [by_play, by_calls] {
        assert_eq!(
            [it.volume(), it.pan(), it.pitch(), it.stem_gain(0).unwrap()],
            [0.5, -0.25, 2.0, 0.75]
        );
        assert_eq!(
            (it.priority(), it.lowpass(), it.highpass(), it.user_data()),
            (7, 900.0, 50.0, 99)
        );
        assert_eq!(
            (it.position(), it.velocity(), it.direction()),
            (Some([1.0; 3]), [2.0; 3], [3.0; 3])
        );
        assert_eq!((it.cone(), it.distances(), it.rolloff()), (cone, (4.0, 5.0), Rolloff::Linear));
        assert_eq!(
            (it.looping(), it.loop_points()),
            (Looping::Passes(3), Some(LoopPoints::new(10, 9000)))
        );
        assert!(it.is_paused() && it.is_head_relative() && !it.is_muted());
        assert!(
            it.group() == Some(group.clone())
                && *it.sound() == sound
                && *it.sound() != steady(&[1, 1])
        );
    }
}

#[test]
fn a_group_and_the_engine_give_back_all_that_was_set_on_them() {
    let engine = Rig::stereo();
    let (engine, group) = (&engine.engine, engine.engine.master().child().unwrap());
    let listener = Listener::new([1.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]).velocity([2.0; 3]);
    let space =
        Space::new().doppler_scale(2.0).rolloff_scale(3.0).units_per_metre(4.0).right_handed();
    group.set_user_data(5);
    let calls = [
        group.fade(0.5, Duration::from_secs(1)),
        group.set_pitch(2.0),
        group.set_muted(true),
        group.pause(),
        group.set_lowpass(900.0),
        group.set_highpass(50.0),
        group.set_reverb(0.25, 3.0),
        group.set_limiter(0.75),
        engine.set_listener(listener),
        engine.set_space(space),
        engine.set_real_voices(9),
    ];
    calls.into_iter().for_each(Result::unwrap);
    assert_eq!(
        [group.volume(), group.pitch(), group.lowpass(), group.highpass()],
        [0.5, 2.0, 900.0, 50.0]
    );
    assert_eq!((group.reverb(), group.limiter(), group.user_data()), ((0.25, 3.0), 0.75, 5));
    assert!(group.is_muted() && group.is_paused() && group.parent() == Some(engine.master()));
    assert_eq!(
        (engine.listener(), engine.space(), engine.real_voices()),
        (listener, space, Some(9))
    );
}

#[test]
fn the_volume_is_a_scheduled_fades_target_once_that_has_begun() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[1]), Play::new());
    voice.fade_at(1000, 0.25, Duration::from_secs(1)).unwrap();
    assert_eq!([900, 200].map(|frames| (rig.run(frames), voice.volume()).1), [1.0, 0.25]);
}

#[test]
fn times_can_be_given_and_read_as_durations() {
    let (mut rig, sound) = (Rig::stereo(), steady(&[1]));
    let ms = Duration::from_millis;
    assert_eq!(sound.duration(), Some(ms(10_000)));
    let voice = rig.play(&sound, Play::new().seek_time(ms(1500)));
    assert_eq!((voice.time(), voice.progress().sample), (ms(1500), 66_150));
    rig.run(4411);
    assert_eq!((voice.time(), rig.engine.time_of(4410)), (ms(1600), ms(100)));
    voice.seek_time(ms(20)).unwrap();
    voice.jump(Position::Time(ms(30)), When::At(5000)).unwrap();
    rig.run(1000);
    assert_eq!(rig.timeline(&voice), ["4411 jump to 882", "5000 jump to 1323"]);
    assert!(matches!(
        voice.seek_time(Duration::MAX),
        Err(Error::Invalid { kind: InvalidKind::PastTheEnd, .. })
    ));
}

#[test]
fn the_list_has_the_voices_that_are_alive_and_events_carry_their_user_data() {
    let mut rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    let short = rig.play(&sound(&noise(100, 1)), Play::new().user_data(7));
    let [stopped, kept] = [(); 2].map(|()| rig.play(&steady(&[1]), Play::new().group(&group)));
    stopped.stop().unwrap();
    assert!(!stopped.is_alive() && !stopped.is_finished());
    assert_eq!(
        (rig.engine.voices(), group.voices()),
        (vec![short, kept.clone()], vec![kept.clone()])
    );
    rig.run(200);
    assert_eq!(Vec::from_iter(rig.events.iter().map(|event| event.user_data)), [0, 7]);
    group.stop().unwrap();
    assert!(!kept.is_alive() && rig.engine.voices().is_empty());
}

#[test]
fn two_engines_never_give_the_same_id() {
    let [first, second] = [(); 2].map(|()| Rig::stereo().play(&steady(&[1]), Play::new()).id());
    assert_ne!(first, second);
}

#[test]
fn while_the_host_stalls_values_replace_each_other_and_the_last_is_heard() {
    let mut rig = Rig::stereo();
    let (sound, master) = (steady(&[80]), rig.engine.master());
    let voices = Vec::from_iter((0..200).map(|_| rig.play(&sound, Play::new())));
    for step in (0..=100u8).map(|step| f32::from(step) / 100.0) {
        for voice in &voices {
            let calls = [
                voice.set_position([2.0 * step, 0.0, 0.0]),
                voice.set_velocity([0.0, step, 0.0]),
                voice.set_volume(step),
                voice.set_stem_gain(0, step / 2.0),
                voice.set_pitch(2.0 * step),
                voice.set_lowpass(9000.0 * step),
                voice.set_looping(Looping::Forever),
                voice.pause().and(voice.resume()),
                master.pause().and(master.resume()).and(master.set_volume(step / 2.0)),
                rig.engine.set_listener(Listener::default()),
            ];
            calls.into_iter().for_each(Result::unwrap);
        }
    }
    voices[100..].iter().for_each(|voice| voice.stop().unwrap());
    assert_gains(&rig.settle(), 8000, &[0.0, 0.125]);
}

#[test]
fn no_stop_is_refused_when_the_queue_is_full() {
    let mut rig = Rig::new(Config::new(RATE).voices(3000));
    let (group, [a, b]) = (rig.engine.master().child().unwrap(), [1, 2].map(|it| steady(&[it])));
    let plays = [(&a, Play::new()), (&b, Play::new()), (&a, Play::new().group(&group))];
    let voices =
        Vec::from_iter((0..3000).map(|it| rig.play(plays[it % 3].0, plays[it % 3].1.clone())));
    while voices[0].cancel_jump().is_ok() {}
    for _ in 0..3 {
        group.stop().and(rig.engine.stop_sound(&b)).unwrap();
        voices.iter().step_by(3).for_each(|voice| voice.stop().unwrap());
    }
    rig.run(1);
    assert!(voices.iter().all(|voice| voice.is_finished()));
}

#[test]
fn values_and_commands_keep_the_order_that_they_were_sent_in() {
    let second = Duration::from_secs(1);
    let mut rig = Rig::stereo();
    let (voice, master) = (rig.play(&steady(&[8000; 2]), Play::new()), rig.engine.master());
    voice.set_volume(0.0).and(voice.fade(1.0, second)).unwrap();
    master.set_volume(0.0).and(master.fade(1.0, second)).unwrap();
    assert_gains(rig.run(22_051).frame(22_050), 8000, &[0.25; 2]);
    voice.set_volume(0.1).and(voice.fade(0.0, second)).and(voice.set_volume(0.5)).unwrap();
    master.set_volume(0.1).and(master.fade(0.0, second)).and(master.set_volume(0.5)).unwrap();
    assert_gains(&rig.settle(), 8000, &[0.25; 2]);
    // A change made during a pause has no ramp, so the old volume is never heard again.
    master.pause().unwrap();
    rig.run(1000);
    voice.set_volume(0.0).and(master.resume()).unwrap();
    assert_eq!(rig.run(200).samples, [0; 400]);
}

#[test]
fn values_that_miss_their_range_by_rounding_are_taken_as_its_end() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[8000; 2]), Play::new().volume(-1e-8).pan(1.000_000_1));
    assert_eq!((rig.settle(), voice.volume(), voice.pan()), (vec![0, 0], 0.0, 1.0));
    voice.set_volume(1.0).unwrap();
    assert_eq!(rig.settle(), [0, 8000]);
    rig.engine.master().set_volume(-1e-8).unwrap();
    assert_eq!(rig.settle(), [0, 0]);
    for wrong in [-0.01, f32::NAN] {
        let calls = [voice.set_volume(wrong), voice.set_pitch(wrong), voice.set_lowpass(wrong)];
        assert!(calls.iter().all(Result::is_err) && voice.set_distances(wrong, 1.0).is_err());
    }
}

#[test]
fn at_pitch_0_a_voice_stands_still_until_it_is_given_a_pitch() {
    let mut rig = Rig::stereo();
    let (sound, master) = (sound(&noise(3000, 1)), rig.engine.master());
    let voice = rig.play(&sound, Play::new().pitch(0.0));
    assert_eq!(Play::new().pitch(0.0).output_frames(&sound, RATE).unwrap(), None);
    assert_eq!((rig.run(1000).samples, voice.pitch()), (vec![0; 2000], 0.0));
    voice.set_pitch(1.0).unwrap();
    rig.run(1000);
    master.set_pitch(0.0).unwrap();
    assert_eq!(rig.run(5128).cut(128..).samples, [0; 10_000]);
    master.set_pitch(1.0).unwrap();
    rig.run(3000);
    assert_eq!(rig.timeline(&voice), ["9000 end at 3000"]);
    assert!(matches!(rig.end_of(&voice), Some(EndReason::Finished)));
}

#[test]
fn a_voice_in_3d_refuses_a_pan() {
    let rig = Rig::stereo();
    let voice = rig.play(&steady(&[1]), Play::new().position([0.0; 3]));
    assert!(matches!(voice.set_pan(1.0), Err(Error::Invalid { kind: InvalidKind::WrongKind, .. })));
    assert_eq!(voice.pan(), 0.0);
}
