//! What is said of files that cannot be played, and that the rest still plays.

use fsbplay_engine::wii::{self as tables, Item};
use fsbplay_engine::{Bank, LoopMode, Play, Warning};
use fsbplay_tests::wii::{self, Coding, Detail, File, Instrument, Program, WaveEntry};

use crate::archive::{one_of_each, stream_file};
use crate::rig::*;

#[track_caller]
fn assert_fails(file: Vec<u8>, words: &str) {
    let message = failure(file);
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_loose_file_that_cannot_sound_says_what_it_lacks() {
    assert_fails(wii::rseq("3C 7F 01  FF"), "no instruments");
    for file in [wii::rbnk(2, &[], &[]), wii::rwsd(3, &[], &[])] {
        let File::Inside { main, .. } = file else { unreachable!() };
        assert_fails(main, "lacks its wave data");
    }
}

#[test]
fn a_little_endian_file_and_a_later_version_are_refused_by_name() {
    let mut stream = stream_file();
    stream.swap(4, 5);
    assert_fails(stream, "little-endian");
    assert_fails(one_of_each(5).build(), "version 1.5");
}

#[test]
fn a_count_beyond_the_file_is_refused_before_anything_is_sized_by_it() {
    let mut archive = one_of_each(4).build();
    let info = word(&archive, 0x18) + 8;
    let sounds = info + word(&archive, info + 4);
    set_word(&mut archive, sounds, 0xFFFF_FFFF);
    assert_fails(archive, "counts 4294967295 sounds");
    let mut waves = wii::rwar(&[steady(9, &[1])]);
    set_word(&mut waves, 0x28, 1 << 30);
    assert_fails(waves, "counts 1073741824 waves");
}

#[test]
fn a_tree_with_a_cycle_is_named_and_its_sounds_are_found_without_it() {
    let mut archive = one_of_each(4).build();
    tie_tree_in_a_knot(&mut archive);
    let bank = Bank::from_bytes(archive).unwrap();
    assert!(
        tables::find(&bank, Item::Sound, "SE_JUMP")
            .unwrap_err()
            .to_string()
            .contains("has a cycle")
    );
    let warnings = bank.sound(bank.find("SEQ_FANFARE").unwrap()).unwrap().warnings();
    assert!(
        matches!(&warnings[..], [(_, warning)] if warning.to_string().contains("has a cycle")),
        "{warnings:?}"
    );
}

#[test]
fn a_sequence_that_never_waits_or_leaves_its_commands_says_where() {
    assert_fails(
        plain_song("80 05  88 03 @spin  FF  spin: 89 @spin").build(),
        "track 3 loops without waiting",
    );
    assert_fails(plain_song("D4 00  80 00  FC").build(), "track 0 loops without waiting");
    assert_fails(plain_song("89 00FFFF").build(), "reaches offset 65535");
    assert_fails(plain_song("A0 A2 80 01").build(), "offset 6, 0xA2");
}

#[test]
fn a_sequence_of_over_a_million_commands_is_refused() {
    assert_fails(wii::rseq(&"82".repeat(1_000_001)), "the number of commands");
}

#[test]
fn lists_that_share_their_targets_cannot_name_billions_of_regions() {
    let wide = Program::Indexed(0, vec![Instrument::of(0).into(); 256]);
    let mut programs = vec![Program::Silent; 8];
    programs[0] = wide;
    let File::Inside { mut main, waves } = wii::rbnk(2, &programs, &[steady(9, &[1])]) else {
        unreachable!()
    };
    // Every program, and every key of it, now leads to the one list.
    let list_reference = main[0x2C..0x34].to_vec();
    let keys = 0x28 + word(&main, 0x30) + 4;
    for at in (0..8).map(|n| 0x2C + 8 * n).chain((0..256).map(|n| keys + 8 * n)) {
        main[at..at + 8].copy_from_slice(&list_reference);
    }
    let mut archive = plain_song("3C 7F 01  FF");
    archive.files[1] = File::Inside { main, waves };
    assert_fails(archive.build(), "the number of regions");
}

#[test]
fn a_broken_file_or_reference_fails_only_its_own_sound() {
    type Harm = fn(&mut wii::Archive);
    let harms: [(Harm, &str); 5] = [
        (|it| it.sounds[0].file = 9, "there is no file 9"),
        (|it| it.sounds[0].detail = Detail::Wave { entry: 4 }, "there is no wave sound 4"),
        (
            |it| it.files[0] = wii::rwsd(3, &[WaveEntry::of(2)], &[steady(9, &[1])]),
            "there is no wave 2",
        ),
        (
            |it| {
                it.files[0] = wii::rwsd(
                    3,
                    &[WaveEntry { pitch: f32::NAN, ..WaveEntry::of(0) }],
                    &[steady(9, &[1])],
                )
            },
            "pitch ratio of NaN",
        ),
        (|it| it.files[0] = File::inside(vec![7; 99]), "does not begin with RWSD"),
    ];
    for (harm, words) in harms {
        let mut archive = one_of_each(4);
        harm(&mut archive);
        assert_fails(archive.build(), words);
        let bank = Bank::from_bytes(archive.build()).unwrap();
        assert!(bank.info(0).unwrap().problem.is_some() && bank.sound(1).is_ok(), "{words}");
    }
}

#[test]
fn a_cut_off_wave_or_stream_plays_what_is_there_with_a_warning() {
    let wave = noise(Coding::Pcm16, 1, 5_120);
    for (mut file, padding) in [(wave.rwav(), 24), (wave.clone().stream().rstm(), 0)] {
        file.truncate(file.len() - padding - 2 * 2_048);
        let sound = first_sound(file);
        raw(&sound, Play::new()).assert_within(0, &wave.decoded.cut(..3_072), "what is left");
        let refusal = Play::new().seek(4_000).output_frames(&sound, RATE).unwrap_err();
        assert!(refusal.to_string().contains("cut off"), "{refusal}");
        let warnings = sound.warnings();
        assert!(
            matches!(warnings[..], [(_, Warning::Truncated { missing_bytes: 4_096, .. })]),
            "{warnings:?}"
        );
    }
}

#[test]
fn the_work_of_a_listing_is_bounded_and_shared_among_sounds_that_play_the_same() {
    let last_loop_mode = |step: usize| {
        let mut archive = plain_song(&format!("{} FF", "82".repeat(100_000)));
        let sound = |n: usize| {
            let start = (n * step) as _;
            let detail = Detail::Sequence { start, bank: 0, track_mask: 1, keeps_priority: false };
            wii::Sound::new(&format!("SE_{n}"), 0, detail)
        };
        archive.sounds = (0..400).map(sound).collect();
        let bank = Bank::from_bytes(archive.build()).unwrap();
        let modes = Vec::from_iter((0..400).map(|index| bank.info(index).unwrap().loop_mode));
        assert_eq!(bank.sound(399).unwrap().info().loop_mode, LoopMode::Off);
        let folder = fsbplay_tests::scratch();
        folder.write("game.brsar", archive.build());
        let warnings = folder.fsbplay("info game.brsar").succeeded().stderr;
        assert_eq!(warnings.contains("limit on the work"), modes[399] == LoopMode::Unstated);
        modes[399]
    };
    assert_eq!([0, 5].map(last_loop_mode), [LoopMode::Off, LoopMode::Unstated]);
}

#[test]
fn a_sequence_whose_instruments_pass_132_mib_is_refused() {
    let waves = vec![steady(1 << 19, &[1]); 133];
    let half = |first: i32| {
        Program::Ranges(
            (0..67).map(|key| (key as u8, Instrument::of(first + key).into())).collect(),
        )
    };
    let archive = wii::song("3C 7F 01  81 01  3C 7F 01  FF", &[half(0), half(66)], &waves);
    assert_fails(archive.build(), &(132 << 20).to_string());
}
