//! The Windows player in a console, under Wine. `scripts/test-windows` runs these tests.
//!
//! Wine gives a program that starts in a terminal a console of its own, as Explorer does. That
//! console garbles escape sequences, so no test reads the live view.

use std::process::Command;
use std::{env, fs};

use fsbplay_tests::fsb::{Entry, mode};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::program::{fsbplay, stdout_of};
use fsbplay_tests::{Card, Pcm, Ran, Scratch, scratch, signal, wait_until};

use crate::session::Session;
use crate::{RATE, folder_with, plateaus, steady_stems};

const PROMPT: &str = "Press any key";

fn exe() -> String {
    env::var("FSBPLAY_EXE").expect("scripts/test-windows sets FSBPLAY_EXE")
}

/// Windows's shell, which will run `line` with a copy of the player.
fn in_cmd(folder: &Scratch, line: &str) -> Command {
    fs::copy(exe(), folder.join("fsbplay.exe")).unwrap();
    let mut cmd = folder.command("wine");
    cmd.args(["cmd", "/c", line]);
    cmd
}

/// On a busy machine Wine's sound driver leaves gaps, whatever the buffer's size. It loses nothing.
fn without_silence(pcm: &Pcm) -> Pcm {
    let sounding =
        pcm.samples.chunks(pcm.channels).filter(|frame| frame.iter().any(|&sample| sample != 0));
    Pcm { samples: sounding.flatten().copied().collect(), ..*pcm }
}

#[test]
#[ignore = "needs Wine"]
fn a_dropped_bank_plays_and_the_window_closes_with_the_player() {
    let (folder, pcm) = (scratch(), signal::noise(RATE, 2, 20_000, 1));
    let bank =
        folder.write("müsik 曲 [1].fsb", Entry::pcm16(&pcm).with_mode(mode::LOOP_OFF).bank());
    let dropped = format!("Z:{}", bank.display()).replace('/', "\\");
    let session = Session::running(&folder, Card::STEREO.command(&folder, fsbplay()).arg(dropped));
    assert_eq!(session.status(), 0);
    // A voice ramps in over its first 64 frames.
    let after_onset = |pcm: Pcm| pcm.cut(pcm.frames() - (20_000 - 64)..pcm.frames());
    let heard = without_silence(&Card::STEREO.recording(&folder));
    assert!(heard.frames() <= pcm.frames());
    after_onset(heard).assert_within(1, &after_onset(without_silence(&pcm)), "the card");
}

#[test]
#[ignore = "needs Wine"]
fn the_live_view_takes_keys() {
    let folder = folder_with(steady_stems(&[100]));
    let session = Session::start(&folder, "song.fsb");
    session.until("the view", |_| session.ask("display -p #{alternate_on}") == "1\n");
    assert_eq!(session.press("q").status(), 0);
}

#[test]
#[ignore = "needs Wine"]
fn an_error_stays_until_a_key_is_pressed() {
    let starts: [(&[&str], _, _); 3] =
        [(&["song.fsb"], "empty", 1), (&["--colour"], "unexpected", 2), (&[], "drop it on", 2)];
    for (arguments, message, status) in starts {
        let folder = folder_with(Vec::new());
        let session = Session::running(&folder, Command::new(fsbplay()).args(arguments));
        assert!(session.shows(PROMPT).contains(message), "{}", session.screen());
        assert!(!folder.join("status").exists());
        assert_eq!(session.press("x").exit_status(), status);
    }
}

/// The view's thread is then still reading the keyboard.
#[test]
#[ignore = "needs Wine"]
fn one_key_closes_the_window_after_the_live_view_too() {
    let folder = folder_with(steady_stems(&[100]));
    let session = Session::start(&folder, "song.fsb nosuch.fsb");
    session.shows(PROMPT);
    assert_eq!(session.press("x").status(), 1);
}

#[test]
#[ignore = "needs Wine"]
fn under_a_shell_an_error_waits_for_nobody() {
    let folder = folder_with(Vec::new());
    let session = Session::running(&folder, &in_cmd(&folder, "fsbplay song.fsb"));
    assert_eq!(session.exit_status(), 1);
    assert!(!session.shows("empty").contains(PROMPT));
}

#[test]
#[ignore = "needs Wine"]
fn an_input_is_not_overwritten_through_a_redirection() {
    let folder = folder_with(steady_stems(&[100]));
    for line in ["fsbplay - -o song.fsb <song.fsb", "fsbplay song.fsb -o - >>song.fsb"] {
        Ran::of(&mut in_cmd(&folder, line)).exited(1).said(&["input"]);
        assert!(folder.read("song.fsb") == steady_stems(&[100]), "{line}");
    }
}

