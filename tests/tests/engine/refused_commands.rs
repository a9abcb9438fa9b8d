//! A full queue refuses commands, which then change nothing, but still takes values.

use std::time::Duration;

use fsbplay_engine::{Bank, Config, Engine, Error, Looping, Play, Result, Voice};
use fsbplay_tests::signal;
use fsbplay_tests::wii::{self, Coding, Instrument, Wave};

/// What a sequence plays after a seek to its start, if `command` came before that.
fn after(command: fn(&Voice) -> Result<()>, is_queue_full: bool) -> (Result<()>, Vec<f32>) {
    // A note, then a rest that variable 17 lengthens, for ever.
    let commands = "top: 3C 7F 05  A1 80 11  80 0A  89 @top";
    let wave = Wave::new(Coding::Pcm16, &signal::constant(32_000, 100, &[8000])).looping(0);
    let archive = wii::song(commands, &[Instrument::of(0).into()], &[wave]);
    let sound = Bank::from_bytes(archive.build()).unwrap().sound(0).unwrap();
    let (engine, mut renderer) = Engine::new(Config::new(32_000)).unwrap();
    let voice = engine.play(&sound, Play::new().looping(Looping::Forever).variable(17, 0)).unwrap();
    while is_queue_full && voice.cancel_jump().is_ok() {}
    let outcome = command(&voice);
    renderer.render(&mut []);
    voice.seek(0).unwrap();
    let mut out = vec![0.0; 64_000];
    renderer.prepare(32_000).unwrap();
    renderer.render(&mut out);
    (outcome, out)
}

#[test]
fn a_refused_command_changes_nothing_and_a_value_is_taken_all_the_same() {
    let untouched = after(|_| Ok(()), false).1;
    assert!(untouched[40_000..].iter().any(|&sample| sample != 0.0));
    let (refusal, heard) = after(|voice| voice.fade(0.5, Duration::ZERO), true);
    assert!(matches!(refusal, Err(Error::Full { .. })) && heard == untouched);
    let values: [fn(&Voice) -> Result<()>; 2] =
        [|voice| voice.set_looping(Looping::Off), |voice| voice.set_variable(17, 30)];
    for set in values {
        let (outcome, heard) = after(set, true);
        assert!(outcome.is_ok() && heard != untouched && heard == after(set, false).1);
    }
}
