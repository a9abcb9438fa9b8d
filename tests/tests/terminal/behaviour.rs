//! The player as a terminal program.

use std::io::Read;
use std::process::{Command, Stdio};

use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::program::fsbplay;
use fsbplay_tests::{scratch, signal};

use crate::session::Session;
use crate::{RATE, effects, folder_with, long_track, steady_stems};

#[test]
fn every_page_survives_every_size() {
    let track = Entry::pcm16(&signal::constant(RATE, 9000, &[100; 32]))
        .with_mode(mode::ALL_STEREO | mode::LOOP_FORWARD);
    let folder = folder_with(Fsb::new([track.clone(), track]).bytes());
    let session = Session::start(&folder, "song.fsb");
    assert!(session.stem_shows(9, "gain").contains("16 stems (the all-stereo bit"));
    for (open, sign, close) in [("x", "playing", "x"), ("?", "Keys", "x"), ("/", "find:", "Enter")]
    {
        session.press(open).shows(sign);
        for (columns, rows) in [(1, 1), (2, 40), (200, 2), (37, 7), (300, 90), (80, 24)] {
            session.resize(columns, rows);
            // Long enough for a frame to be drawn at this size.
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        session.shows(sign);
        session.press(close);
    }
    session.resize(50, 8);
    session.press(&["Down"; 15].join(" ")).stem_shows(15, ">");
    session.quit();
}

#[test]
fn ctrl_c_and_signals_give_the_terminal_back() {
    for (signal, status) in [(None, 0), (Some("INT"), 130), (Some("TERM"), 143), (Some("HUP"), 129)]
    {
        let folder = folder_with(steady_stems(&[100]));
        let session = Session::start(&folder, "song.fsb");
        session.shows("playing");
        match signal {
            Some(signal) => session.signal(signal),
            None => _ = session.press("C-c"),
        }
        assert_eq!(session.exit_status(), status);
    }
}

#[test]
fn repeated_interrupts_give_the_terminal_back_even_while_a_pipe_is_blocked() {
    for options in ["", " --events unread"] {
        let folder = folder_with(Entry::pcm16(&signal::constant(RATE, 4, &[100])).bank());
        folder.shell("mkfifo unread").succeeded();
        let _reader = std::fs::File::options().read(true).write(true).open(folder.join("unread"));
        let session = Session::start(&folder, &format!("song.fsb --loop{options}"));
        session.until("the view", |_| session.ask("display -p #{alternate_on}") == "1\n");
        // Long enough for a loop this short to fill the pipe.
        std::thread::sleep(std::time::Duration::from_millis(500));
        folder.shell("for time in 1 2 3 4 5; do kill -INT $(cat pid); sleep 0.001; done");
        assert_eq!(session.exit_status(), 130);
    }
}

#[test]
fn a_suspended_player_gives_the_terminal_back_and_takes_it_again() {
    let folder = folder_with(steady_stems(&[100, 100]));
    let session = Session::start(&folder, "song.fsb");
    let is_in_view = || session.ask("display -p #{alternate_on}#{cursor_flag}") == "10\n";
    session.shows("playing");
    session.press("C-z");
    let pid = String::from_utf8(folder.read("pid")).unwrap();
    let state = || std::fs::read_to_string(format!("/proc/{}/status", pid.trim())).unwrap();
    session.until("it stop", |_| state().contains("(stopped)"));
    assert!(!is_in_view());
    session.signal("CONT");
    session.until("the view", |screen| screen.contains("playing") && is_in_view());
    session.press("1").shows("muted");
    session.quit();
}

#[test]
fn ctrl_c_during_a_render_leaves_the_old_file_and_nothing_else() {
    let folder = folder_with(steady_stems(&[100; 16]));
    std::fs::create_dir(folder.join("out")).unwrap();
    folder.write("out/song.wav", "old");
    let mut command = Command::new(fsbplay());
    command.args("song.fsb --loop --duration 20:00:00 --rate 1000 -o out/song.wav".split(' '));
    let session = Session::running(&folder, &command);
    session.shows("rendering [");
    assert_eq!(folder.list("out").len(), 2);
    session.signal("INT");
    assert_eq!(session.exit_status(), 130);
    assert_eq!(folder.list("out"), ["song.wav"]);
    assert_eq!(folder.read("out/song.wav"), b"old");
}

#[test]
fn a_track_that_plays_once_ends_the_view_and_leaves_its_clipping_advice() {
    let folder = folder_with(steady_stems(&[20_000, 20_000]));
    let session = Session::start(&folder, "song.fsb --loops 1");
    assert_eq!(session.exit_status(), 0);
    assert!(session.ask("capture-pane -p -J").contains("--volume 0.81"));
}

#[test]
fn no_color_leaves_words_that_say_it_all() {
    let screen_with = |no_color: &str| {
        let folder = folder_with(steady_stems(&[20_000; 3]));
        let mut command = Command::new("env");
        command.arg(no_color).arg(fsbplay()).args(["song.fsb", "--device", "null"]);
        let session = Session::running(&folder, &command);
        session.shows("clipping");
        session.press("0").shows("muted");
        session.ask("capture-pane -p -e")
    };
    let has_colour =
        |screen: String| (30..=38).any(|code| screen.contains(&format!("\x1b[{code}")));
    assert!(has_colour(screen_with("NO_COLOR=")));
    assert!(!has_colour(screen_with("NO_COLOR=1")));
}

#[test]
fn escape_codes_in_a_name_are_shown_and_not_obeyed() {
    let folder = folder_with(effects(["\x1b]2;owned\x07".into(), "b".into()]).bytes());
    let session = Session::start(&folder, "song.fsb");
    session.shows(r"\u{1b}]2;owned");
    assert!(session.press("/").shows("find:").contains(r"\u{1b}]2;owned"));
    assert_ne!(session.ask("display -p #{pane_title}"), "owned\n");
}

#[test]
fn quiet_shows_nothing_and_reads_no_keys() {
    let folder = folder_with(steady_stems(&[100]));
    let session = Session::start(&folder, "song.fsb --quiet --duration 1 --events events");
    assert_eq!(session.press("q").exit_status(), 0);
    assert_eq!(session.screen().trim(), "q");
    let events = fsbplay_tests::program::json_lines(&folder.read("events"));
    assert_eq!(events.last().unwrap()["frame"], RATE);
}

#[test]
fn without_a_terminal_it_prints_plain_lines() {
    let folder = folder_with(long_track().bank());
    let ran = folder.fsbplay("song.fsb --device null --startpoint 1 --duration 1").succeeded();
    assert!(ran.stdout.is_empty() && !ran.stderr.contains(['\x1b', '\r']), "{ran:?}");
    ran.said(&["looping", "--loops 1"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = folder_with(steady_stems(&[100]));
    for arguments in ["-o - --loops 1000", "--events - --device null"] {
        let mut command = folder.command(fsbplay());
        command.args(["song.fsb", "--quiet"]).args(arguments.split(' '));
        let mut player = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        player.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = player.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_closed_pipe_for_its_lines_ends_it_too() {
    let folder = folder_with(steady_stems(&[100]));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command(fsbplay());
    assert!(command.args(["song.fsb", "--device=null"]).stderr(writer).status().unwrap().success());
}

#[test]
fn a_fade_alone_ends_a_track_that_would_loop() {
    let folder = folder_with(steady_stems(&[100]));
    folder.fsbplay("song.fsb --device null --fade 0.1").succeeded().said(&["once", "fade"]);
}

#[test]
fn the_seam_in_a_file_is_three_seconds_on_each_side() {
    let pcm = signal::noise(1000, 2, 20_000, 1);
    let folder = folder_with(Entry::pcm16(&pcm).with_loop(2_500, 14_999).bank());
    let expected = pcm.cut(12_000..15_000).then(&pcm.cut(2_500..5_500));
    folder.render("song.fsb --seam --raw").assert_within(0, &expected, "the seam");
}

#[test]
fn help_completions_and_the_man_page_know_every_command() {
    for arguments in ["--help", "man", "completions bash", "completions zsh", "completions fish"] {
        let text = scratch().fsbplay(arguments).succeeded().text();
        for word in ["startpoint", "seam", "export", "repair"] {
            assert!(text.contains(word), "{arguments} lacks {word}");
        }
    }
}
