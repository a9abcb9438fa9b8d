//! What 64 voices cost the audio thread, block by block.

use std::time::{Duration, Instant};

use fsbplay_engine::{
    Bank, Config, Engine, Looping, Play, Renderer, Resampler, Sound, Streaming, Voice,
};

use crate::{
    inputs::Inputs,
    measure::{Cost, RUNS, in_turn, median},
    row::Row,
};

const RATE: u32 = 48_000;
const BLOCK_FRAMES: usize = 256;
const BLOCKS_A_SECOND: usize = RATE as usize / BLOCK_FRAMES;
const VOICES: u64 = 64;
/// Samples between the voices' places. Whole MPEG frames are the worst case: all are due at once.
const SPACING: u64 = 100 * 1152;

fn song(inputs: &Inputs) -> Sound {
    Bank::open(inputs.folder.join("song.fsb")).unwrap().load(0).unwrap()
}

fn start(sound: &Sound, resampler: Resampler, streaming: Streaming) -> (Renderer, Vec<Voice>) {
    let (engine, renderer) = Engine::new(Config::new(RATE).resampler(resampler)).unwrap();
    let play =
        |voice| Play::new().streaming(streaming).looping(Looping::Forever).seek(voice * SPACING);
    (renderer, (0..VOICES).map(|voice| engine.play(sound, play(voice)).unwrap()).collect())
}

/// The time that `render` takes for each block.
fn render(renderer: &mut Renderer, blocks: usize) -> Vec<Duration> {
    let mut block = [0.0; 2 * BLOCK_FRAMES];
    let times = Vec::from_iter((0..blocks).map(|_| {
        renderer.prepare(BLOCK_FRAMES).unwrap();
        let start = Instant::now();
        renderer.render(&mut block);
        start.elapsed()
    }));
    assert!(block.iter().any(|&sample| sample != 0.0));
    times
}

/// Loads the song, and mixes its voices for 10 s.
pub fn with_default_resampler(inputs: &Inputs) {
    let mut renderer = start(&song(inputs), Resampler::default(), Streaming::Exact).0;
    render(&mut renderer, 10 * BLOCKS_A_SECOND);
}

pub fn sinc(inputs: &Inputs) -> Vec<Row> {
    let sound = song(inputs);
    let [pitched, plain] = in_turn([0.999, 1.0], |&pitch| {
        Cost::of(|| {
            let (mut renderer, voices) = start(&sound, Resampler::Sinc, Streaming::Exact);
            voices.iter().for_each(|voice| voice.set_pitch(pitch).unwrap());
            render(&mut renderer, 10 * BLOCKS_A_SECOND);
        })
    });
    let work = "64 voices for 10 s at 48 kHz with sinc: CPU time at another pitch, to pitch 1";
    vec![Row::ratio(work, pitched.cpu, plain.cpu)]
}

pub fn as_fmod(inputs: &Inputs) -> Vec<Row> {
    let sound = song(inputs);
    let [fmod, exact] = in_turn([Streaming::Fmod, Streaming::Exact], |&streaming| {
        Cost::of(|| {
            drop(render(&mut start(&sound, Resampler::Linear, streaming).0, 10 * BLOCKS_A_SECOND))
        })
    });
    vec![
        Row::ratio("64 voices for 10 s as FMOD: CPU time, to exact", fmod.cpu, exact.cpu)
            .at_most(1.1),
    ]
}

pub fn slowest(inputs: &Inputs) -> Vec<Row> {
    let sound = song(inputs);
    let runs = Vec::from_iter((0..RUNS).map(|_| {
        let (mut renderer, voices) = start(&sound, Resampler::Sinc, Streaming::Exact);
        let after_start = render(&mut renderer, BLOCKS_A_SECOND);
        for (place, voice) in (0..).zip(&voices) {
            voice.seek(place * SPACING + SPACING / 2).unwrap();
        }
        [after_start, render(&mut renderer, BLOCKS_A_SECOND)]
    }));
    let lasts = 1000.0 * BLOCK_FRAMES as f64 / f64::from(RATE);
    let row = |(phase, command): (usize, &str)| {
        // The median of each block keeps the engine's own peaks and drops the scheduler's.
        let typical = |block| median(runs.iter().map(|run| run[phase][block]));
        let times = Vec::from_iter((0..BLOCKS_A_SECOND).map(typical));
        let mean = 1000.0 * times.iter().sum::<Duration>().as_secs_f64() / times.len() as f64;
        let slowest = 1000.0 * times.iter().max().unwrap().as_secs_f64();
        let work = format!("The slowest block when 64 voices {command} together, to the mean");
        Row::new(work, slowest / mean, "x")
            .at_most(1.5)
            .measured(format!("{slowest:.2} ms / {mean:.2} ms, of the {lasts:.1} ms that it lasts"))
    };
    ["start", "seek"].into_iter().enumerate().map(row).collect()
}
