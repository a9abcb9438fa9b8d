//! A command that is refused changes nothing.

use fsbplay_engine::{Bank, Config, Engine, Error, Looping, Play, Result, Voice};
use fsbplay_tests::signal;
use fsbplay_tests::wii::{self, Coding, Instrument, Wave};

/// What a sequence plays after a seek to its start, if `command` met a full queue before that.
fn after_refusing(command: fn(&Voice) -> Result<()>) -> Vec<f32> {
    // A note, then a rest that variable 17 lengthens, for ever.
    let commands = "top: 3C 7F 05  A1 80 11  80 0A  89 @top";
    let wave = Wave::new(Coding::Pcm16, &signal::constant(32_000, 100, &[8000])).looping(0);
    let archive = wii::song(commands, &[Instrument::of(0).into()], &[wave]);
    let sound = Bank::from_bytes(archive.build()).unwrap().sound(0).unwrap();
    let (engine, mut renderer) = Engine::new(Config::new(32_000)).unwrap();
    let voice = engine.play(&sound, Play::new().looping(Looping::Forever).variable(17, 0)).unwrap();
    while voice.cancel_jump().is_ok() {}
    assert!(matches!(command(&voice), Err(Error::Full { .. })));
    renderer.render(&mut []);
    voice.seek(0).unwrap();
    let mut out = vec![0.0; 64_000];
    renderer.prepare(32_000).unwrap();
    renderer.render(&mut out);
    out
}

#[test]
fn a_refused_loop_count_or_variable_does_not_reach_a_later_seek() {
    let untouched = after_refusing(Voice::cancel_jump);
    assert!(untouched[40_000..].iter().any(|&sample| sample != 0.0));
    assert!(after_refusing(|voice| voice.set_looping(Looping::Off)) == untouched);
    assert!(after_refusing(|voice| voice.set_variable(17, 30)) == untouched);
}
