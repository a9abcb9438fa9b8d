//! The device that plays to nowhere.

use std::time::{Duration, Instant};

use fsbplay_engine::{Device, Play, Player, PlayerConfig, Speakers};

use crate::rig::{sound_of, stereo_noise};

fn null() -> PlayerConfig {
    PlayerConfig::new().device(Device::Null)
}

/// Only the lower bound is held, which no load can break.
#[test]
fn it_plays_no_faster_than_real_time() {
    let began = Instant::now();
    let player = Player::open(null()).unwrap();
    player.wait(&player.play(&sound_of(&stereo_noise(22_050)), Play::new()).unwrap());
    assert!(began.elapsed() >= Duration::from_millis(500));
    assert!(player.stats().peak > 0.2);
}

#[test]
fn it_takes_any_rate_and_speakers_and_keeps_the_ring_short() {
    let player = Player::open(null().preferred_rate(8000).speakers(Speakers::Quad)).unwrap();
    assert_eq!((player.rate(), player.speakers()), (8000, Speakers::Quad));
    assert_eq!(player.latency(), Duration::from_millis(20));
}

#[test]
fn a_buffer_or_rate_past_the_limits_is_refused_by_name() {
    for (config, name) in [
        (null().buffer_frames(0), "buffer"),
        (null().buffer_frames(u32::MAX), "buffer"),
        (null().rate(0), "rate"),
    ] {
        assert!(Player::open(config).unwrap_err().to_string().contains(name));
    }
}
