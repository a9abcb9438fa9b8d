//! What a card is sent, and how one is chosen.

use std::{env, fs};

use fsbplay_engine::{Device, Error, Play, Player, PlayerConfig, devices};
use fsbplay_tests::{Card, Ran, fsb::Entry, mpeg::Encoder, program, scratch, signal};

use crate::rig::*;

/// From a startpoint and over three passes of a loop whose ends lie inside MPEG frames.
fn assert_card_equals_file(card: Card, options: &str) {
    let streams = Encoder::mp3(160).encode_pairs(&signal::music(44_100, card.channels, 40_000, 1));
    let track = Entry::mpeg(&streams).with_startpoints(&[0, 20_001]).with_loop(12_345, 30_000);
    let folder = scratch();
    folder.write("song.fsb", track.bank());
    let play = format!("song.fsb --startpoint 1 --loops 3 {options}");

    let live = format!("{play} --buffer {SAFE_BUFFER_FRAMES}");
    Ran::of(card.command(&folder, program::fsbplay()).args(live.split_whitespace())).succeeded();
    card.recording(&folder).assert_within(1, &folder.render(&play).trimmed(), "the card");
}

#[test]
fn a_stereo_card_is_sent_what_a_file_gets() {
    assert_card_equals_file(Card::STEREO, "");
}

#[test]
fn each_speaker_of_a_surround_card_is_sent_what_a_file_gets() {
    assert_card_equals_file(Card::SURROUND, "--layout protools --speakers 5.1");
}

/// The noise is loud to its last sample, and the player closes the moment that it may.
#[test]
fn the_tail_is_not_cut() {
    let Some(heard) = on_card(Card::STEREO, || {
        let player = patient_player();
        let voice = player.play(&sound_of(&stereo_noise(30_000)), Play::new().raw()).unwrap();
        fsbplay_tests::wait_until("the voice ends", || voice.is_finished());
        player.finish();
    }) else {
        return;
    };
    heard.assert_within(0, &stereo_noise(30_000), "the card");
}

/// ALSA's `linear` plugin stands in for hardware that takes nothing but integers.
#[test]
fn a_card_that_takes_only_integers_gets_the_same_samples() {
    let Some(heard) = on_card(Card::STEREO, || {
        let card = "pcm { type mmap_emul slave.pcm default } format S16_LE";
        add_device("integers", &format!("type linear slave {{ {card} }}"));
        let player = Player::open(patient_config().device("integers".into())).unwrap();
        player.wait(&player.play(&sound_of(&stereo_noise(9000)), Play::new().raw()).unwrap());
    }) else {
        return;
    };
    heard.assert_within(0, &stereo_noise(9000), "the card");
}

/// Appends to ALSA's configuration.
pub fn add_settings(more: &str) {
    let path = env::var("ALSA_CONFIG_PATH").unwrap();
    let settings = fs::read_to_string(&path).unwrap();
    fs::write(path, format!("{settings}\n{more}\n")).unwrap();
}

/// Adds a device that ALSA lists as "The `id` card".
pub fn add_device(id: &str, definition: &str) {
    let hint = format!("hint {{ show on description \"The {id} card\" }}");
    add_settings(&format!("pcm.{id} {{ {definition} {hint} }}"));
}

#[test]
fn devices_that_open_are_listed_and_found_by_name() {
    on_card(Card::STEREO, || {
        add_device("spare", "type pulse");
        add_device("broken", "type pulse server \"unix:no-such-socket\"");
        let listed = Vec::from_iter(devices().unwrap().into_iter().map(|d| (d.id, d.is_default)));
        assert_eq!(listed, [("default".into(), true), ("spare".into(), false)]);

        let open = |name: &str| Player::open(PlayerConfig::new().device(name.into()));
        assert_eq!(open("SPARE").unwrap().device_name(), "The spare card");
        assert!(open("broken").unwrap_err().to_string().contains("The broken card"));
        assert!(open("nul\0byte").unwrap_err().to_string().starts_with("no sound device"));
        assert_eq!(open("piano").unwrap_err().to_string(), "no sound device is named \"piano\"");
    });
}

/// The second of the settings is one that ALSA cannot parse.
#[test]
fn with_no_usable_card_opening_fails_and_the_null_device_still_plays() {
    let launch = |folder: &fsbplay_tests::Scratch, test: &str| {
        let mut command = folder.command(test);
        command.env("ALSA_CONFIG_PATH", folder.join("asound.conf"));
        command
    };
    apart(launch, || {
        for settings in ["", "pcm.{ oops"] {
            fs::write("asound.conf", settings).unwrap();
            assert!(matches!(Player::open(PlayerConfig::new()), Err(Error::Device { .. })));
            assert!(devices().unwrap_or_default().is_empty());
            Player::open(PlayerConfig::new().device(Device::Null)).unwrap().finish();
        }
    });
}
