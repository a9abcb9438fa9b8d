//! Commands from several threads while `render` runs.

use std::thread;

use fastrand::Rng;
use fsbplay_engine::{Config, Engine, Looping, Play, Sound, Voice};
use fsbplay_tests::wait_until;

use crate::{
    block_size::{any_command, any_play, any_sounds},
    rig::{RATE, Rig, noise, sound},
};

/// Starts muted voices and orders them about. Returns how many commands were taken.
fn meddle(engine: &Engine, sounds: &[Sound], seed: u64) -> usize {
    let (mut rng, mut taken) = (Rng::with_seed(seed), 0);
    let group = engine.master().child().unwrap();
    group.set_volume(0.0).unwrap();
    let muted_from = engine.now() + 5000;
    wait_until("the group is muted", || engine.now() > muted_from);

    let mut voices: Vec<Voice> = Vec::new();
    for _ in 0..150 {
        let play = any_play(&mut rng).group(&group).priority(rng.u16(1..=256));
        voices.extend(engine.play(&sounds[rng.usize(..sounds.len())], play));
        voices.retain(|voice| !voice.is_finished());
        taken += voices.iter().filter(|voice| any_command(&mut rng, voice, engine.now())).count();
        let now = engine.now();
        wait_until("another block is rendered", || engine.now() > now);
    }
    group.stop().unwrap();
    taken
}

#[test]
fn render_never_allocates_and_keeps_a_voice_exact_while_threads_meddle_with_others() {
    let (track, sounds) = (noise(1009, 1), &any_sounds());
    let mut rig = Rig::new(Config::new(RATE).voices(24));
    rig.play(&sound(&track), Play::new().raw().looping(Looping::Forever).priority(0));
    rig.run(1009);
    let engine = &rig.engine.clone();

    thread::scope(|scope| {
        let meddlers = [1, 2, 3, 4].map(|seed| scope.spawn(move || meddle(engine, sounds, seed)));
        while !meddlers.iter().all(|meddler| meddler.is_finished()) {
            rig.output.clear();
            rig.render(1009).assert_within(0, &track.decoded, "the voice that is left alone");
        }
        assert!(meddlers.into_iter().all(|meddler| meddler.join().unwrap() > 0));
    });
    wait_until("the other voices are gone", || {
        rig.render(1009);
        engine.stats().voices == 1
    });
}
