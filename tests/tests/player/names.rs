//! A name from a bank is data: it chooses no folder, replaces no file and moves no cursor.

use std::{collections::BTreeSet, fs};

use fsbplay_tests::{
    Scratch, Wav,
    fsb::{Entry, Fsb, mode},
    scratch,
};

use crate::noise;

const NAMES: [&[u8]; 16] = [
    b"../escaped",
    b"a/../../escaped",
    b"..\\..\\escaped",
    b"/escaped",
    b"C:escaped",
    b"..",
    b"",
    b"\x1b[2J\x1b]0;title\x07",
    b"back\x08\rline\nfeed",
    "csi\u{9b}2J\u{202e}txt".as_bytes(),
    b"half a character \xE3\x81",
    b"NUL",
    b"what?*<>|\". ",
    b"twin",
    b"twin",
    b"TWIN",
];

/// Each track has a length of its own, and its name on a startpoint too.
fn tracks() -> Vec<Entry> {
    let track =
        |(index, name)| noise(2, 100 + index).named(name).with_named_startpoints(&[(1, name)]);
    NAMES.into_iter().enumerate().map(track).collect()
}

fn folder_with(tracks: Vec<Entry>) -> Scratch {
    crate::folder_with(Fsb::new(tracks).bytes())
}

#[test]
fn every_track_is_exported_to_a_portable_name_of_its_own_inside_the_folder() {
    let folder = folder_with(tracks());
    folder.fsbplay("export bank.fsb -o deep/down/out").succeeded();
    let above = ["", "deep", "deep/down"].map(|parent| folder.list(parent).len());
    assert_eq!(above, [2, 1, 1]);

    let files = folder.list("deep/down/out");
    assert_eq!(
        BTreeSet::from_iter(files.iter().map(|file| file.to_lowercase())).len(),
        NAMES.len()
    );
    for (file, track) in files.iter().zip(tracks()) {
        assert!(
            !file.contains(|c: char| c.is_control() || "\\:*?\"<>|\u{202e}".contains(c)),
            "{file:?}"
        );
        assert_eq!(Wav::read(folder.join("deep/down/out").join(file)).pcm(), track.decoded);
    }
}

#[test]
fn no_command_prints_a_control_character_from_a_name() {
    let unplayable = tracks().into_iter().map(|track| track.with_mode(mode::XMA)).collect();
    for folder in [folder_with(tracks()), folder_with(unplayable)] {
        let plays =
            (7..11).map(|track| format!("play -t {track} --startpoint 0 -o out.wav --events -"));
        let others = [
            "info",
            "info --json",
            "export -o out",
            "check",
            "check --json",
            "play -t csi -o out.wav",
        ];
        for command in plays.chain(others.map(String::from)) {
            let ran = folder.fsbplay(&format!("{command} bank.fsb"));
            assert!(matches!(ran.status, Some(0 | 1)), "{ran:?}");
            let printed = String::from_utf8(ran.stdout).unwrap() + &ran.stderr;
            let is_harmful = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
            assert!(
                !printed.contains(is_harmful) && !printed.contains("\nfeed"),
                "{command}: {printed:?}"
            );
        }
    }
}

#[test]
fn json_keeps_a_name_as_it_is() {
    let listed = folder_with(tracks()).fsbplay("info bank.fsb --json").json();
    for (index, name) in NAMES.iter().enumerate() {
        if let Ok(name) = str::from_utf8(name) {
            assert_eq!(listed["tracks"][index]["name"], name);
        }
    }
}

#[test]
fn a_bank_is_told_by_its_content_whatever_its_own_name() {
    let (folder, track) = (scratch(), noise(2, 100));
    fs::create_dir(folder.join("müsik")).unwrap();
    for name in ["song.mp3", "song.brsar", "müsik/曲", "./info"] {
        folder.write(name, track.bank());
        assert_eq!(folder.render(&format!("{name} --raw")), track.decoded);
    }
}
