//! Delays up to the moment that a software sound card's recorder has the sound.

use std::{
    io::Read,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::{Duration, Instant},
};

use fsbplay_engine::{Bank, Play, Player, PlayerConfig};
use fsbplay_tests::{Card, Ran, program::fsbplay};

use crate::{
    inputs::Inputs,
    measure::{RUNS, median},
    row::Row,
};

/// The card is found through the environment, so this program runs itself again with this argument.
pub const ON_THE_CARD: &str = "--on-the-card";

pub fn latency(inputs: &Inputs) -> Vec<Row> {
    let mut command = Card::STEREO.command(&inputs.folder, std::env::current_exe().unwrap());
    let printed = Ran::of(command.arg(ON_THE_CARD).env("FSBPLAY", fsbplay())).succeeded().text();
    let rows = [
        ("From launch to the first sound at a late startpoint", 100.0),
        ("From a command to its sound, at the default buffer", 50.0),
    ];
    let row = |((work, limit), line): ((&str, f64), &str)| {
        let delays = || line.split(' ').map(|delay| Duration::from_micros(delay.parse().unwrap()));
        let worst = delays().max().unwrap();
        Row::time(work, median(delays()))
            .at_most(limit)
            .measured(format!("the worst is {} ms", worst.as_millis()))
    };
    rows.into_iter().zip(printed.lines()).map(row).collect()
}

/// Prints a line of delays in microseconds for launches, and one for commands.
pub fn listen() {
    let ear = Ear::new();
    print_delays(RUNS, || {
        let mut player = Command::new(std::env::var_os("FSBPLAY").unwrap());
        player.args(["song.fsb", "--startpoint", "7", "--duration", "0.3"]).stdin(Stdio::null());
        let (delay, mut player) = ear.delay_after(|| player.spawn().unwrap());
        assert!(player.wait().unwrap().success());
        delay
    });

    let player = Player::open(PlayerConfig::default()).unwrap();
    let sound = Bank::open("song.fsb").unwrap().load(0).unwrap();
    let voice = player.play(&sound, Play::new().volume(0.0)).unwrap();
    print_delays(5 * RUNS, || {
        let (delay, ()) = ear.delay_after(|| voice.set_volume(1.0).unwrap());
        voice.set_volume(0.0).unwrap();
        delay
    });
}

fn print_delays(count: usize, mut measure: impl FnMut() -> Duration) {
    let delays = (0..count).map(|run| {
        // Out of step with the card's period, so that every moment in it is tried.
        thread::sleep(Duration::from_millis(run as u64));
        measure().as_micros().to_string()
    });
    println!("{}", Vec::from_iter(delays).join(" "));
}

/// Notes each moment at which the card's recorder gives something other than silence.
struct Ear {
    recorder: Child,
    sounds: Receiver<Instant>,
}

impl Ear {
    fn new() -> Self {
        let mut parec = Command::new("parec");
        parec.args(["--raw", "--device=card.monitor", "--latency-msec=5"]).stdout(Stdio::piped());
        let mut recorder = parec.spawn().unwrap();
        let (mut recording, (sender, sounds)) = (recorder.stdout.take().unwrap(), channel());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = recording.read(&mut bytes) {
                if bytes[..count].iter().any(|&byte| byte != 0) {
                    sender.send(Instant::now()).ok();
                }
            }
        });
        Self { recorder, sounds }
    }

    /// Waits for silence, acts, and waits for sound.
    fn delay_after<T>(&self, act: impl FnOnce() -> T) -> (Duration, T) {
        while self.sounds.recv_timeout(Duration::from_millis(200)).is_ok() {}
        let (start, result) = (Instant::now(), act());
        (self.sounds.recv_timeout(Duration::from_secs(10)).expect("a sound") - start, result)
    }
}

impl Drop for Ear {
    fn drop(&mut self) {
        self.recorder.kill().and_then(|()| self.recorder.wait()).unwrap();
    }
}
