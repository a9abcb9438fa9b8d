//! A long sequence plays to its end, and a limit that is met says so.

use fsbplay_engine::{Bank, Looping, Play, Warning};
use fsbplay_tests::wii::{self, Coding, Instrument, WaveEntry};
use fsbplay_tests::{Scratch, scratch};

use crate::midi::events;
use crate::rig::*;

const FRAMES_PER_MINUTE: u64 = 20_000;
/// A wait of 20,000 ticks, which is a minute in a [`song`].
const MINUTE: &str = "80 819C20";

/// The sequencer's frames in one pass.
fn frames(archive: &wii::Archive) -> u64 {
    let play = Play::new().looping(Looping::Off);
    play.output_frames(&first_sound(archive.build()), RATE).unwrap().unwrap() / FRAME as u64
}

/// Repeats `body` by counting `variable` down from `times`.
fn counted(variable: u8, times: u16, body: &str) -> String {
    let v = format!("{variable:02X}");
    format!("F0 80 {v} {times:04X}  top{v}: {body}  F0 82 {v} 0001  F0 92 {v} 0000  A2 89 @top{v}")
}

fn folder_with(commands: &str) -> Scratch {
    let folder = scratch();
    folder.write("game.brsar", plain_song(commands).build());
    folder
}

#[test]
fn a_sequence_of_45_minutes_plays_to_its_end_however_it_counts_them() {
    let five_minutes = format!("D4 05  {MINUTE}  FC");
    for commands in [
        format!("D4 2D  {MINUTE}  FC"),
        counted(0, 45, MINUTE),
        counted(0, 9, &five_minutes),
        counted(0, 9, &counted(1, 5, MINUTE)),
    ] {
        let found = frames(&plain_song(&format!("{commands}  3C 7F 01  FF")));
        assert_eq!(found, 45 * FRAMES_PER_MINUTE + 2, "{commands}");
    }
}

#[test]
fn a_counted_loop_that_waits_for_its_notes_plays_to_its_end() {
    let commands = format!("{TICK_PER_FRAME}  {}  FF", counted(0, 300, "3C 7F 00"));
    let song = wii::song(&commands, &[Instrument::of(0).into()], &[steady(32_000, &[1])]);
    assert_eq!(frames(&song) * FRAME as u64 / u64::from(RATE), 300);
}

#[test]
fn a_counter_that_leads_nowhere_leaves_a_loop_endless() {
    let song = plain_song("top: F0 81 00 0001  F0 90 00 FF00  A2 FF  3C 7F 09  89 @top");
    assert_eq!(frames(&song), 10);
}

#[test]
fn midi_holds_a_note_after_45_minutes() {
    let folder = folder_with(&format!("D4 2D  {MINUTE}  FC  3C 7F 01  FF"));
    assert_eq!(folder.fsbplay("export game.brsar --midi -o out").succeeded().stderr, "");
    assert_eq!(events(&folder.read("out/000_SONG.mid"), "down"), ["900000 #0 key 60 down 127"]);
}

#[test]
fn a_pass_of_over_2_hours_is_refused_unless_it_has_a_duration() {
    for commands in [format!("D4 79  {MINUTE}  FC  FF"), counted(0, 121, MINUTE) + " FF"] {
        let folder = folder_with(&commands);
        for arguments in [
            "game.brsar -t 0 -o a.wav",
            "game.brsar -t 0 --fade 1 -o a.wav",
            "game.brsar -t 0 --loops 1 --fade 1 -o a.wav",
            "export game.brsar -o .",
        ] {
            folder.fsbplay(arguments).exited(1).said(&["limit of 2 hours", "duration"]);
            assert_eq!(folder.list(""), ["game.brsar"]);
        }
        assert_eq!(folder.render("game.brsar -t 0 --duration 1").frames(), 32_000);
    }
    let folder = folder_with("80 FFFFFF7F  FF");
    folder.fsbplay("export game.brsar --midi -o out").exited(1).said(&["limit of 2 hours"]);
}

#[test]
fn a_counter_that_outlasts_the_search_for_the_end_is_refused() {
    let busy = counted(0, 30_000, "D4 FF  C1 7F  FC  80 01") + " FF";
    folder_with(&busy)
        .fsbplay("export game.brsar -o out")
        .exited(1)
        .said(&["limit of 4000000 steps"]);
}

#[test]
fn midi_says_what_it_cannot_hold() {
    let export = |commands: &str| {
        folder_with(commands).fsbplay("export game.brsar --midi -o out").succeeded()
    };
    export("E1 0003  3C 7F 01  FF").said(&["limit of 3.58 beats"]);
    export(&(counted(0, 3, "3C 7F 01") + " FF")).said(&["first jump back"]);
    assert_eq!(export("top: 3C 7F 01  89 @top").stderr, "");
}

#[test]
fn a_pitch_or_a_name_past_its_limit_is_warned_of() {
    let entry = WaveEntry { pitch: 17.0, ..WaveEntry::of(0) };
    let archive = wave_sound(4, entry, noise(Coding::Pcm16, 1, 100));
    assert_eq!(first_sound(archive.build()).warnings(), [(0, Warning::PitchLimit)]);

    let mut archive = plain_song("FF");
    archive.sounds = vec![wii::Sound::new(&"N".repeat(1025), 0, wii::Detail::SEQUENCE)];
    let warnings = Bank::from_bytes(archive.build()).unwrap().sound(0).unwrap().warnings();
    assert!(warnings.iter().any(|(_, it)| it.to_string().contains("limit of 1024 bytes")));
}
