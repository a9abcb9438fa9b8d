//! Output and events do not depend on how the host cuts time into blocks.

use std::time::Duration;

use fastrand::Rng;
use fsbplay_engine::{
    Config, LoopPoints, Looping, Play, Position, Resampler, Sound, Speakers, Voice, When,
};
use fsbplay_tests::fsb::mode;
use fsbplay_tests::fuzz::{Dice, Game};

use crate::{
    rig::{Rig, sound},
    tracks::{EVERY_CODEC, SAMPLES},
};

/// A random play of a track with at least three startpoints.
pub fn any_play(rng: &mut Rng) -> Play {
    let start = rng.u64(..SAMPLES as u64 - 3000);
    let looping = [Looping::Off, Looping::Forever, Looping::Passes(3)][rng.usize(..3)];
    Play::new()
        .seek(rng.u64(..start + 2000))
        .loop_points(LoopPoints::new(start, start + rng.u64(200..3000)))
        .looping(looping)
        .volume(rng.f32())
        .pitch(if rng.bool() { 1.0 } else { 0.5 + 2.0 * rng.f32() })
}

/// Gives a voice a random command, and tells whether it was taken.
pub fn any_command(rng: &mut Rng, voice: &Voice, now: u64) -> bool {
    let (frame, time) = (now + rng.u64(..3000), Duration::from_millis(rng.u64(..60)));
    let sample = rng.u64(..SAMPLES as u64);
    let to =
        if rng.bool() { Position::Sample(sample) } else { Position::Startpoint(rng.usize(..3)) };
    let when = [When::Now, When::At(frame), When::NextStartpoint, When::LoopEnd][rng.usize(..4)];
    let result = match rng.u8(..27) {
        0 => voice.stop_at(frame),
        1 => voice.pause(),
        2..5 => voice.resume(),
        5..7 => voice.set_volume(rng.f32()),
        7..9 => voice.fade_at(frame, rng.f32(), time),
        9 => voice.set_pan(2.0 * rng.f32() - 1.0),
        10..12 => voice.set_pitch([1.0, 0.37, 1.5, 3.0][rng.usize(..4)]),
        12..15 => voice.fade_stem_at(frame, 0, rng.u8(..2).into(), time),
        15..17 => voice.seek(sample),
        17..20 => voice.jump(to, when),
        20..23 => voice.crossfade(to, when, time),
        23 => voice.set_loop_points(LoopPoints::new(sample / 2, sample)),
        24 => voice.set_position([rng.f32(), 0.0, 3.0 * rng.f32()]),
        25 => voice.cancel_jump(),
        _ => voice.set_looping(Looping::Forever),
    };
    result.is_ok()
}

/// Every codec, with startpoints, and every third with a ping-pong loop.
pub fn any_sounds() -> Vec<Sound> {
    let modes = [0, 0, mode::LOOP_PING_PONG].into_iter().cycle();
    let tracks =
        EVERY_CODEC.iter().zip(modes).map(|((_, track), bits)| track.clone().with_mode(bits));
    tracks.map(|track| sound(&track.with_startpoints(&[0, 9001, 17_280, 23_456]))).collect()
}

/// Plays the scene that `seed` stands for. Commands come at the same frames whatever the blocks.
fn perform(sounds: &[Sound], seed: u64, block: usize) -> (Vec<f32>, Vec<Vec<String>>) {
    let mut rng = Rng::with_seed(seed);
    let config = Config::new([44_100, 48_000][rng.usize(..2)])
        .resampler([Resampler::Sinc, Resampler::Linear][rng.usize(..2)])
        .speakers([Speakers::Stereo, Speakers::Surround51][rng.usize(..2)]);
    let mut rig = Rig { block, ..Rig::new(config) };
    let mut voices = Vec::new();
    for _ in 0..12 {
        let now = rig.engine.now();
        if voices.len() < 4 {
            let play = match (rng.u8(..5), voices.last()) {
                (0, Some(other)) => any_play(&mut rng).after(other),
                (1, Some(other)) => any_play(&mut rng).replacing(other, Duration::from_millis(9)),
                _ => any_play(&mut rng).at(now + rng.u64(..1000)),
            };
            voices.push(rig.play(&sounds[rng.usize(..sounds.len())], play));
        }
        for voice in &voices {
            any_command(&mut rng, voice, now);
        }
        rig.run(rng.usize(1..3000));
    }
    let timelines = voices.iter().map(|voice| rig.timeline(voice)).collect();
    (rig.output, timelines)
}

/// Like [`perform`], with groups, effects, virtual voices and all else that a game can use.
fn perform_game(sounds: &[Sound], seed: u64, block: usize) -> (Vec<f32>, Vec<Vec<String>>) {
    let mut rng = Rng::with_seed(seed);
    let dice = &mut Dice(&mut || rng.u8(..));
    let speakers = dice.pick(&[Speakers::Stereo, Speakers::Stereo, Speakers::Surround51]);
    let config = Config::new(dice.pick(&[44_100, 48_000])).speakers(speakers).voices(6);
    let mut rig = Rig {
        block,
        ..Rig::new(config.resampler(dice.pick(&[Resampler::Sinc, Resampler::Linear])))
    };
    let sounds = [(); 3].map(|()| dice.pick(sounds));
    // A sound's defaults would outlast the scene.
    sounds.iter().for_each(|sound| sound.set_defaults(Default::default()).unwrap());
    let mut game = Game::new(&rig.engine, 3);
    let mut voices = vec![rig.play(&sounds[0], Play::new())];
    rig.run(3000);
    for _ in 0..12 {
        let (sound, leader) = (dice.pick(&sounds), dice.pick(&voices));
        voices.extend(game.play(&sound, Some(&leader), dice));
        for _ in 0..4 {
            let voice = dice.pick(&voices);
            _ = (game.command(&voice, dice), game.change_mix(dice));
        }
        rig.run(1 + dice.below(2000) as usize);
    }
    let timelines = voices.iter().map(|voice| rig.timeline(voice)).collect();
    (rig.output, timelines)
}

#[test]
fn random_scenes_come_out_the_same_at_any_block_size() {
    assert_same_at_any_block_size(perform);
}

#[test]
fn random_games_come_out_the_same_at_any_block_size() {
    assert_same_at_any_block_size(perform_game);
}

fn assert_same_at_any_block_size(
    perform: impl Fn(&[Sound], u64, usize) -> (Vec<f32>, Vec<Vec<String>>),
) {
    let sounds = any_sounds();
    for seed in 0..60 {
        let (expected, expected_events) = perform(&sounds, seed, 4096);
        assert!(expected.iter().any(|&sample| sample != 0.0), "seed {seed} is silent");
        for block in [1 + seed as usize % 7, 64, Rng::with_seed(seed).usize(100..1200)] {
            let (output, events) = perform(&sounds, seed, block);
            assert_eq!(events, expected_events, "seed {seed}, blocks of {block}");
            let difference = output.iter().zip(&expected).position(|(a, b)| a != b);
            assert_eq!(difference, None, "seed {seed}, blocks of {block}: the first other sample");
        }
    }
}

#[test]
fn one_block_may_be_empty_or_seconds_long() {
    let [long, usual] = [200_000, 480].map(|block| {
        let mut rig = Rig { block, ..Rig::new(Config::new(48_000)) };
        for sound in &any_sounds() {
            rig.play(sound, Play::new().looping(Looping::Forever).volume(0.1));
        }
        rig.render(0);
        rig.run(200_000);
        rig.output
    });
    assert!(long == usual);
}
