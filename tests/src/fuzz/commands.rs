//! A fuzzer's bytes as a game's calls.

use std::sync::LazyLock;

use fsbplay_engine::{Bank, Config, Defaults, Engine, Resampler, Sound, Speakers, Voice};

use super::{Dice, Game, seeds};

/// Plays the bytes as a script of commands and renders.
pub(super) fn commands(script: &[u8]) {
    static SOUNDS: LazyLock<Vec<Sound>> = LazyLock::new(|| {
        let banks = [seeds::every_codec().bytes(), seeds::archive(4)]
            .map(|file| Bank::from_bytes(file).unwrap());
        banks
            .iter()
            .flat_map(|bank| {
                (0..bank.len()).flat_map(|track| [bank.sound(track), bank.decode(track)])
            })
            .flatten()
            .collect()
    });
    let mut bytes = script.iter().copied();
    let dice = &mut Dice(&mut || bytes.next().unwrap_or(0));
    let config = Config::new(dice.pick(&[44_100, 48_000, 32_000, 8_000, 192_000])).voices(4);
    let config = config.resampler(dice.pick(&[Resampler::Linear, Resampler::Sinc]));
    let speakers =
        dice.pick(&[Speakers::Stereo, Speakers::Mono, Speakers::Quad, Speakers::Surround71]);
    let (engine, mut renderer) = Engine::new(config.speakers(speakers)).unwrap();
    let (mut game, mut voices) = (Game::new(&engine, 2), Vec::<Voice>::new());
    // A sound's defaults would carry over from the last script.
    SOUNDS.iter().for_each(|sound| sound.set_defaults(Defaults::new()).unwrap());
    for _ in 0..script.len().min(400) / 6 {
        let other =
            (!voices.is_empty()).then(|| dice.pick(&voices[voices.len().saturating_sub(3)..]));
        match (dice.below(7), other) {
            (0 | 1, Some(voice)) => _ = (game.command(&voice, dice), voice.audible()),
            (5, _) if dice.below(4) == 0 => _ = game.replace_group(dice),
            (5 | 6, _) => _ = game.change_mix(dice),
            (2 | 3, Some(_)) => {
                let mut out = vec![f32::NAN; dice.pick(&[1, 7, 129, 600]) * speakers.channels()];
                renderer.render(&mut out);
                assert!(out.iter().all(|sample| sample.is_finite()));
            }
            (_, other) => voices.extend(game.play(&dice.pick(&SOUNDS), other.as_ref(), dice)),
        }
    }
    let frames =
        Vec::from_iter(std::iter::from_fn(|| engine.next_event()).map(|event| event.frame));
    assert!(frames.is_sorted(), "{frames:?}");
    assert_eq!(engine.stats().starved_frames, 0, "a sound in memory starved");
}
