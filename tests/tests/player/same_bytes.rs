//! Another system's player writes the same bytes as this system's. `scripts/test-windows` and
//! `scripts/test-arm64` run these tests.

use std::path::{Path, PathBuf};
use std::{env, fs};

use fsbplay_tests::fsb::mode;
use fsbplay_tests::program::{fsbplay, native_fsbplay, repository};
use fsbplay_tests::wii::{self, Coding, Instrument, Wave};
use fsbplay_tests::{Ran, loose, scratch, signal};
use rayon::prelude::*;
use serde_json::{Value, from_value};

use crate::{RATE, folder_with, song};

/// Runs both players in `folder`, with `-o` added, and tells whether they write the same file.
fn agree(folder: &Path, arguments: &[&str]) -> bool {
    assert_ne!(fsbplay(), native_fsbplay(), "FSBPLAY_PORT names no other player");
    let [native, port] = [native_fsbplay(), fsbplay()].map(|player| {
        let output = scratch();
        let mut command = output.command(player);
        command.current_dir(folder).args(arguments).arg("-o").arg(output.join("out"));
        Ran::of(&mut command).succeeded();
        output.read("out")
    });
    native == port
}

#[track_caller]
fn assert_all_agree(folder: &Path, commands: impl IntoIterator<Item = impl ToString>) {
    let mut commands = Vec::from_iter(commands.into_iter().map(|command| command.to_string()));
    commands.retain(|command| !agree(folder, &Vec::from_iter(command.split_whitespace())));
    assert!(commands.is_empty(), "these differ: {commands:#?}");
}

/// Floats, so that no rounding to 16 bits hides a difference.
fn as_floats(arguments: &str) -> String {
    format!("{arguments} --format f32")
}

/// `FSBPLAY_CASES` may name another folder like `tests/cases`.
#[test]
#[ignore = "needs another system's player"]
fn every_case_that_plays() {
    let root = env::var_os("FSBPLAY_CASES").map_or(repository().join("tests/cases"), PathBuf::from);
    let mut plays = Vec::new();
    for folder in fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(list) = fs::read(folder.join("cases.json")) else { continue };
        let cases: Vec<Value> = serde_json::from_slice(&list).unwrap();
        for case in cases.iter().filter(|case| case["do"] == "play") {
            let mut arguments: Vec<String> = from_value(case["args"].clone()).unwrap();
            arguments.extend([case["file"].as_str().unwrap(), "--format", "f32"].map(String::from));
            plays.push((folder.clone(), arguments));
        }
    }
    let differing: Vec<_> = (plays.par_iter())
        .filter(|(folder, words)| !agree(folder, &Vec::from_iter(words.iter().map(String::as_str))))
        .collect();
    println!("compared {} cases", plays.len());
    assert!(!plays.is_empty() && differing.is_empty(), "these differ: {differing:?}");
}

#[test]
#[ignore = "needs another system's player"]
fn resampling_panning_and_fades() {
    let folder = folder_with(song(6, 1).with_mode(mode::LOOP_FORWARD).bank());
    let options = [
        "--rate 48000",
        "--rate 8000",
        "--rate 96001 --resampler linear",
        "--volume -7dB",
        "--layout stems --pan 0.3 --mix 1,-3dB,0.2",
        "--layout protools --speakers 5.1 --pan -0.6",
        "--fade 0.3",
    ];
    let play = |options| as_floats(&format!("bank.fsb --loops 2 {options}"));
    assert_all_agree(folder.path(), options.map(play));
}

#[test]
#[ignore = "needs another system's player"]
fn every_kind_of_loose_file() {
    let folder = scratch();
    for (index, (_, file)) in
        loose::every_kind(&signal::music(RATE, 2, 20_000, 1)).iter().enumerate()
    {
        folder.write(index.to_string(), file);
    }
    assert_all_agree(folder.path(), folder.list("").iter().map(|name| as_floats(name)));
}

#[test]
#[ignore = "needs another system's player"]
fn a_wii_sequence_with_envelopes_filters_and_modulation() {
    // A slow envelope, a low-pass and a biquad filter, a bend, and then each target of the LFO.
    let commands = "D0 60  D1 50  D2 40  D3 70  D8 28  B4 03  B5 50  C4 21  C0 17  CA 30  CB 20
                    CC 00  3D 70 30  CC 01  47 55 30  CC 02  C9 30  CF 20  32 7F 30  FF";
    let wave = Wave::new(Coding::Pcm16, &signal::noise(22_050, 1, 4000, 1)).looping(0);
    let folder = folder_with(wii::song(commands, &[Instrument::of(0).into()], &[wave]).build());
    let plays = ["bank.fsb -t 0", "bank.fsb -t 0 --rate 48000"];
    assert_all_agree(folder.path(), plays.map(as_floats));
}

/// MP3 is left out, because LAME computes with each system's own C library.
#[test]
#[ignore = "needs another system's player"]
fn banks_that_are_built_or_repaired() {
    let folder = folder_with(song(2, 1).with_tag(64).bank());
    folder.write("stem.wav", signal::music(48_000, 2, 60_000, 1).to_wav());
    let commands = [
        "build stem.wav --codec pcm16 --rate 44100",
        "build stem.wav --codec ima --rate 32000",
        "repair bank.fsb",
    ];
    assert_all_agree(folder.path(), commands);
}
