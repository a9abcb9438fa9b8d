//! What happens when voices, or the room for commands and events, run out.

use std::time::Duration;

use fsbplay_engine::{Config, EndReason, Error, Looping, Play};
use fsbplay_tests::{fsb::Entry, signal};

use crate::rig::{RATE, Rig, START_RAMP, noise, sound, steady};

fn rig_of(voices: usize) -> Rig {
    Rig::new(Config::new(RATE).voices(voices))
}

#[test]
fn there_are_256_voices_by_default() {
    let (mut rig, sound) = (Rig::stereo(), steady(&[10, 20]));
    for _ in 0..256 {
        rig.play(&sound, Play::new());
    }
    let refusal = rig.engine.play(&sound, Play::new().priority(200));
    assert!(matches!(refusal, Err(Error::NoFreeVoice { limit: 256, .. })));
    assert_eq!(rig.settle(), [2560, 5120]);
}

#[test]
fn the_least_important_voice_is_stolen_without_a_click() {
    let mut rig = rig_of(3);
    let voices = [(10, 1), (200, 6400), (100, 4)]
        .map(|(priority, level)| rig.play(&steady(&[level, 0]), Play::new().priority(priority)));
    rig.settle();
    rig.play(&steady(&[0, 8]), Play::new().priority(150));
    assert!(rig.run(START_RAMP / 2).samples.iter().step_by(2).all(|&left| left > 3000));
    assert_eq!(rig.settle(), [5, 8]);
    assert!(matches!(rig.end_of(&voices[1]), Some(EndReason::Stolen)));
    assert_eq!(voices.map(|voice| voice.is_finished()), [false, true, false]);
}

#[test]
fn the_banks_priority_is_the_default() {
    let with_priority = |priority, level| {
        let track = Entry::pcm16(&signal::constant(RATE, 10_000, &[level; 2]));
        sound(&track.with(|track| track.priority = priority))
    };
    let mut rig = rig_of(1);
    rig.play(&with_priority(50, 1), Play::new());
    assert!(rig.engine.play(&with_priority(51, 2), Play::new()).is_err());
    rig.play(&with_priority(49, 4), Play::new());
    assert_eq!(rig.settle(), [4, 4]);
}

#[test]
fn a_burst_of_plays_between_two_blocks_leaves_the_most_important_sounding() {
    let (mut rig, crowd) = (rig_of(4), steady(&[1, 0]));
    rig.play(&steady(&[0, 100]), Play::new().priority(0));
    for priority in (1..200).rev() {
        if let Err(refusal) = rig.engine.play(&crowd, Play::new().priority(priority)) {
            assert!(matches!(refusal, Error::NoFreeVoice { .. } | Error::Full { .. }), "{refusal}");
        }
    }
    assert_eq!(rig.settle(), [3, 100]);
    assert_eq!(rig.engine.stats().voices, 4);
}

#[test]
fn a_game_that_never_reads_events_gets_its_voices_back() {
    let (mut rig, blip, mut block) = (rig_of(2), sound(&noise(10, 1)), [0.0; 200]);
    rig.play(&steady(&[0, 0]), Play::new().priority(0));
    for _ in 0..20_000 {
        rig.play(&blip, Play::new().raw());
        rig.renderer.prepare(100).unwrap();
        rig.renderer.render(&mut block);
        assert_ne!(block[..20], [0.0; 20]);
    }
}

#[test]
fn events_that_find_no_room_are_counted() {
    let mut rig = Rig { block: 1_000_000, ..Rig::stereo() };
    rig.play(&sound(&noise(10, 2)), Play::new().looping(Looping::Forever));
    rig.run(1_000_000);
    assert_eq!(rig.events.len() as u64 + rig.engine.stats().lost_events, 99_999);
}

#[test]
fn commands_that_find_no_room_are_refused_and_the_last_one_taken_holds() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[10_000, 10_000]), Play::new());
    let mut volume = 1.0;
    for next in (0..100_000).map(|n| (n % 97) as f32 / 100.0) {
        match voice.set_volume(next) {
            Ok(()) => volume = next,
            Err(refusal) => assert!(matches!(refusal, Error::Full { .. }), "{refusal}"),
        }
    }
    assert_eq!(rig.settle(), [(volume * 10_000.0).round() as i16; 2]);
}

#[test]
fn among_equals_a_fading_voice_is_stolen_first_and_an_endless_one_last() {
    let (mut rig, sound) = (rig_of(3), steady(&[1, 1]));
    let voices = [Looping::Forever, Looping::Off, Looping::Off]
        .map(|looping| rig.play(&sound, Play::new().looping(looping)));
    voices[2].fade_out(Duration::from_secs(5)).unwrap();
    for stolen in [[false, false, true], [false, true, true], [true, true, true]] {
        rig.play(&sound, Play::new().looping(Looping::Forever));
        rig.settle();
        assert_eq!(voices.each_ref().map(|voice| voice.is_finished()), stolen);
    }
}

#[test]
fn a_follower_never_steals_its_own_leader() {
    let (rig, sound) = (rig_of(1), steady(&[1, 1]));
    let leader = rig.play(&sound, Play::new());
    let refusal = rig.engine.play(&sound, Play::new().after(&leader));
    assert!(matches!(refusal, Err(Error::NoFreeVoice { .. })));
}
