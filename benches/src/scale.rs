//! What many voices cost before any of them is mixed.

use std::{thread, time::Duration};

use fsbplay_engine::{Bank, Config, Engine, Play};
use fsbplay_tests::{fsb::Entry, signal};

use crate::{
    inputs::{Inputs, RATE},
    measure::{Cost, RUNS, in_turn, median},
    row::Row,
};

const BLOCK_FRAMES: usize = 256;

/// Voices are started 400 to a block, paused so that all are alive at once, and then all play out.
pub fn starts(_: &Inputs) -> Vec<Row> {
    let click = Entry::pcm16(&signal::noise(RATE, 1, 100, 1));
    let sound = Bank::from_bytes(click.bank()).unwrap().sound(0).unwrap();
    let [few, many] = in_turn([1600, 16_000], |&voices| {
        let (engine, mut renderer) = Engine::new(Config::new(RATE).voices(voices)).unwrap();
        let group = engine.master().child().unwrap();
        group.pause().unwrap();
        Cost::of(|| {
            for voice in 1..=voices {
                engine.play(&sound, Play::new().group(&group)).unwrap();
                if voice % 400 == 0 {
                    renderer.render(&mut []);
                }
            }
            assert_eq!(engine.stats().voices, voices);
            group.resume().unwrap();
            renderer.render(&mut [0.0; 2 * BLOCK_FRAMES]);
            assert_eq!(engine.stats().voices, 0);
        })
    });
    let work = "Starting and ending 16,000 voices: CPU time, to 1,600";
    vec![Row::ratio(work, many.cpu, few.cpu).at_most(12.0)]
}

/// The renderer is driven at about real time, so its own share is counted too.
pub fn paused(inputs: &Inputs) -> Vec<Row> {
    let (engine, mut renderer) = Engine::new(Config::new(RATE)).unwrap();
    for _ in 0..256 {
        let sound = Bank::open(inputs.folder.join("song.fsb")).unwrap().sound(0).unwrap();
        engine.play(&sound, Play::new().paused()).unwrap();
    }
    let mut share_of_a_core = || {
        let cost = Cost::of(|| {
            for _ in 0..100 {
                renderer.render(&mut [0.0; 2 * RATE as usize / 100]);
                thread::sleep(Duration::from_millis(10));
            }
        });
        cost.cpu.div_f64(cost.wall.as_secs_f64())
    };
    // The loaders first read ahead of every voice and its startpoints.
    (0..10).for_each(|_| _ = share_of_a_core());
    let percent = 100.0 * median((0..RUNS).map(|_| share_of_a_core())).as_secs_f64();
    assert_eq!(engine.stats().voices, 256);
    vec![Row::new("256 paused voices from 256 banks: share of a core", percent, "%").at_most(2.0)]
}
