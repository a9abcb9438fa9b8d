//! A game that does anything that the API allows, in any order.

use std::sync::LazyLock;
use std::time::Duration;

use fsbplay_engine::{
    Bank, Config, Engine, Layout, LoopPoints, Looping, Play, Position, Resampler, Result, Sound,
    Speakers, Voice, When,
};

use super::seeds;

/// Where choices come from: a fuzzer's bytes, or random numbers.
pub struct Dice<'a>(pub &'a mut dyn FnMut() -> u8);

impl Dice<'_> {
    /// A number below `limit`, which may be up to 2^24.
    pub fn below(&mut self, limit: u64) -> u64 {
        let bytes = if limit > 256 { 3 } else { 1 };
        (0..bytes).fold(0, |number, _| number << 8 | u64::from((self.0)())) % limit.max(1)
    }

    /// One of `choices`.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize].clone()
    }

    fn looping(&mut self) -> Looping {
        self.pick(&[Looping::Off, Looping::Forever, Looping::Forever, Looping::Passes(2)])
    }

    fn sample(&mut self, sound: &Sound) -> u64 {
        self.below(sound.samples().unwrap_or(10_000) + 1)
    }

    fn loop_points(&mut self, sound: &Sound) -> LoopPoints {
        let start = self.sample(sound);
        LoopPoints::new(start, start + self.pick(&[1, 2, 100, 1_151, 50_000]))
    }

    fn pitch(&mut self) -> f32 {
        self.pick(&[1.0, 1.0, 1.0, 0.5, 0.99, 1.01, 1.5, 2.0, 1.0 / 256.0, 16.0])
    }

    fn time(&mut self) -> Duration {
        Duration::from_millis(self.pick(&[0, 1, 20, 300]))
    }
}

/// Starts `sound` in one of the many ways that there are.
pub fn play(
    engine: &Engine,
    sound: &Sound,
    leader: Option<&Voice>,
    dice: &mut Dice,
) -> Result<Voice> {
    let mut play =
        Play::as_game(sound).seek(dice.sample(sound)).looping(dice.looping()).volume(0.05);
    for _ in 0..dice.below(4) {
        play = match (dice.below(10), leader) {
            (0, _) => play.at(engine.now() + dice.below(3_000)),
            (1, Some(leader)) => play.after(leader),
            (2, _) => play.pitch(dice.pitch()),
            (3, _) => play.loop_points(dice.loop_points(sound)),
            (4, _) => play.duration(dice.below(5_000)),
            (5, _) => play.end_fade(dice.below(5_000)),
            (6, _) => {
                play.layout(dice.pick(&[Layout::Surround, Layout::ProTools, Layout::MonoStems]))
            }
            (7, _) => {
                play.position([dice.below(20) as f32 - 10.0, 0.0, dice.below(20) as f32 - 10.0])
            }
            (8, Some(leader)) => play.replacing(leader, dice.time()),
            _ => play.paused(),
        };
    }
    engine.play(sound, play)
}

/// Gives `voice` one of the many commands that there are.
pub fn command(engine: &Engine, sound: &Sound, voice: &Voice, dice: &mut Dice) -> Result<()> {
    let soon = engine.now() + dice.below(3_000);
    let place =
        [Position::Sample(dice.sample(sound)), Position::Startpoint(dice.below(3) as usize)];
    let when = [When::Now, When::At(soon), When::NextStartpoint, When::LoopEnd];
    match dice.below(21) {
        0 => voice.stop(),
        1 => voice.stop_at(soon),
        2 => voice.fade_out(dice.time()),
        3 => voice.pause(),
        4..=6 => voice.resume(),
        7 => voice.fade_at(soon, 0.05, dice.time()),
        8 => voice.fade_stem(dice.below(3) as usize, dice.pick(&[0.0, 1.0]), dice.time()),
        9 => voice.set_pan(dice.pick(&[-1.0, 0.0, 0.3])),
        10 => voice.set_pitch(dice.pitch()),
        11 => voice.set_looping(dice.looping()),
        12 => voice.set_loop_points(dice.loop_points(sound)),
        13..=16 => voice.jump(dice.pick(&place), dice.pick(&when)),
        17 => voice.cancel_jump(),
        _ => voice.crossfade(dice.pick(&place), dice.pick(&when), dice.time()),
    }
}

/// Plays the bytes as a script of commands and renders.
pub(super) fn commands(script: &[u8]) {
    static SOUNDS: LazyLock<Vec<Sound>> = LazyLock::new(|| {
        let banks = [seeds::every_codec().bytes(), seeds::archive(4)]
            .map(|file| Bank::from_bytes(file).unwrap());
        banks
            .iter()
            .flat_map(|bank| (0..bank.len()).map(|track| bank.sound(track).unwrap()))
            .collect()
    });
    let mut bytes = script.iter().copied();
    let dice = &mut Dice(&mut || bytes.next().unwrap_or(0));
    let config = Config::new(dice.pick(&[44_100, 48_000, 32_000, 8_000, 192_000])).voices(4);
    let config = config.resampler(dice.pick(&[Resampler::Linear, Resampler::Sinc]));
    let speakers =
        dice.pick(&[Speakers::Stereo, Speakers::Mono, Speakers::Quad, Speakers::Surround71]);
    let (engine, mut renderer) = Engine::new(config.speakers(speakers)).unwrap();
    let mut voices: Vec<(Sound, Voice)> = Vec::new();
    for _ in 0..script.len().min(400) / 6 {
        let other =
            (!voices.is_empty()).then(|| dice.pick(&voices[voices.len().saturating_sub(3)..]));
        match (dice.below(5), other) {
            (0 | 1, Some((sound, voice))) => {
                _ = (command(&engine, &sound, &voice, dice), voice.audible())
            }
            (2 | 3, Some(_)) => {
                let mut out = vec![f32::NAN; dice.pick(&[1, 7, 129, 600]) * speakers.channels()];
                renderer.render(&mut out);
                assert!(out.iter().all(|sample| sample.is_finite()));
            }
            (_, other) => {
                let sound = dice.pick(&SOUNDS);
                let voice = play(&engine, &sound, other.as_ref().map(|(_, voice)| voice), dice);
                voices.extend(voice.map(|voice| (sound, voice)));
            }
        }
    }
    let frames =
        Vec::from_iter(std::iter::from_fn(|| engine.next_event()).map(|event| event.frame));
    assert!(frames.is_sorted(), "{frames:?}");
    assert_eq!(engine.stats().starved_frames, 0, "a sound in memory starved");
}
