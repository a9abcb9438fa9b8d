//! The Wii rules of `check`: each fault gives its one finding, and a sound archive gives none.

use std::fs;

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Finding};
use fsbplay_tests::wii::{self, Archive, Coding, Detail, File, Instrument, Sound, Wave, WaveEntry};
use fsbplay_tests::{Pcm, Scratch, signal};

use crate::archive::{game, one_of_each, stream_file};
use crate::rig::*;

fn findings(folder: &Scratch) -> Vec<Finding> {
    Checker::new().check(&Bank::open(folder.join("game.brsar")).unwrap()).unwrap().findings
}

/// Requires one finding, and returns it.
#[track_caller]
fn only(findings: Vec<Finding>, level_and_id: &str, words: &str) -> Finding {
    let [finding] = &findings[..] else { panic!("{findings:#?}") };
    assert_eq!(format!("{} {}", finding.level, finding.rule), level_and_id, "{finding:?}");
    assert!(
        finding.message.contains(words) && !finding.effect.is_empty() && !finding.fix.is_empty(),
        "{finding:?}"
    );
    finding.clone()
}

fn of_file(file: Vec<u8>) -> Vec<Finding> {
    Checker::new().check(&Bank::from_bytes(file).unwrap()).unwrap().findings
}

#[test]
fn sound_files_have_no_findings() {
    for minor_version in 0..=4 {
        assert_eq!(findings(&game(&one_of_each(minor_version))), []);
    }
    assert_eq!(findings(&game(&Archive { has_names: false, ..one_of_each(4) })), []);
    for file in [stream_file(), noise(Coding::Dsp, 1, 500).rwav(), wii::rseq("3C 7F 01  FF")] {
        assert_eq!(of_file(file), []);
    }
}

#[test]
fn each_broken_reference_is_one_error() {
    type Harm = fn(&mut Archive);
    let harms: [(Harm, &str); 8] = [
        (|it| it.sounds[0].file = 9, "no file 9"),
        (|it| it.sounds[0].player = 5, "no player 5"),
        (|it| it.sounds[0].detail = Detail::Wave { entry: 4 }, "no wave sound 4"),
        (|it| it.banks.clear(), "no bank 0"),
        (|it| it.banks.push(7), "no file 7"),
        (
            |it| it.files[2] = wii::rbnk(1, &[Instrument::of(3).into()], &[steady(9, &[1])]),
            "no wave 3",
        ),
        (|it| it.files[1] = File::inside(wii::rseq("81 06  3C 7F 01  FF")), "program 6"),
        (
            |it| {
                it.sounds[1].detail =
                    Detail::Sequence { start: 999, bank: 0, track_mask: 1, keeps_priority: false }
            },
            "offset 999",
        ),
    ];
    for (harm, words) in harms {
        let mut archive = one_of_each(4);
        harm(&mut archive);
        only(findings(&game(&archive)), "error broken-reference", words);
    }
}

#[test]
fn a_group_item_that_leads_nowhere_is_a_broken_reference() {
    let past = "reaches past";
    for (field, words) in [(0, "no file 1000000"), (4, past), (8, past), (12, past), (16, past)] {
        let folder = game(&one_of_each(4));
        let mut file = folder.read("game.brsar");
        let info = word(&file, 0x18) + 8;
        // From the table of groups to the first group, its items and the first of them.
        let item =
            [0x24, 8, 0x24, 8].into_iter().fold(info, |at, field| info + word(&file, at + field));
        set_word(&mut file, item + field, 1_000_000);
        folder.write("game.brsar", file);
        only(findings(&folder), "error broken-reference", words);
    }
}

#[test]
fn a_cut_off_external_group_is_one_error_that_names_it() {
    let archive = Archive { group_path: Some("group.bin".into()), ..one_of_each(4) };
    let (folder, whole) = (game(&archive), archive.group());
    for end in (0..whole.len()).step_by(97) {
        folder.write("group.bin", &whole[..end]);
        only(findings(&folder), "error truncated", "group.bin");
    }
}

#[test]
fn the_waves_of_instruments_are_judged_too() {
    let with = |wave| wii::song("3C 7F 01  FF", &[Instrument::of(0).into()], &[wave]).build();
    only(of_file(with(steady(99, &[1]).looping(500))), "warning loop-range", "wave 0 of file 1");
    let mut file = with(steady(99, &[1]));
    let last_sample = find(&file, b"RWAV") + 0x28 + 0x0C;
    set_word(&mut file, last_sample, 9_999);
    only(of_file(file), "error truncated", "10000 samples");
}

