//! Starts, stops and fades on an exact frame of the one clock.

use std::time::Duration;

use fsbplay_engine::{Config, Looping, Play, Position, When};
use fsbplay_tests::{Pcm, fsb::Entry};

use crate::{
    rig::{RATE, Rig, START_RAMP, assert_gains, noise, raw, silence, sound, steady},
    tracks::song,
};

/// An engine for each of several block sizes.
pub fn rigs() -> [Rig; 4] {
    [1, 97, 1024, 20_000].map(|block| Rig { block, ..Rig::stereo() })
}

#[test]
fn a_scheduled_start_lands_on_its_frame() {
    let sound = sound(&song(2, 20_000).with_startpoints(&[7001]));
    let expected = silence(3333).then(&raw(&sound, Play::new()).cut(7001..10_000));
    for mut rig in rigs() {
        let voice = rig.play(&sound, Play::new().raw().startpoint(0).at(3333));
        rig.run(expected.frames()).assert_within(0, &expected, rig.block);
        assert_eq!(rig.timeline(&voice), ["3333 startpoint 0"]);
    }
}

#[test]
fn a_time_already_past_means_now() {
    let (track, mut rig) = (noise(2000, 1), Rig::stereo());
    rig.run(5000);
    rig.play(&sound(&track), Play::new().raw().at(100));
    rig.run(2000).assert_within(0, &track.decoded, "a start in the past");
}

#[test]
fn a_scheduled_stop_fades_into_its_frame() {
    for mut rig in rigs() {
        let voice = rig.play(&steady(&[8000, 8000]), Play::new());
        voice.stop_at(3333).unwrap();
        let heard = rig.run(5000);
        assert_eq!(heard.frame(3333 - 128), [8000, 8000]);
        assert!((1..100).contains(&heard.frame(3332)[0]));
        assert_eq!(heard.cut(3333..), silence(5000 - 3333));
        assert_eq!(rig.timeline(&voice), ["3333 stopped"]);
    }
}

#[test]
fn a_scheduled_fade_is_a_straight_line_from_its_frame() {
    for mut rig in rigs() {
        let voice = rig.play(&steady(&[8820, 8820]), Play::new());
        voice.fade_at(1000, 0.5, Duration::from_millis(100)).unwrap();
        let heard = rig.run(7000);
        for frame in START_RAMP..7000 {
            let gain = 1.0 - 0.5 * (frame.clamp(1000, 5410) - 1000) as f64 / 4410.0;
            assert_gains(heard.frame(frame), 8820, &[gain, gain]);
        }
    }
}

#[test]
fn fades_scheduled_out_of_order_each_come_at_their_time() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[8000, 8000]), Play::new());
    for (frame, volume) in [(9000, 0.75), (3000, 0.5), (6000, 0.25)] {
        voice.fade_at(frame, volume, Duration::from_millis(10)).unwrap();
    }
    let heard = rig.run(12_000);
    assert_eq!([2999, 5999, 8999, 11_999].map(|n| heard.frame(n)[0]), [8000, 4000, 2000, 6000]);
}

/// One is the other upside down, so a slip of any size would be heard.
#[test]
fn two_voices_scheduled_for_one_frame_stay_in_step() {
    let track = noise(7001, 2);
    let negated = track.decoded.samples.iter().map(|sample| -sample).collect();
    let inverse = Entry::pcm16(&Pcm { samples: negated, ..track.decoded }.repeat(3));
    let mut rig = Rig::new(Config::new(48_000));
    let play = Play::new().looping(Looping::Forever).at(1234);
    let voice = rig.play(&sound(&track), play.clone());
    rig.run(777);
    rig.play(&sound(&inverse), play);
    assert_eq!(rig.run(1_000_000).trimmed().frames(), 0);
    voice.stop().unwrap();
    assert_ne!(rig.settle(), [0, 0]);
}

#[test]
fn sounds_follow_each_other_with_no_gap_and_no_ramp() {
    let sounds = [noise(3001, 3), song(2, 5000), noise(10, 4), noise(500, 5)].map(|t| sound(&t));
    let expected = sounds.iter().fold(silence(0), |all, next| all.then(&raw(next, Play::new())));
    for mut rig in rigs() {
        let first = rig.play(&sounds[0], Play::new());
        sounds[1..].iter().fold(first, |last, next| rig.play(next, Play::new().after(&last)));
        let heard = rig.run(expected.frames());
        heard.cut(START_RAMP..).assert_within(0, &expected.cut(START_RAMP..), rig.block);
    }
}

