//! The bank that a newcomer hears first.

use fsbplay_tests::program::{self, repository};
use fsbplay_tests::{Card, Ran, Scratch, Wav, scratch};
use std::process::Command;

fn demo() -> Scratch {
    crate::folder_with(std::fs::read(repository().join("demo/demo.fsb")).unwrap())
}

#[test]
fn it_plays_three_stems_from_its_fourth_startpoint_without_clipping() {
    let ran =
        demo().fsbplay("bank.fsb --startpoint 3 --loops 2 --mix 1,1,1 -o out.wav").succeeded();
    assert!(!ran.stderr.contains("clip") && !ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn it_passes_the_strictest_check_for_littlebigplanet() {
    demo().fsbplay("check bank.fsb --profile lbp --strict --bpm 105").succeeded();
}

/// Runs `scripts/demo` on the player that is already built.
fn run_script(folder: &Scratch, script: &mut Command, arguments: &str) -> Ran {
    script.env("FSBPLAY", program::fsbplay()).env("CARGO_TARGET_DIR", folder.join("target"));
    Ran::of(script.args(arguments.split_whitespace())).succeeded()
}

fn run_script_without_a_card(arguments: &str) -> (Scratch, Ran) {
    let folder = scratch();
    let mut script = folder.command(repository().join("scripts/demo"));
    script.env("ALSA_CONFIG_PATH", folder.write("asound.conf", ""));
    let ran = run_script(&folder, &mut script, arguments);
    (folder, ran)
}

#[test]
fn without_a_card_the_script_says_so_plays_to_null_and_leaves_a_wav() {
    let (folder, ran) = run_script_without_a_card("");
    ran.said(&["no sound card", "underruns", "target/demo.wav"]);
    let wav = Wav::read(folder.join("target/demo.wav")).pcm();
    assert!(wav.trimmed().frames() > 18 * 44_100);
}

#[test]
fn without_a_card_the_script_still_takes_the_players_options() {
    let (folder, _) = run_script_without_a_card("--startpoint 3 --buffer 512 --duration 0.2");
    let expected = demo().render("bank.fsb --startpoint 3 --duration 0.2");
    Wav::read(folder.join("target/demo.wav")).pcm().assert_within(0, &expected, "the WAV");

    let (folder, _) = run_script_without_a_card("--duration 0.2 -o mine.wav");
    assert_eq!(folder.list(""), ["asound.conf", "mine.wav"]);
}

#[test]
fn with_a_card_the_script_plays_on_it() {
    let folder = scratch();
    let mut script = Card::STEREO.command(&folder, repository().join("scripts/demo"));
    run_script(&folder, &mut script, "--startpoint 3 --duration 0.5 --buffer 8192");
    assert!(Card::STEREO.recording(&folder).frames() > 20_000);
    assert!(!folder.join("target").exists());
}
