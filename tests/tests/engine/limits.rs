//! Each capacity is taken in full, and one more is refused by name.

use std::time::Duration;

use fsbplay_engine::{Config, Engine, Play, Sound};

use crate::rig::{RATE, Rig, steady};

#[test]
fn there_is_room_for_256_groups_with_the_master() {
    let rig = Rig::stereo();
    let _groups = Vec::from_iter((1..256).map(|_| rig.engine.master().child().unwrap()));
    assert!(rig.engine.master().child().unwrap_err().to_string().contains("groups"));
}

#[test]
fn a_voice_takes_32_scheduled_fades_and_more_as_they_begin() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&steady(&[1, 1]), Play::new());
    let fade = |frame| voice.fade_at(frame, 0.5, Duration::ZERO);
    (1..=32).for_each(|n| fade(100 * n).unwrap());
    assert!(fade(5000).unwrap_err().to_string().contains("scheduled fades"));
    rig.run(101);
    fade(5000).unwrap();
    rig.run(1);
}

#[test]
fn layers_may_have_256_channels_in_all() {
    let layers = vec![steady(&[1, 1]); 129];
    let mut rig = Rig::stereo();
    rig.play(&Sound::layered(&layers[1..]).unwrap(), Play::new());
    assert_eq!(rig.settle(), [128, 128]);
    assert!(Sound::layered(&layers).unwrap_err().to_string().contains("256"));
}

#[test]
fn an_engine_may_have_65_536_voices() {
    let refusal = |voices| Engine::new(Config::new(RATE).voices(voices)).err();
    assert!(refusal(65_536).is_none());
    assert!(refusal(65_537).unwrap().to_string().contains("65536"));
}
