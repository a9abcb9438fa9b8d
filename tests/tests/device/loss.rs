//! The sound server dies, and another comes.

use std::env;
use std::process::{Command, Stdio};

use fsbplay_engine::{Device, EventKind, Play, Player, Voice};
use fsbplay_tests::{Card, Pcm, program::stdout_of, scratch, wait_until};

use crate::playback::{add_device, add_settings};
use crate::rig::*;

pub const FRAMES: usize = 100_000;

/// Starts the noise, and kills the server once it has been heard for a while.
pub fn play_and_kill_the_server(device: Device) -> (Player, Voice) {
    let player = Player::open(patient_config().device(device)).unwrap();
    let voice = player.play(&sound_of(&stereo_noise(FRAMES)), Play::new().raw()).unwrap();
    wait_until("it is heard", || voice.audible().is_some_and(|heard| heard.sample > 10_000));
    stdout_of(Command::new("sh").args(["-c", "kill -KILL $VIRTUAL_DEVICE_PID"]));
    (player, voice)
}

pub fn next_device_event(player: &Player) -> String {
    let mut said = None;
    wait_until("the device is reported on", || {
        said = match player.next_event().map(|event| event.kind) {
            Some(EventKind::DeviceLost { name, .. }) => Some(format!("lost {name}")),
            Some(EventKind::DeviceRestored { name, .. }) => Some(format!("restored {name}")),
            _ => None,
        };
        said.is_some()
    });
    said.unwrap()
}

/// Runs a second server, as ALSA's default and only device, for as long as `body` takes.
fn on_a_second_card(body: impl FnOnce()) -> Pcm {
    let folder = scratch();
    let take_over = "cp \"$ALSA_CONFIG_PATH\" \"$0.new\" && mv \"$0.new\" \"$0\" && cat";
    let mut command = Card::STEREO.command(&folder, "sh");
    command.args(["-c", take_over, &env::var("ALSA_CONFIG_PATH").unwrap()]);
    let mut server = command.stdin(Stdio::piped()).spawn().unwrap();
    body();
    assert!(server.wait().unwrap().success());
    Card::STEREO.recording(&folder)
}

#[test]
fn a_dead_server_is_reported_once_and_nothing_hangs() {
    on_card(Card::STEREO, || {
        let (player, voice) = play_and_kill_the_server(Device::Default);
        assert_eq!(next_device_event(&player), "lost Default Audio Device");

        // A game goes on giving commands, through several attempts to reopen.
        let stopped_at = player.now();
        for _ in 0..500 {
            (0..20).for_each(|_| voice.set_pan(0.0).unwrap());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert_eq!(player.now(), stopped_at, "the clock stands still");
        assert!(player.next_event().is_none());
        player.finish();
    });
}

/// Only what the dead card held is lost: the second card starts with the ring's first frame.
fn assert_play_carries_on(device: Device, name: &str) {
    let (player, voice) = play_and_kill_the_server(device);
    assert_eq!(next_device_event(&player), format!("lost {name}"));
    let last_heard = voice.audible().unwrap().sample as usize;

    let heard = on_a_second_card(|| {
        assert_eq!(next_device_event(&player), "restored Default Audio Device");
        assert_eq!(player.device_name(), "Default Audio Device");
        player.wait(&voice);
        drop(player);
    });
    let resumed_at = FRAMES - heard.frames();
    heard.assert_within(0, &stereo_noise(FRAMES).cut(resumed_at..), "the second card");
    assert!(
        resumed_at.abs_diff(last_heard) <= 1,
        "stopped at {last_heard}, resumed at {resumed_at}"
    );
}

#[test]
fn play_carries_on_where_it_was_when_the_server_is_back() {
    on_card(Card::STEREO, || assert_play_carries_on(Device::Default, "Default Audio Device"));
}

#[test]
fn the_default_device_takes_over_from_an_unlisted_one_that_has_gone() {
    on_card(Card::STEREO, || {
        add_settings("pcm.unlisted { type pulse }");
        assert_play_carries_on("unlisted".into(), "unlisted");
    });
}

#[test]
fn the_default_device_takes_over_from_a_named_one_that_has_gone() {
    on_card(Card::STEREO, || {
        add_device("spare", "type pulse");
        assert_play_carries_on("spare".into(), "The spare card");
    });
}
