//! Where banks come from: several files, folders, standard input, and the inside of a larger file.

use std::fs;

use fsbplay_tests::{
    Wav,
    fsb::{Cipher, mode},
    program::json_lines,
    scratch, wii,
};

use crate::{folder_with, noise};

/// The file and the frame of each `end` event.
fn ends(log: &[u8]) -> Vec<(String, u64)> {
    let ends = json_lines(log).into_iter().filter(|line| line["event"] == "end");
    ends.map(|end| (end["file"].as_str().unwrap().into(), end["frame"].as_u64().unwrap())).collect()
}

#[test]
fn files_and_the_banks_in_a_folder_play_in_turn_and_once_each() {
    let folder = folder_with(noise(2, 300).with_mode(mode::LOOP_FORWARD).bank());
    fs::create_dir_all(folder.join("game/level")).unwrap();
    folder.write("game/a.dat", noise(1, 100).bank());
    folder.write("game/level/b.fsb", noise(2, 200).bank());
    folder.write("game/loose.wav", noise(2, 100).decoded.to_wav());
    folder.write("game/readme.txt", "hello");
    folder.fsbplay("bank.fsb game --device null --events log").succeeded().said(&["several"]);
    let expected = [("bank.fsb", 300), ("game/a.dat", 100), ("game/level/b.fsb", 200)];
    assert_eq!(ends(&folder.read("log")), expected.map(|(file, frame)| (file.into(), frame)));
}

#[test]
fn a_file_that_will_not_play_is_named_and_the_others_still_play() {
    let folder = folder_with(noise(2, 300).with_startpoints(&[100]).bank());
    folder.write("plain.fsb", noise(2, 300).bank());
    let ran =
        folder.fsbplay("nosuch.fsb plain.fsb bank.fsb --startpoint 0 --device null --events -");
    let ran = ran.exited(1).said(&["nosuch.fsb", "plain.fsb", "no startpoint"]);
    assert_eq!(ends(&ran.stdout), [("bank.fsb".into(), 200)]);
}

#[test]
fn the_log_is_none_of_the_files_and_an_old_one_outlives_a_failure() {
    let (bank, folder) = (noise(2, 100).bank(), folder_with(noise(2, 300).bank()));
    folder.write("last.fsb", &bank);
    folder.fsbplay("bank.fsb last.fsb --device null --events last.fsb").exited(1).said(&["input"]);
    folder.fsbplay("nosuch.fsb --device null --events last.fsb").exited(1);
    assert_eq!(folder.read("last.fsb"), bank);
}

#[test]
fn a_wav_and_a_watch_take_one_bank() {
    let track = noise(2, 300);
    let folder = folder_with(track.bank());
    assert_eq!(folder.render(". --raw"), track.decoded);
    folder.write("other.fsb", track.bank());
    folder.fsbplay(". -o out.wav").exited(2).said(&["2 files", "export"]);
    folder.fsbplay("bank.fsb other.fsb --watch").exited(2).said(&["--watch", "one file"]);
    folder.fsbplay("- --watch").exited(2).said(&["--watch", "standard input"]);
    scratch().fsbplay(". --device null").exited(1).said(&["folder holds no"]);
}

#[test]
fn a_misspelt_or_misplaced_command_is_not_taken_for_a_file() {
    let folder = folder_with(noise(2, 300).bank());
    folder.fsbplay("inof bank.fsb").exited(2).said(&["'info'"]);
    folder.fsbplay("--key k info bank.fsb").exited(2).said(&["'info'", "before"]);
}

#[test]
fn a_bank_on_the_standard_input_works_as_a_file_does() {
    let track = noise(2, 30_000).named("piped");
    let folder = folder_with(track.bank());
    folder.write("locked", Cipher::XorThenReverse.encrypt(&track.bank(), b"sesame"));
    for input in ["cat bank.fsb | fsbplay -", "cat locked | fsbplay /dev/stdin --key sesame"] {
        let wav = folder.shell(&format!("{input} --raw -o -")).succeeded().stdout;
        assert_eq!(Wav::read(folder.write("out.wav", wav)).pcm(), track.decoded, "{input}");
    }
    assert!(folder.shell("cat bank.fsb | fsbplay info -").succeeded().text().contains("piped"));
    folder.shell("cat bank.fsb | fsbplay check -").succeeded();
    folder.shell("yes | fsbplay info -").exited(1).said(&["not an FSB bank"]);
}

#[test]
fn an_input_is_not_overwritten_through_a_redirection() {
    let bank = noise(2, 100).bank();
    let folder = folder_with(bank.clone());
    for script in ["fsbplay - -o bank.fsb <bank.fsb", "fsbplay bank.fsb -o - >>bank.fsb"] {
        folder.shell(script).exited(1).said(&["input"]);
        assert_eq!(folder.read("bank.fsb"), bank);
    }
}

#[test]
fn an_offset_finds_a_bank_inside_a_larger_file_in_every_command() {
    let track = noise(2, 1000).named("inner");
    let folder = scratch();
    folder.write("pack", [vec![b'x'; 2048], track.bank()].concat());
    for offset in ["2048", "0x800", "2k"] {
        assert_eq!(folder.render(&format!("pack --raw --offset {offset}")), track.decoded);
    }
    for command in ["info", "check", "export -o out", "repair -o mended.fsb"] {
        folder.fsbplay(&format!("{command} pack --offset 2048")).succeeded();
    }
    assert_eq!(Wav::read(folder.join("out/000_inner.wav")).pcm(), track.decoded);
    assert!(folder.shell("cat pack | fsbplay info - --offset 2k").text().contains("inner"));
    folder.fsbplay("pack -o out.wav --offset 1M").exited(1).said(&["--offset 1048576 is past"]);
}

#[test]
fn a_label_of_a_loose_sequence_is_found_and_the_missing_instruments_are_named() {
    let folder = scratch();
    folder.write("song.brseq", wii::rseq("Intro: 3C 64 30  Main: 40 64 30  FF"));
    folder.fsbplay("song.brseq -t main -o out.wav").exited(1).said(&["no instruments"]);
    folder.fsbplay("song.brseq -t outro -o out.wav").exited(1).said(&["outro"]);
}
