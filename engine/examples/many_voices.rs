//! Mixes many looping voices offline, each from its own place, and prints the mix's peak.
//!
//!     many_voices BANK VOICES SECONDS RATE

use std::error::Error;
use std::process::ExitCode;

use fsbplay_engine::{Bank, Config, Engine, Looping, Play, Resampler};

const BLOCK_FRAMES: usize = 1024;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [bank, voices, seconds, rate] = &arguments[..] else {
        eprintln!("usage: many_voices BANK VOICES SECONDS RATE");
        return ExitCode::from(2);
    };
    let peak = || peak_of_mix(bank, voices.parse()?, seconds.parse()?, rate.parse()?);
    match peak() {
        Ok(peak) => println!("{peak}"),
        Err(cause) => {
            eprintln!("{bank}: {cause}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn peak_of_mix(bank: &str, voices: usize, seconds: f64, rate: u32) -> Result<f32, Box<dyn Error>> {
    let sound = Bank::open(bank)?.load(0)?;
    let (engine, mut renderer) =
        Engine::new(Config::new(rate).resampler(Resampler::Linear).voices(voices.max(1)))?;
    let samples = sound.samples().unwrap_or(0);
    for voice in 0..voices as u64 {
        let play = Play::as_game(&sound).looping(Looping::Forever);
        engine.play(&sound, play.seek(samples * voice / voices as u64))?;
        // Lets the renderer take the voice, so that any number fit through the command queue.
        renderer.render(&mut []);
    }

    let mut block = [0.0; 2 * BLOCK_FRAMES];
    let total_frames = (seconds * f64::from(rate)) as u64;
    while renderer.now() < total_frames {
        let frames = (total_frames - renderer.now()).min(BLOCK_FRAMES as u64) as usize;
        renderer.prepare(frames)?;
        renderer.render(&mut block[..2 * frames]);
    }
    Ok(engine.stats().peak)
}