#[test]
fn branches_that_only_a_game_opens_are_followed() {
    let behind_a_test =
        |commands| of_file(plain_song(&format!("F0 90 00 0001  {commands}  FF")).build());
    only(behind_a_test("A2 89 00FFFF"), "error broken-reference", "offset 65535");
    only(behind_a_test("A2 81 07  3C 7F 01"), "error broken-reference", "program 7");
    let harmless = [
        "81 07  80 01  81 00  3C 7F 01",
        "81 07  8A @choose  3C 7F 01  FF  choose: 81 00  FD",
        "81 07  D4 00  80 01  FC  3C 7F 01",
    ];
    for commands in harmless {
        assert_eq!(behind_a_test(commands), [], "{commands}");
    }
}

#[test]
fn a_track_that_names_a_channel_beyond_its_stream_is_a_warning() {
    let tracks = vec![(vec![0, 7], 127, 64)];
    let stream = wii::Stream { tracks, ..noise(Coding::Dsp, 2, 500).stream() };
    only(of_file(stream.rstm()), "warning stream-tracks", "channel 7");
}

#[test]
fn a_broken_tree_and_a_sequence_that_hangs_are_errors() {
    let folder = game(&one_of_each(4));
    let mut file = folder.read("game.brsar");
    tie_tree_in_a_knot(&mut file);
    folder.write("game.brsar", file);
    only(findings(&folder), "error broken-reference", "cycle");
    for file in [plain_song("top: 89 @top").build(), wii::rseq("C7 00  top: 3C 7F 10  89 @top")] {
        only(of_file(file), "error unreadable", "without waiting");
    }
}

#[test]
fn a_missing_file_is_one_error_that_names_all_its_sounds() {
    let mut archive = one_of_each(4);
    archive.sounds.push(Sound::new("STRM_AGAIN", 3, Detail::STREAM));
    let folder = game(&archive);
    fs::remove_file(folder.join("stream/music.brstm")).unwrap();
    let finding = only(findings(&folder), "error missing-file", "music.brstm");
    assert!(
        finding.track == Some(2) && finding.effect.contains("STRM_MUSIC, STRM_AGAIN"),
        "{finding:?}"
    );

    let grouped = Archive { group_path: Some("gone.bin".into()), ..one_of_each(4) };
    only(findings(&game(&grouped)), "error missing-file", "gone.bin");
}

#[test]
fn a_cut_off_file_is_one_error_wherever_it_is_cut() {
    let folder = game(&one_of_each(4));
    let whole = folder.read("game.brsar");
    for end in (find(&whole, b"FILE")..whole.len()).step_by(97) {
        folder.write("game.brsar", &whole[..end]);
        only(findings(&folder), "error truncated", &format!("{end}"));
    }
    folder.write("game.brsar", whole);
    folder.write("stream/music.brstm", &stream_file()[..3_000]);
    only(findings(&folder), "error truncated", "music.brstm");
    only(of_file(stream_file()[..3_000].to_vec()), "error truncated", "3000");
}

#[test]
fn a_stream_may_be_smaller_than_its_record_but_not_larger() {
    let folder = game(&one_of_each(4));
    folder.write("stream/music.brstm", noise(Coding::Dsp, 2, 3_000).stream().rstm());
    assert_eq!(findings(&folder), []);
    folder.write("stream/music.brstm", noise(Coding::Dsp, 2, 5_000).stream().rstm());
    only(findings(&folder), "error stream-size", &stream_file().len().to_string());
}

#[test]
fn a_stream_with_fewer_channels_or_tracks_than_asked_for_is_a_warning() {
    for (minor_version, channels, track_mask, words) in
        [(4, 3, 1, "3 channels"), (3, 4, 1, "4 channels"), (4, 2, 3, "2 tracks")]
    {
        let mut archive = one_of_each(minor_version);
        archive.sounds[2].detail = Detail::Stream { channels, track_mask };
        only(findings(&game(&archive)), "warning stream-tracks", words);
    }
}

/// Whole cycles of 64 samples, which a block of 512 holds 8 of.
fn tone(frames: usize) -> Pcm {
    signal::tones(RATE, frames, 0.5, &[500.0])
}

#[test]
fn a_streams_loop_must_start_on_a_block() {
    let looping_from =
        |start| of_file(Wave::new(Coding::Pcm16, &tone(32_000)).looping(start).stream().rstm());
    assert_eq!(looping_from(1_024), []);
    only(looping_from(1_024 + 64), "warning loop-block", "64 samples");
    only(looping_from(64 * 512), "warning loop-range", "32768");
}

#[test]
fn the_seams_of_waves_and_streams_are_listened_to() {
    let gap = Wave::new(Coding::Pcm16, &tone(32_000).then(&signal::constant(RATE, 1_000, &[0])))
        .looping(0);
    only(of_file(gap.stream().rstm()), "warning loop-gap", "");
    let click = Wave::new(Coding::Pcm16, &tone(32_016)).looping(0);
    only(of_file(wave_sound(4, WaveEntry::of(0), click).build()), "warning loop-click", "");
}
