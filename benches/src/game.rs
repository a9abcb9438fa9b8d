//! What a game's sound costs: thousands of moving voices, starting effects, and muted stems.

use std::hint::black_box;
use std::time::Duration;

use fsbplay_engine::{Bank, Config, Engine, Layout, Looping, Play, Renderer, Sound, Voice};
use fsbplay_tests::{fsb::Entry, mpeg::Encoder, signal};

use crate::{
    inputs::{Inputs, RATE},
    measure::{Cost, in_turn},
    row::Row,
};

const OUTPUT_RATE: u32 = 48_000;
/// One video frame's output frames, at 60 a second.
const TICK_FRAMES: usize = 800;
const REAL_VOICES: usize = 64;

/// A bank with one MPEG effect of three seconds.
fn effect_bank() -> Bank {
    let stream = Encoder::mp3(160).encode(&signal::music(RATE, 2, 3 * RATE as usize, 2));
    Bank::from_bytes(Entry::mpeg(&[stream]).bank()).unwrap()
}

/// Voices that fly to and fro past the listener. The first 64 are always the nearest.
struct Swarm {
    engine: Engine,
    renderer: Renderer,
    voices: Vec<Voice>,
}

impl Swarm {
    fn new(sound: &Sound, count: usize) -> Self {
        let (engine, mut renderer) = Engine::new(Config::new(OUTPUT_RATE).voices(count)).unwrap();
        engine.set_real_voices(REAL_VOICES).unwrap();
        let play = |index: u64| {
            let play = Play::new().looping(Looping::Forever).seek(index * 3331 % 100_000);
            engine.play(sound, play.position([0.0; 3]).volume(0.1)).unwrap()
        };
        let voices = Vec::from_iter((0..count as u64).map(play));
        renderer.render(&mut []);
        Self { engine, renderer, voices }
    }

    /// One video frame: each voice gets a new position. With a velocity, its Doppler shift is new too.
    fn tick(&mut self, tick: usize, has_doppler: bool) {
        for (index, voice) in self.voices.iter().enumerate() {
            let along = ((tick + 7 * index) % 120) as f32 - 60.0;
            let range = if index < REAL_VOICES { 2.0 } else { 50.0 + 0.1 * index as f32 };
            voice.set_position([along.abs() / 3.0 - 10.0, 0.0, range]).unwrap();
            if has_doppler {
                voice.set_velocity([20.0f32.copysign(along), 0.0, 0.0]).unwrap();
            }
        }
        self.renderer.render(black_box(&mut [0.0; 2 * TICK_FRAMES]));
        while self.engine.next_event().is_some() {}
    }
}

/// Both the game's calls and the renders are counted.
pub fn virtual_voices(_: &Inputs) -> Vec<Row> {
    let sound = effect_bank().load(0).unwrap();
    let row = |has_doppler: bool, work: &str| {
        let [few, many] = in_turn([REAL_VOICES, 4000], |&count| {
            let mut swarm = Swarm::new(&sound, count);
            swarm.tick(0, has_doppler);
            let cost = Cost::of(|| (1..=240).for_each(|tick| swarm.tick(tick, has_doppler)));
            assert_eq!(swarm.engine.stats().real_voices, REAL_VOICES);
            cost
        });
        Row::ratio(work, many.cpu, few.cpu).at_most(1.5)
    };
    vec![
        row(false, "4,000 moving 3D voices, 64 of them real: CPU time, to those 64 alone"),
        row(true, "The same, with a new velocity and Doppler shift for each move"),
    ]
}

/// Fifty bursts of 200 calls. Between bursts the voices are stopped and freed, which is not timed.
pub fn plays(_: &Inputs) -> Vec<Row> {
    let bank = effect_bank();
    let [loaded, decoded] = in_turn([bank.load(0).unwrap(), bank.decode(0).unwrap()], |sound| {
        let (engine, mut renderer) = Engine::new(Config::new(OUTPUT_RATE)).unwrap();
        let mut total = Cost { wall: Duration::ZERO, cpu: Duration::ZERO };
        for _ in 0..50 {
            let cost =
                Cost::of(|| (0..200).for_each(|_| drop(engine.play(sound, Play::new()).unwrap())));
            total = Cost { wall: total.wall + cost.wall, cpu: total.cpu + cost.cpu };
            engine.master().stop().unwrap();
            renderer.render(&mut [0.0; 2]);
            while engine.next_event().is_some() {}
        }
        total
    });
    let work = "200 `play` calls on a decoded effect: CPU time, to a loaded MPEG one";
    vec![Row::ratio(work, decoded.cpu, loaded.cpu).at_most(0.1)]
}

pub fn muted_stems(inputs: &Inputs) -> Vec<Row> {
    let song = Entry::mpeg(&vec![inputs.stream.clone(); 6]);
    let sound = Bank::from_bytes(song.bank()).unwrap().load(0).unwrap();
    let row = |rate: u32, what: &str| {
        let [all, one] = in_turn([1.0, 0.0], |&gain| {
            let (engine, mut renderer) = Engine::new(Config::new(rate)).unwrap();
            let play =
                Play::new().layout(Layout::Stems).stem_gains(&[1.0, gain, gain, gain, gain, gain]);
            engine.play(&sound, play).unwrap();
            Cost::of(|| {
                (0..3600).for_each(|_| renderer.render(black_box(&mut [0.0; 2 * TICK_FRAMES])))
            })
        });
        let work = format!("Six stems with five muted, {what}: CPU time, to all six");
        Row::ratio(work, one.cpu, all.cpu).at_most(0.333)
    };
    vec![row(RATE, "at their own rate"), row(OUTPUT_RATE, "resampled")]
}
