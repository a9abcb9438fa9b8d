//! The engine as one input of a game's own mixer: `cargo run --example host_mixer demo/demo.fsb`
//!
//! The host here is a bare cpal stream that hums. The engine opens no device.

use std::f32::consts::TAU;
use std::thread::sleep;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use fsbplay_engine::{Bank, Config, Engine, Looping, Play};

const HUM_HZ: f32 = 55.0;
const HUM_LEVEL: f32 = 0.03;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: host_mixer BANK")?;
    let song = Bank::open(path)?.game_sound()?;
    let rate = song.rate();
    let (engine, mut renderer) = Engine::new(Config::new(rate))?;

    let clock = renderer.output_clock();
    let mut phase = 0.0f32;
    let mix = move |out: &mut [f32], info: &cpal::OutputCallbackInfo| {
        // Neither of the engine's two calls locks, allocates or reads a file.
        let (first_frame, time) = (renderer.now(), info.timestamp());
        renderer.render(out);
        clock.report(first_frame, out.len() / 2, time.playback.duration_since(time.callback));

        for frame in out.chunks_exact_mut(2) {
            phase = (phase + HUM_HZ / rate as f32).fract();
            frame.iter_mut().for_each(|sample| *sample += HUM_LEVEL * libm::sinf(TAU * phase));
        }
    };
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let buffer_size = cpal::BufferSize::Fixed(4096);
    let config = cpal::StreamConfig { channels: 2, sample_rate: rate, buffer_size };
    let stream = device.build_output_stream(config, mix, |error| eprintln!("{error}"), None)?;
    stream.play()?;

    let music = engine.play(&song, Play::as_game(&song).looping(Looping::Off))?;
    while !music.is_finished() {
        sleep(Duration::from_millis(16));
    }
    // The end has been rendered. The clock says when it has been heard.
    let end = engine.now();
    while engine.audible_frame() < end {
        sleep(Duration::from_millis(16));
    }
    Ok(())
}
