//! A sequence as a MIDI file.

use fsbplay_engine::Bank;
use fsbplay_tests::wii;
use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};

fn export(commands: &str) -> Vec<u8> {
    fsbplay_engine::wii::midi(&Bank::from_bytes(wii::rseq(commands)).unwrap(), 0).unwrap()
}

/// Each event whose words contain `topic`, after its tick and its channel.
pub fn events(file: &[u8], topic: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for track in Smf::parse(file).unwrap().tracks {
        let mut tick = 0;
        for event in track {
            tick += event.delta.as_int();
            lines.push(match event.kind {
                TrackEventKind::Meta(MetaMessage::Tempo(micros)) => {
                    format!("{tick} tempo {micros}")
                }
                TrackEventKind::Midi { channel, message } => {
                    format!("{tick} #{channel} {}", words(message))
                }
                _ => continue,
            });
        }
    }
    lines.retain(|line| line.contains(topic));
    lines
}

fn words(message: MidiMessage) -> String {
    match message {
        MidiMessage::NoteOn { key, vel } => format!("key {key} down {vel}"),
        MidiMessage::NoteOff { key, .. } => format!("key {key} up"),
        MidiMessage::ProgramChange { program } => format!("program {program}"),
        MidiMessage::Controller { controller, value } => format!("control {controller} = {value}"),
        MidiMessage::PitchBend { bend } => format!("bend {}", bend.as_int()),
        other => format!("{other:?}"),
    }
}

#[test]
fn notes_keep_their_ticks_and_each_track_its_channel() {
    let file = export(
        "FE 0009  88 03 @bass  88 04 @bass  C3 02  3C 64 30  B3 40  3C 7F 10  FF  bass: 80 08  24 50 8100  FF",
    );
    let expected = [
        "0 #0 key 62 down 100",
        "48 #0 key 62 up",
        "48 #0 key 62 down 64",
        "64 #0 key 62 up",
        "8 #3 key 36 down 80",
        "136 #3 key 36 up",
    ];
    assert_eq!(events(&file, "key"), expected);
}

#[test]
fn a_note_of_length_0_and_a_repeat_of_a_sounding_key_each_get_a_note_on() {
    let file = export("3C 64 00  C7 00  3C 65 20  80 10  3C 66 20  80 30  FF");
    let expected = [
        "0 #0 key 60 down 100",
        "0 #0 key 60 up",
        "0 #0 key 60 down 101",
        "16 #0 key 60 up",
        "16 #0 key 60 down 102",
        "48 #0 key 60 up",
    ];
    assert_eq!(events(&file, "key"), expected);
}

#[test]
fn each_track_ends_at_its_own_loop_and_counted_loops_are_written_out() {
    let file = export(
        "FE 0003  88 01 @b  a: D4 02  3C 7F 04  FC  89 @a  b: D4 00  30 7F 20  31 7F 20  FC  32 7F 01  FF",
    );
    let expected = [
        "0 #0 key 60 down 127",
        "4 #0 key 60 down 127",
        "0 #1 key 48 down 127",
        "32 #1 key 49 down 127",
    ];
    assert_eq!(events(&file, "down"), expected);
}

#[test]
fn the_first_timebase_is_the_files_and_a_later_one_changes_the_tempo() {
    let file = export("B0 60  80 10  E1 003C  80 10  B0 30  80 10  FF");
    assert_eq!(Smf::parse(&file).unwrap().header.timing, Timing::Metrical(96.into()));
    assert_eq!(events(&file, "tempo"), ["0 tempo 500000", "16 tempo 1000000", "32 tempo 2000000"]);
}

#[test]
fn programs_volume_pan_and_bend_are_written_before_the_note_that_follows_them() {
    let file =
        export("3C 7F 01  81 8105  C1 50  C0 10  C5 0C  C4 C0  3E 7F 01  A3 C1 54 0002  80 04  FF");
    let at_tick_1 = [
        "key 60 up",
        "control 0 = 0",
        "control 32 = 1",
        "program 5",
        "control 7 = 80",
        "control 10 = 16",
        "control 101 = 0",
        "control 100 = 0",
        "control 6 = 12",
        "bend -4096",
        "key 62 down 127",
    ];
    assert_eq!(events(&file, "1 #"), at_tick_1.map(|words| format!("1 #0 {words}")));
    assert_eq!(events(&file, "control 7")[2..], ["3 #0 control 7 = 82", "4 #0 control 7 = 84"]);
}

#[test]
fn a_sequence_that_stalls_or_freezes_still_ends() {
    for commands in ["3C 7F 04  A1 80 00  3E 7F 01", "3C 7F 04  E1 0000  80 01  3E 7F 01"] {
        assert_eq!(events(&export(commands), "key"), ["0 #0 key 60 down 127", "4 #0 key 60 up"]);
    }
}

#[test]
fn a_track_ends_at_its_first_jump_back_even_if_that_closes_no_loop() {
    let file = export("89 @start  ending: 40 7F 04  FF  start: 3C 7F 04  89 @ending");
    assert_eq!(events(&file, "down"), ["0 #0 key 60 down 127"]);
}

#[test]
fn tracks_that_restart_each_other_are_written_once() {
    let file =
        export("FE 0003  a: 3C 7F 04  88 01 @b  80 FF7F  FF  b: 3E 7F 04  88 00 @a  80 FF7F  FF");
    assert_eq!(events(&file, "down"), ["0 #0 key 60 down 127", "4 #1 key 62 down 127"]);
}

#[test]
fn a_muted_note_and_one_of_velocity_0_each_get_a_note_on() {
    let file = export("DD 01  3C 7F 04  DD 00  3E 00 04  FF");
    assert_eq!(events(&file, "down"), ["0 #0 key 60 down 127", "4 #0 key 62 down 0"]);
}

#[test]
fn more_than_two_million_events_are_refused() {
    let notes = wii::rseq("C7 00  D4 FF  D4 FF  80 01  D4 40  3C 7F 01  FC FC FC  FF");
    let refusal = fsbplay_engine::wii::midi(&Bank::from_bytes(notes).unwrap(), 0).unwrap_err();
    assert!(refusal.to_string().contains("2000000"), "{refusal}");
}
