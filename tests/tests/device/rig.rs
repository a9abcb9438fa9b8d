//! Runs a test's body where ALSA sees only the test's own sound server.

use std::process::Command;
use std::{env, thread};

use fsbplay_engine::{Bank, Player, PlayerConfig, Sound};
use fsbplay_tests::{Card, Pcm, Ran, Scratch, fsb::Entry, scratch, signal};

/// Long enough that no load on the machine starves the card.
pub const SAFE_BUFFER_FRAMES: u32 = 8192;

const INSIDE: &str = "FSBPLAY_TEST_INSIDE";

/// ALSA reads its settings from the environment, so `body` runs in a second process: the calling
/// test again, as `launch` wraps it. Only the first process gets the folder that it ran in.
pub fn apart(launch: impl FnOnce(&Scratch, &str) -> Command, body: fn()) -> Option<Scratch> {
    if env::var_os(INSIDE).is_some() {
        body();
        return None;
    }
    let (folder, this_test) = (scratch(), thread::current());
    let mut command = launch(&folder, env::current_exe().unwrap().to_str().unwrap());
    command.args(["--exact", this_test.name().unwrap(), "--include-ignored", "--nocapture"]);
    let ran = Ran::of(command.env(INSIDE, "1")).succeeded();
    print!("{}", ran.text());
    assert!(ran.text().contains("1 passed"), "the body did not run");
    assert!(!ran.stderr.contains("ALSA lib"), "ALSA reached the terminal:\n{}", ran.stderr);
    Some(folder)
}

/// What `card` was sent while `body` ran. `None` in the second process.
pub fn on_card(card: Card, body: fn()) -> Option<Pcm> {
    apart(|folder, test| card.command(folder, test), body).map(|folder| card.recording(&folder))
}

pub fn patient_config() -> PlayerConfig {
    PlayerConfig::new().rate(44_100).buffer_frames(SAFE_BUFFER_FRAMES)
}

pub fn patient_player() -> Player {
    Player::open(patient_config()).unwrap()
}

pub fn stereo_noise(frames: usize) -> Pcm {
    signal::noise(44_100, 2, frames, 1)
}

pub fn sound_of(pcm: &Pcm) -> Sound {
    Bank::from_bytes(Entry::pcm16(pcm).bank()).unwrap().sound(0).unwrap()
}
