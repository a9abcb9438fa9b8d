//! The long soak: `soak offline|device SECONDS`. `scripts/soak` runs both.

use std::time::Duration;

use fsbplay_engine::{Player, PlayerConfig};
use fsbplay_tests::soak::{VOICES, soak, soak_offline};

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [mode, seconds] = &arguments[..] else { panic!("usage: soak offline|device SECONDS") };
    let seconds = seconds.parse().expect("a whole number of seconds");
    if mode == "offline" {
        let outcome = soak_offline(seconds);
        println!("{outcome:?}");
        return assert!(outcome.is_clean(), "it was not clean");
    }
    let player = Player::open(PlayerConfig::new().rate(48_000).voices(VOICES)).unwrap();
    let pause = Duration::from_millis(20);
    let outcome = soak(&player, seconds, pause, || std::thread::sleep(pause));
    println!("{outcome:?}\n{:?}", player.stats());
    println!("scheduling: {:?}, underruns: {}", player.scheduling(), player.underruns());
    assert!(player.underruns() == 0 && outcome.is_clean(), "it was not clean");
}
