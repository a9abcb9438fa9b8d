//! Starting a sequence at one of its labels.

use fsbplay_engine::wii::midi_from_label;
use fsbplay_engine::{Bank, Offline, Play};
use fsbplay_tests::{scratch, wii};
use serde_json::json;

use crate::midi::events;
use crate::rig::*;

const TWO_SONGS: &str = "SE_BEEP: 3C 64 30  FF \
    BGM_Begin: FE 0003  BGM_Start: 88 01 @Bass  40 64 30  FF  Bass: 24 64 30  FF";

fn loose(commands: &str) -> Bank {
    Bank::from_bytes(wii::rseq(commands)).unwrap()
}

#[test]
fn labels_are_listed_by_offset_and_the_file_stays_one_track() {
    let bank = loose(TWO_SONGS);
    let labels = bank.labels(0).unwrap();
    let listed = Vec::from_iter(labels.iter().map(|label| (&*label.name, label.offset)));
    assert_eq!(listed, [("SE_BEEP", 0), ("BGM_Begin", 4), ("BGM_Start", 7), ("Bass", 16)]);
    assert_eq!(bank.len(), 1);
}

#[test]
fn a_label_on_or_just_behind_a_list_of_tracks_starts_them_all() {
    for name in ["BGM_Begin", "bgm_start"] {
        let file = midi_from_label(&loose(TWO_SONGS), 0, name).unwrap();
        assert_eq!(events(&file, "down"), ["0 #0 key 64 down 100", "0 #1 key 36 down 100"]);
    }
}

#[test]
fn a_sound_starts_at_a_label_if_it_has_instruments() {
    let archive = plain_song("3C 7F 01  FF  Other: B0 32  E1 0190  80 02  3C 7F 03  FF");
    let bank = Bank::from_bytes(archive.build()).unwrap();
    let sound = bank.sound_from_label(0, "Other").unwrap();
    assert_eq!(
        Heard(drain(Offline::raw(&sound, Play::new()).unwrap()).unwrap()).counts(),
        "001110"
    );

    let refusal = |bank: &Bank, name| bank.sound_from_label(0, name).unwrap_err().to_string();
    assert_eq!(refusal(&bank, "Else"), "track 0 has no label named \"Else\"");
    assert!(refusal(&loose(TWO_SONGS), "Bass").contains("no instruments"));
}

#[test]
fn broken_labels_leave_the_notes_alone() {
    let mut file = wii::rseq(TWO_SONGS);
    let name = find(&file, b"Bass");
    set_word(&mut file, name - 4, 1025);
    let bank = Bank::from_bytes(file).unwrap();
    assert!(bank.labels(0).unwrap_err().to_string().contains("limit of 1024 bytes"));
    let notes = fsbplay_engine::wii::midi(&bank, 0).unwrap();
    assert_eq!(events(&notes, "down"), ["0 #0 key 60 down 100"]);
}

#[test]
fn info_lists_labels_and_export_starts_at_them() {
    let folder = scratch();
    folder.write("Bass.brseq", wii::rseq(TWO_SONGS));
    let text = folder.fsbplay("info Bass.brseq").succeeded().text();
    assert!(text.contains("1 track") && text.contains("     7  BGM_Start\n"), "{text}");
    let listed = folder.fsbplay("info Bass.brseq -t bgm_begin --json").succeeded().json();
    assert_eq!(listed["tracks"][0]["labels"], json!([{"name": "BGM_Begin", "offset": 4}]));

    folder.fsbplay("export Bass.brseq --midi -t Bass -t SE_BEEP -o out").succeeded();
    assert_eq!(events(&folder.read("out/000_Bass.mid"), "down"), ["0 #0 key 36 down 100"]);
    assert_eq!(events(&folder.read("out/000_SE_BEEP.mid"), "down"), ["0 #0 key 60 down 100"]);
    folder.fsbplay("export Bass.brseq -t Bass -o out").exited(1).said(&["instruments", "MIDI"]);
    folder.fsbplay("info Bass.brseq -t Treble").exited(1).said(&["no label", "Treble"]);
}
