//! ALSA with no sound server: `plug` over a card that takes one rate and one period, as `dmix` does.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fsbplay_engine::{Device, Play, Player, PlayerConfig};
use fsbplay_tests::fsb::Entry;
use fsbplay_tests::program::{self, repository, stdout_of};
use fsbplay_tests::{Card, Pcm, Ran, Scratch, scratch, signal};

use crate::loss::{FRAMES, next_device_event, play_and_kill_the_server};
use crate::rig::*;

const RATE: u32 = 48_000;

/// Builds the card in `folder`, and returns ALSA's settings for it. ALSA lists none of its names.
fn build_card(folder: &Path) -> String {
    let (source, plugin) = ("tests/tests/device/fixed-period-card.c", folder.join("card.so"));
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-DPIC"]).arg(repository().join(source));
    stdout_of(cc.args(["-lasound", "-o"]).arg(&plugin));
    format!(
        "pcm_type.fixed {{ lib {plugin:?} }}
         pcm.card {{ type fixed }}
         pcm.default {{ type plug slave.pcm card }}
         pcm.plug {{ @args [ SLAVE ] @args.SLAVE.type string type plug slave.pcm $SLAVE }}"
    )
}

fn command(folder: &Scratch, program: impl AsRef<Path>) -> Command {
    let mut command = folder.command(program.as_ref());
    command.env("ALSA_CONFIG_PATH", folder.write("asound.conf", build_card(folder.path())));
    command
}

/// The top 16 bits of what the card was sent.
fn recording(folder: &Path) -> Pcm {
    let bytes = fs::read(folder.join("fixed.raw")).unwrap();
    let top = Vec::from_iter(bytes.chunks_exact(4).flat_map(|sample| [sample[2], sample[3]]));
    Pcm::from_le_bytes(RATE, 2, &top).trimmed()
}

/// The bank is at 44.1 kHz, where the card's period is 940 or 941 frames.
#[test]
fn the_demo_plays_with_any_buffer_and_by_an_unlisted_name() {
    for options in ["", "--buffer 16", "--buffer 8192", "--device plug:card", "--device card"] {
        let folder = scratch();
        let mut play = command(&folder, program::fsbplay());
        play.arg(repository().join("demo/demo.fsb")).args(["--startpoint=3", "--duration=0.3"]);
        Ran::of(play.args(options.split_whitespace())).succeeded();
        let frames = recording(folder.path()).frames();
        assert!(frames > 14_000, "{options}: the card got {frames} frames");
    }
}

/// `plug` lists these rates, but refuses them with the buffers that cpal asks for.
#[test]
fn a_track_plays_at_a_rate_that_the_card_lists_but_refuses() {
    for rate in [11_025, 16_000, 22_050] {
        let folder = scratch();
        let track = Entry::pcm16(&signal::noise(rate, 2, rate as usize / 4, 1));
        let mut play = command(&folder, program::fsbplay());
        Ran::of(play.arg(folder.write("bank.fsb", track.bank()))).succeeded();
        let frames = recording(folder.path()).frames();
        assert!(frames > 11_500, "{rate} Hz: the card got {frames} frames");
    }
}

fn assert_every_sample_arrives(body: fn()) {
    if let Some(folder) = apart(|folder, test| command(folder, test), body) {
        recording(folder.path()).assert_within(0, &noise(), "the card");
    }
}

fn noise() -> Pcm {
    signal::noise(RATE, 2, 20_000, 1)
}

fn play_noise(device: &str) {
    let player = Player::open(patient_config().rate(RATE).device(device.into())).unwrap();
    player.wait(&player.play(&sound_of(&noise()), Play::new().raw()).unwrap());
}

#[test]
fn the_default_device_gets_every_sample() {
    assert_every_sample_arrives(|| play_noise("default"));
}

#[test]
fn an_unlisted_device_with_arguments_gets_every_sample() {
    assert_every_sample_arrives(|| play_noise("plug:card"));
}

#[test]
fn an_unlisted_device_that_converts_nothing_gets_every_sample() {
    assert_every_sample_arrives(|| play_noise("card"));
}

#[test]
fn an_unlisted_device_says_which_rate_it_needs() {
    apart(
        |folder, test| command(folder, test),
        || {
            let refused = Player::open(patient_config().device("card".into())).unwrap_err();
            assert!(refused.to_string().ends_with("its own rate is 48000 Hz"), "{refused}");
        },
    );
}

/// The card takes two of its periods at once, which is more than two of the default buffer.
#[test]
fn the_ring_is_filled_for_the_cards_period_before_it_starts() {
    apart(
        |folder, test| command(folder, test),
        || {
            let player = Player::open(PlayerConfig::new()).unwrap();
            assert!(player.latency().as_secs_f64() >= 2047.0 / f64::from(RATE));
        },
    );
}

#[test]
fn it_takes_over_from_a_server_that_has_died() {
    on_card(Card::STEREO, || {
        let here = env::current_dir().unwrap();
        let settings = build_card(&here);
        let (player, voice) = play_and_kill_the_server(Device::Default);
        assert_eq!(next_device_event(&player), "lost Default Audio Device");
        let left = voice.audible().map(|heard| FRAMES - heard.sample as usize).unwrap();

        fs::write(env::var("ALSA_CONFIG_PATH").unwrap(), settings).unwrap();
        assert_eq!(next_device_event(&player), "restored Default Audio Device");
        player.wait(&voice);
        drop(player);
        let (heard, expected) = (recording(&here).frames(), left * 48_000 / 44_100);
        assert!(heard.abs_diff(expected) < expected / 100, "{heard} frames of {expected}");
    });
}
