//! A voice answers what a player needs to know, so that no host has to keep its own copy.

use std::time::Duration;

use fsbplay_engine::{Bank, Config, Engine, Error, InvalidKind, LoopPoints, Looping, Play};
use fsbplay_engine::{Position, Sound, When};
use fsbplay_tests::signal;
use fsbplay_tests::wii::{self, Coding, Instrument, Wave};

use crate::disk::{long_track, on_disk, render_until};
use crate::rig::{RATE, Rig, noise, sound};

/// Two seconds, whose loop is from 0.5 s to 1.5 s.
fn looped() -> Sound {
    sound(&noise(88_200, 1).with_loop(22_050, 66_149).with_startpoints(&[0, 50_000, 99_999]))
}

#[test]
fn a_start_or_a_seek_counts_as_progress_before_it_is_heard() {
    let (bank, _disk) = on_disk(long_track().bank());
    let mut rig = Rig::stereo();
    let voice = rig.play(&bank.sound(0).unwrap(), Play::new().seek(700));
    assert_eq!((voice.audible(), voice.progress().sample), (None, 700));
    rig.run(100);
    voice.seek(2_000_000).unwrap();
    assert_eq!((voice.audible().unwrap().sample, voice.progress().sample), (799, 2_000_000));
    rig.run(100);
    assert_eq!(voice.progress().sample, 2_000_099);
}

#[test]
fn it_tells_whether_it_is_paused_and_how_many_passes_are_left() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&looped(), Play::new().looping(Looping::Passes(3)).seek(66_000).paused());
    assert_eq!((voice.is_paused(), voice.looping()), (true, Looping::Passes(3)));
    voice.resume().unwrap();
    rig.run(1000);
    assert_eq!((voice.is_paused(), voice.looping()), (false, Looping::Passes(2)));
    voice.set_looping(Looping::Passes(5)).unwrap();
    assert_eq!(voice.looping(), Looping::Passes(5));
}

#[test]
fn skipping_forwards_wraps_for_as_many_passes_as_are_left() {
    let rig = Rig::stereo();
    let after = |looping, seconds| {
        rig.play(&looped(), Play::new().looping(looping).seek(44_100)).sample_after(seconds)
    };
    assert_eq!(after(Looping::Forever, 5.25), 55_125);
    assert_eq!(after(Looping::Passes(2), 0.75), 33_075);
    assert_eq!(after(Looping::Passes(2), 1.75), 77_175);
    assert_eq!([5.0, -0.5, -5.0].map(|seconds| after(Looping::Off, seconds)), [88_199, 22_050, 0]);
}

#[test]
fn the_next_and_previous_startpoints_go_round_and_leave_out_those_past_the_end() {
    let sound = looped();
    assert_eq!([0, 50_000].map(|at| sound.next_startpoint(at).unwrap()), [50_000, 0]);
    assert_eq!(
        [45_000, 50_100, 100].map(|at| sound.previous_startpoint(at).unwrap()),
        [0, 0, 50_000]
    );
}

#[test]
fn a_seam_can_be_repeated_by_a_jump_that_counts_samples_and_not_pauses() {
    let (sound, mut rig) = (looped(), Rig::stereo());
    let play = Play::new().looping(Looping::Forever).loop_points(LoopPoints::new(100, 999));
    let seam = play.seam_of(&sound, Duration::from_millis(10)).unwrap();
    assert_eq!((seam.first_sample, seam.samples), (559, 882));
    let voice = rig.play(&sound, play.seek(seam.first_sample));
    voice.jump(Position::Sample(seam.first_sample), When::Played(seam.samples)).unwrap();
    rig.run(500);
    voice.pause().unwrap();
    rig.run(1128);
    voice.resume().unwrap();
    rig.run(500);
    assert_eq!(rig.timeline(&voice), ["441 loop to 100", "1882 jump to 559"]);
}

#[test]
fn a_new_version_continues_with_the_place_the_passes_and_the_duration() {
    let mut rig = Rig::stereo();
    let play = Play::new().looping(Looping::Passes(3)).duration(5000);
    let old = rig.play(&looped(), play.clone().seek(66_000));
    rig.run(1000);
    let new = rig.play(&looped(), play.continuing(&old, &looped(), Duration::ZERO));
    rig.run(5000);
    assert_eq!((new.progress().pass, new.looping()), (1, Looping::Passes(2)));
    assert_eq!(rig.timeline(&new), ["5000 end at 26900"]);
}

#[test]
fn refusals_can_be_told_apart() {
    let (engine, renderer) = Engine::new(Config::new(RATE)).unwrap();
    let voice = engine.play(&sound(&noise(100, 1)), Play::new()).unwrap();
    let refusals = [
        voice.set_volume(-5.0),
        voice.seek(100),
        voice.jump(Position::Sample(0), When::NextStartpoint),
        Sound::layered(&[]).map(drop),
    ];
    let kinds = refusals.map(|refusal| match refusal {
        Err(Error::Invalid { kind, .. }) => kind,
        other => panic!("{other:?}"),
    });
    use InvalidKind::*;
    assert_eq!(kinds, [OutOfRange, PastTheEnd, NoStartpoint, Layers]);
    assert!(!engine.is_closed());
    drop(renderer);
    assert!(engine.is_closed() && matches!(voice.stop(), Err(Error::Finished)));
}

#[test]
fn a_far_seek_in_a_sequence_is_prepared_by_a_loader_and_keeps_later_variables() {
    // A note, then a rest that variable 17 lengthens, for ever.
    let commands = "top: 3C 7F 05  A1 80 11  80 0A  89 @top";
    let wave = Wave::new(Coding::Pcm16, &signal::constant(32_000, 100, &[8000])).looping(0);
    let archive = wii::song(commands, &[Instrument::of(0).into()], &[wave]);
    let sound = Bank::from_bytes(archive.build()).unwrap().sound(0).unwrap();
    let seeking = |config: Config| {
        let rig = Rig::new(config);
        let voice = rig.play(&sound, Play::new().raw().looping(Looping::Forever).variable(17, 0));
        voice.seek(640_000).unwrap();
        voice.set_variable(17, 30).unwrap();
        (rig, voice)
    };
    let expected = seeking(Config::new(32_000).decode_on_every_core()).0.run(32_000);
    assert!(expected.largest_step() > 0);

    let (mut rig, voice) = seeking(Config::new(32_000).without_threads());
    assert_eq!((rig.render(100).largest_step(), voice.first_frame()), (0, None));
    while rig.engine.load() {}
    rig.render(32_000).assert_within(0, &expected, "loaded by the host");

    let (mut rig, voice) = seeking(Config::new(32_000));
    render_until(&mut rig, "a thread has made the seek", |_, _| voice.first_frame().is_some());
    let first = voice.first_frame().unwrap() as usize;
    rig.render(32_000);
    rig.heard().cut(first..first + 32_000).assert_within(0, &expected, "loaded by a thread");
}