#[test]
fn a_resampled_sound_follows_another_without_a_dip() {
    let sound = steady(&[8000, 8000]);
    let mut rig = Rig::new(Config::new(48_000));
    let first = rig.play(&sound, Play::new().seek(440_000));
    rig.play(&sound, Play::new().after(&first));
    let level = fsbplay_tests::signal::constant(48_000, 2500, &[8000, 8000]);
    rig.run(3000).cut(500..).assert_within(80, &level, "across the join");
}

#[test]
fn a_sound_follows_a_loop_once_that_is_let_go() {
    let (music, ending) = (noise(1000, 6), noise(500, 7));
    let mut rig = Rig::stereo();
    let looping = rig.play(&sound(&music), Play::new().raw().looping(Looping::Forever));
    rig.play(&sound(&ending), Play::new().after(&looping));
    rig.run(2500);
    looping.set_looping(Looping::Off).unwrap();
    rig.run(1000);
    rig.heard().assert_within(0, &music.decoded.repeat(3).then(&ending.decoded), "the ending");
}

#[test]
fn a_sound_that_follows_a_finished_voice_starts_at_once() {
    let (track, mut rig) = (noise(500, 8), Rig::stereo());
    let first = rig.play(&sound(&track), Play::new());
    rig.run(1000);
    rig.play(&sound(&track), Play::new().raw().after(&first));
    rig.run(500).assert_within(0, &track.decoded, "the second");
}

#[test]
fn the_audible_sample_lags_by_the_latency_and_follows_jumps() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound(&noise(100_000, 9)), Play::new().seek(5000));
    voice.jump(Position::Sample(60_000), When::At(20_000)).unwrap();
    assert!(voice.audible().is_none());
    rig.run(10_000);

    // The answer is the last sample heard. A report of one frame lets the clock run on by just that.
    let clock = rig.renderer.output_clock();
    let mut audible_at = |frame| {
        rig.run(10_000);
        clock.report(frame, 1, Duration::ZERO);
        voice.audible().unwrap().sample
    };
    assert!((21_999..=22_000).contains(&audible_at(17_000)));
    assert!((23_999..=24_000).contains(&audible_at(19_000)), "the jump is rendered, not yet heard");
    assert!((77_999..=78_000).contains(&audible_at(38_000)));
}

#[test]
fn the_audible_sample_never_runs_backwards_when_the_latency_jitters() {
    let (mut rig, mut rng) = (Rig::stereo(), fastrand::Rng::with_seed(1));
    let voice = rig.play(&sound(&noise(3001, 10)), Play::new().looping(Looping::Forever));
    let (clock, mut latest) = (rig.renderer.output_clock(), (0, 0));
    for block in 0..400 {
        rig.run(256);
        clock.report(block * 256, 256, Duration::from_millis(rng.u64(5..40)));
        let now = voice.audible().map_or((0, 0), |progress| (progress.pass, progress.sample));
        assert!(now >= latest, "{now:?} after {latest:?}");
        latest = now;
    }
    let behind = 400 * 256 - (u64::from(latest.0) * 3001 + latest.1);
    assert!(behind <= u64::from(RATE) / 20, "{behind} samples behind");
}

#[test]
fn an_event_can_be_left_until_it_is_heard() {
    let (engine, mut renderer) =
        fsbplay_engine::Engine::new(fsbplay_engine::Config::new(RATE)).unwrap();
    engine.play(&sound(&noise(1000, 11)), Play::new()).unwrap();
    renderer.render(&mut [0.0; 2 * 2000]);
    let clock = renderer.output_clock();

    clock.report(900, 1, Duration::ZERO);
    assert!(engine.next_heard_event().is_none(), "the end is rendered, not yet heard");
    clock.report(1000, 1, Duration::ZERO);
    assert_eq!(engine.next_heard_event().map(|event| event.frame), Some(1000));
}

#[test]
fn the_first_report_of_a_latency_does_not_turn_the_audible_frame_back() {
    let mut rig = Rig::stereo();
    rig.run(1024);
    assert_eq!(rig.engine.audible_frame(), 1024);
    rig.renderer.output_clock().report(0, 1024, Duration::from_secs(3600));
    assert_eq!(rig.engine.audible_frame(), 1024);
}
