//! Sound in five lines: `cargo run --example play demo/demo.fsb`

use fsbplay_engine::{Bank, Play, Player, PlayerConfig};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: play BANK")?;
    let sound = Bank::open(path)?.sound(0)?;
    let player = Player::open(PlayerConfig::new().preferred_rate(sound.rate()))?;
    let voice = player.play(&sound, Play::new())?;
    player.wait(&voice);
    Ok(())
}
