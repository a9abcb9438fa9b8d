//! Music that follows a game: `cargo run --example interactive_music demo/demo.fsb`
//!
//! The bank needs three stems and four startpoints. Each time that the music reaches a startpoint,
//! the story moves on: a stem comes in, the music jumps, or it fades out.

use std::thread::sleep;
use std::time::Duration;

use fsbplay_engine::{Bank, EventKind, Play, Player, PlayerConfig, Position, Result, Voice, When};

const FADE: Duration = Duration::from_secs(1);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: interactive_music BANK")?;
    let song = Bank::open(path)?.game_sound()?;
    let player = Player::open(PlayerConfig::new())?;
    let music = player.play(&song, Play::as_game(&song).stem_gains(&[1.0, 0.0, 0.0]))?;

    let mut scenes = 0..;
    while !music.is_finished() {
        while let Some(event) = player.next_event() {
            if let EventKind::Startpoint { index, .. } = event.kind {
                println!("startpoint {index}");
                direct(&music, scenes.next())?;
            }
        }
        sleep(Duration::from_millis(16)); // The rest of the game's frame.
    }
    player.finish();
    Ok(())
}

fn direct(music: &Voice, scene: Option<u32>) -> Result<()> {
    match scene {
        Some(0) => music.fade_stem(1, 1.0, FADE),
        // Requested now, and done on the beat: at the next startpoint, jump to startpoint 3.
        Some(1) => music.jump(Position::Startpoint(3), When::NextStartpoint),
        Some(2) => music.fade_stem(2, 1.0, FADE),
        Some(3) => music.fade_out(FADE),
        _ => Ok(()),
    }
}