#[test]
#[ignore = "needs Wine"]
fn names_that_differ_only_in_case_are_one_file() {
    let folder = folder_with(steady_stems(&[100]));
    folder.fsbplay("song.fsb -o SONG.FSB").exited(1).said(&["input"]);
    folder.fsbplay("song.fsb -o öut.wav --events ÖUT.WAV").exited(2).said(&["same"]);
    assert_eq!(folder.list(""), ["song.fsb"]);
}

#[test]
#[ignore = "needs Wine"]
fn an_output_may_be_nul_or_have_a_long_path() {
    let folder = folder_with(steady_stems(&[100]));
    folder.fsbplay("song.fsb -o NUL --events NUL").succeeded();
    assert_eq!(folder.list(""), ["song.fsb"]);
    let deep = vec!["folder"; 50].join("/");
    folder.fsbplay(&format!("export song.fsb -o {deep}")).succeeded();
    assert_eq!(folder.list(&deep).len(), 1);
}

#[test]
#[ignore = "needs Wine"]
fn a_wildcard_that_the_shell_leaves_is_expanded() {
    let folder = folder_with(steady_stems(&[100]));
    folder.write("other.fsb", steady_stems(&[100]));
    let listed = folder.fsbplay("info *.fsb --json").succeeded().json();
    assert_eq!([0, 1].map(|n| listed["banks"][n]["path"].clone()), ["other.fsb", "song.fsb"]);
}

#[test]
#[ignore = "needs Wine"]
fn wasapi_is_sent_what_a_file_gets() {
    let streams = Encoder::mp3(160).encode_pairs(&signal::music(RATE, 6, 20_000, 1));
    let folder = folder_with(Entry::mpeg(&streams).with_loop(5_432, 15_000).bank());
    let mut player = Card::STEREO.command(&folder, fsbplay());
    Ran::of(player.args(["song.fsb", "--loops", "3", "--buffer", "8192"])).succeeded();
    let expected = without_silence(&folder.render("song.fsb --loops 3"));
    without_silence(&Card::STEREO.recording(&folder)).assert_within(1, &expected, "the card");
}

#[test]
#[ignore = "needs Wine"]
fn the_devices_are_listed_in_columns() {
    let folder = scratch();
    let list = Ran::of(Card::STEREO.command(&folder, fsbplay()).arg("devices")).succeeded().text();
    let default = list.lines().find(|line| line.contains("(default)")).expect(&list);
    assert_eq!(default.find("44100  ").map(|rate| rate + 7), list.find("name"), "{list}");
}

/// The builder renames its file over the bank, which fails under Wine if the player has it open.
#[test]
#[ignore = "needs Wine"]
fn the_card_plays_what_the_builder_writes_over_a_watched_bank() {
    let folder = scratch();
    let build = |level| {
        folder.write("stem.wav", signal::constant(RATE, RATE as usize / 4, &[level; 2]).to_wav());
        folder.fsbplay("build stem.wav --codec pcm16 -o song.fsb").succeeded();
    };
    let log = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
    let hear_passes = || {
        let events = log("events").lines().count();
        wait_until("more passes", || log("events").lines().count() > events + 8);
    };
    build(100);
    let script = r#"echo $$ >player; exec "$0" song.fsb --watch --loop --events - >events 2>log"#;
    let mut player = Card::STEREO.command(&folder, "sh");
    let session = Session::running(&folder, player.args(["-c", script]).arg(fsbplay()));
    hear_passes();
    build(200);
    wait_until("it reloads", || log("log").contains("check: "));
    hear_passes();
    folder.shell("kill -KILL $(cat player)").succeeded();
    session.status();
    assert_eq!(plateaus(&without_silence(&Card::STEREO.recording(&folder))), [100, 200]);
}

#[test]
#[ignore = "needs Wine"]
fn the_exe_needs_only_dlls_that_come_with_windows() {
    const OF_WINDOWS: &str = "bcryptprimitives combase kernel32 mmdevapi msvcrt ntdll ole32 \
                              oleaut32 propsys rpcrt4 user32 userenv ws2_32";
    let headers = stdout_of(Command::new("x86_64-w64-mingw32-objdump").args(["-p", &exe()]));
    let headers = String::from_utf8_lossy(&headers).to_lowercase();
    let dlls = headers.lines().filter_map(|line| line.trim().strip_prefix("dll name: "));
    let dlls = Vec::from_iter(dlls.map(|dll| dll.trim_end_matches(".dll")));
    assert!(dlls.contains(&"kernel32"), "{dlls:?}");
    for dll in dlls {
        assert!(
            dll.starts_with("api-ms-win-") || OF_WINDOWS.split(' ').any(|it| it == dll),
            "{dll}"
        );
    }
}
