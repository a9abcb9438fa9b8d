//! How a note finds its instrument, and that instrument its samples.

use fsbplay_engine::{Bank, Play};
use fsbplay_tests::wii::{self, Coding, Instrument, Program};

use crate::rig::*;

/// An instrument that sounds like `count` full notes, each a ninth as loud.
fn marked(count: u8) -> Program {
    Instrument { volume: 14 * count, ..Instrument::of(STEADY) }.into()
}

/// Which [`marked`] instrument each note of key and velocity is played on, or 0.
fn marks(program: Program, notes: &[(u8, u8)]) -> Vec<u8> {
    let commands = String::from_iter(
        notes.iter().map(|(key, velocity)| format!("{key:02X} {velocity:02X} 01 ")),
    );
    let heard = Heard::of(&song(&(commands + "FF"), &[program]));
    let mark = |(frame, &(_, velocity))| {
        (heard.level(frame) / squared(velocity) * 127.0 / 14.0).round() as u8
    };
    notes.iter().enumerate().map(mark).collect()
}

#[test]
fn a_range_list_takes_the_first_bound_that_is_not_below_the_key() {
    let ranges = Program::Ranges(vec![
        (40, marked(1)),
        (50, Program::Silent),
        (45, marked(9)),
        (60, marked(2)),
    ]);
    assert_eq!(
        marks(ranges, &[0, 40, 41, 45, 51, 60, 61].map(|key| (key, 127))),
        [1, 1, 0, 0, 2, 2, 0]
    );
}

#[test]
fn an_index_list_has_an_instrument_for_each_key() {
    let kit = Program::Indexed(36, vec![marked(1), Instrument::of(-1).into(), marked(3)]);
    assert_eq!(marks(kit, &[35, 36, 37, 38, 39].map(|key| (key, 127))), [0, 1, 0, 3, 0]);
}

#[test]
fn a_second_list_splits_by_velocity_and_a_third_is_silent() {
    let by_velocity = Program::Ranges(vec![(99, marked(1)), (120, marked(2))]);
    let too_deep = Program::Ranges(vec![(127, by_velocity.clone())]);
    let program = Program::Ranges(vec![(60, by_velocity), (127, too_deep)]);
    assert_eq!(marks(program, &[(60, 99), (60, 100), (60, 121), (61, 99)]), [1, 2, 0, 0]);
}

#[test]
fn a_program_beyond_the_bank_is_silent_and_one_beyond_65535_is_ignored() {
    assert_eq!(hear("81 09  3C 7F 01  81 00  81 848001  3C 7F 0C  FF").counts(), "01111111111110");
}

#[test]
fn a_program_that_a_variable_chooses_is_in_memory_too() {
    let archive = plain_song("A1 81 00  3C 7F 00  FF");
    assert_eq!(Heard::with(&archive, Play::new().variable(0, 1)).counts(), "1111111111");
}

#[test]
fn every_version_of_a_bank_plays_every_encoding_and_its_loop_exactly() {
    for (minor_version, coding) in
        [0, 1, 2].into_iter().flat_map(|minor| Coding::ALL.map(|it| (minor, it)))
    {
        let wave = noise(coding, 2, 1000).looping(333);
        let expected = wave.decoded.clone().then(&wave.decoded.cut(333..).repeat(3));
        let mut archive = wii::song("3C 7F 0A  FF", &[], &[]);
        archive.files[1] =
            wii::rbnk(minor_version, &[Instrument::of(1).into()], &[steady(5, &[1]), wave]);
        let heard = raw(&first_sound(archive.build()), Play::new());
        heard.cut(..3000).assert_within(
            0,
            &expected.cut(..3000),
            format!("1.{minor_version} {coding:?}"),
        );
    }
}

#[test]
fn a_loop_has_no_seam_between_samples_either() {
    let tone = |frames| {
        wii::Wave::new(Coding::Pcm16, &fsbplay_tests::signal::tones(RATE, frames, 0.5, &[1000.0]))
    };
    let play = |wave| Heard::of(&wii::song("35 7F 08  FF", &[Instrument::of(0).into()], &[wave]));
    assert_eq!(play(tone(64).looping(32)), play(tone(4000)));
}

#[test]
fn a_bank_of_version_1_0_has_no_volumes_or_ratios() {
    let instrument = Instrument { volume: 0, pitch: 0.0, ..Instrument::of(0) };
    let mut archive = plain_song("3C 7F 00  FF");
    archive.files[1] = wii::rbnk(0, &[instrument.into()], &[steady(2 * FRAME, &[8192])]);
    assert_eq!(Heard::of(&archive).counts(), "11");
}

#[test]
fn a_missing_wave_fails_only_a_sequence_that_comes_to_it() {
    let kit = [Program::Indexed(60, vec![Instrument::of(STEADY).into(), Instrument::of(9).into()])];
    assert_eq!(Heard::of(&song("3C 7F 01  FF", &kit)).counts(), "10");
    assert!(failure(song("3C 7F 01  3D 7F 01  FF", &kit).build()).contains("there is no wave 9"));
    let hopeless = song("3C 7F 01  FF", &[Instrument::of(9).into()]);
    assert!(Bank::from_bytes(hopeless.build()).unwrap().info(0).unwrap().problem.is_some());
}

#[test]
fn a_broken_instrument_fails_only_a_sequence_that_comes_to_it() {
    let broken = Instrument { pitch: 0.0, ..Instrument::of(STEADY) };
    let kit = [Program::Indexed(60, vec![Instrument::of(STEADY).into(), broken.into()])];
    assert_eq!(Heard::of(&song("3C 7F 01  FF", &kit)).counts(), "10");
    assert!(failure(song("3D 7F 01  FF", &kit).build()).contains("pitch ratio of 0"));
}

#[test]
fn a_sequence_needs_neither_program_0_nor_a_bank_unless_it_plays_on_them() {
    assert_eq!(Heard::of(&song("81 05  3C 7F 02  FF", &[Instrument::of(9).into()])).counts(), "00");
    let without_bank = |commands| {
        let mut archive = plain_song(commands);
        archive.banks.clear();
        archive
    };
    assert_eq!(Heard::of(&without_bank("80 02  FF")).counts(), "00");
    assert!(failure(without_bank("3C 7F 01  FF").build()).contains("no bank 0"));
}
