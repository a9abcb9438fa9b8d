//! The command: exit statuses, folders, and what it prints.

use std::fs;

use fsbplay_engine::check::Rule;
use fsbplay_tests::fsb::{Cipher, Entry, Fsb, mode};
use fsbplay_tests::program::{fsbplay, repository};
use fsbplay_tests::song::{self, stem, streams};
use fsbplay_tests::{Ran, Scratch, scratch};

/// A clean bank, one with a warning and one with an error.
fn banks() -> Scratch {
    let (folder, track) = (scratch(), song::track(&streams(1)));
    folder.write("clean.fsb", track.bank());
    folder.write("tagged.fsb", track.clone().with_tag(64).bank());
    folder.write("fast.fsb", track.with(|it| it.rate = 48_000).bank());
    folder
}

#[test]
fn the_exit_status_tells_a_faulty_bank_from_a_wrong_command() {
    let folder = banks();
    folder.write("stem.wav", stem(0).to_wav());
    folder.write("stub.fsb", &folder.read("clean.fsb")[..100]);
    folder.write("notes.txt", "no audio here");
    for (arguments, status) in [
        ("clean.fsb --strict", 0),
        ("tagged.fsb", 0),
        ("tagged.fsb --strict", 1),
        ("clean.fsb fast.fsb", 1),
        ("stub.fsb", 1),
        ("notes.txt", 2),
        ("absent.fsb", 2),
        ("clean.fsb --bpm 0", 2),
        ("clean.fsb --source clean.fsb", 2),
        ("clean.fsb --source stem.wav --source stem.wav", 2),
        ("clean.fsb --against notes.txt", 2),
        ("clean.fsb --report clean.fsb", 2),
    ] {
        folder.fsbplay(&format!("check {arguments}")).exited(status);
    }
    assert!(folder.read("clean.fsb").starts_with(b"FSB4"));
}

#[test]
fn a_clean_bank_is_told_what_was_and_was_not_verified() {
    let folder = banks();
    folder.write("once.fsb", Entry::mpeg(&streams(1)).bank());
    folder.write("stem.wav", stem(0).to_wav());
    let text = folder.fsbplay("check clean.fsb once.fsb --source stem.wav").succeeded().text();
    for words in [
        "(profile lbp)",
        "seams listened to: track 0",
        "once.fsb: no errors or warnings (profile fmod)",
        "seams not listened to: track 0: the file does not mark it to loop; --loop",
        "lag: track 0, stem 0: 0 samples",
    ] {
        assert!(text.contains(words), "{words:?} is not in:\n{text}");
    }
}

#[test]
fn a_folder_is_searched_to_its_end_by_content() {
    let folder = banks();
    fs::create_dir(folder.join("deep")).unwrap();
    folder.write("deep/renamed.dat", folder.read("clean.fsb"));
    folder.write("broken.fsb", "not a bank");
    folder.write("notes.txt", "not a bank");
    let json = folder.fsbplay("check . --json").exited(2).said(&["broken.fsb"]).json();
    let banks = json["banks"].as_array().unwrap();
    let paths = Vec::from_iter(banks.iter().map(|bank| bank["path"].as_str().unwrap()));
    assert_eq!(
        paths,
        ["./broken.fsb", "./clean.fsb", "./deep/renamed.dat", "./fast.fsb", "./tagged.fsb"]
    );
    assert!(banks[0]["error"].is_string());
    let finding = &banks[3]["findings"][0];
    assert_eq!([&finding["id"], &finding["level"]], ["sample-rate", "error"]);
    assert_eq!(finding["track"], 0);

    scratch().fsbplay("check .").exited(2).said(&["no bank"]);
}

#[test]
fn an_encrypted_bank_needs_its_key() {
    let folder = banks();
    folder.write("locked.fsb", Cipher::ReverseThenXor.encrypt(&folder.read("fast.fsb"), b"sesame"));
    folder.fsbplay("check locked.fsb").exited(2).said(&["--key"]);
    assert!(
        folder.fsbplay("check locked.fsb --key sesame").exited(1).text().contains("sample-rate")
    );
}

#[test]
fn the_manual_explains_every_finding() {
    let manual = fs::read_to_string(repository().join("docs/modding.md")).unwrap();
    for rule in Rule::ALL {
        assert!(manual.contains(&format!("- **`{rule}`** (")), "{rule}");
    }
}

#[test]
fn a_part_of_an_archive_is_passed_over_in_a_folder_and_refused_by_name() {
    let folder = banks();
    fs::remove_file(folder.join("fast.fsb")).unwrap();
    folder.write("loose.brbnk", [b"RBNK\xFE\xFF\x01\x01", &[0; 56][..]].concat());
    folder.fsbplay("check .").succeeded().said(&["loose.brbnk: passed over"]);
    folder.fsbplay("check loose.brbnk").exited(2);
}

#[test]
fn a_reason_for_not_listening_names_its_tracks_once() {
    let folder = scratch();
    let xma = Entry::new(mode::XMA, vec![1; 2048], stem(0).cut(..512));
    folder.write("two.fsb", Fsb::new([xma.clone(), xma]).bytes());
    let text = folder.fsbplay("check two.fsb").succeeded().text();
    assert!(text.contains("each of tracks 0-1: it is XMA"), "{text}");
}

/// Runs a shell `script` in which `$0` is the player.
fn shell(folder: &Scratch, script: &str) -> Ran {
    Ran::of(folder.command("sh").args(["-c", script]).arg(fsbplay()))
}

#[test]
fn a_bank_may_come_from_standard_input() {
    let folder = banks();
    assert!(
        shell(&folder, r#"cat fast.fsb | "$0" check -"#).exited(1).text().contains("sample-rate")
    );
    shell(&folder, r#""$0" check - --against - <clean.fsb"#).exited(2).said(&["only once"]);
}

#[test]
fn a_page_on_standard_output_has_it_to_itself_and_keeps_a_log() {
    let folder = banks();
    folder.fsbplay("check fast.fsb --report page.html").exited(1);
    let page = folder.read("page.html");
    for name in ["-", "/dev/stdout"] {
        let ran = folder.fsbplay(&format!("check fast.fsb --report {name}"));
        assert!(ran.exited(1).said(&["[sample-rate]"]).stdout == page, "{name}");

        folder.write("log", "earlier\n");
        shell(&folder, &format!(r#""$0" check fast.fsb --report {name} >>log"#)).exited(1);
        assert!(folder.read("log") == [b"earlier\n", &page[..]].concat(), "{name}");

        folder
            .fsbplay(&format!("check fast.fsb --json --report {name}"))
            .exited(2)
            .said(&["--json"]);
    }
}
