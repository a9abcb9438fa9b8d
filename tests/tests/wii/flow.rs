//! A sequence's timing, jumps, calls, loops, tracks, prefixes and variables.

use fsbplay_engine::{Config, Engine, Looping, Play};
use fsbplay_tests::wii::{self, Detail, Instrument};

use crate::rig::*;

/// A note of one tick and a rest of one.
const BLIP: &str = "3C 7F 01  80 01";

#[test]
fn a_tick_falls_in_the_frame_that_it_is_due_in_and_never_drifts() {
    // At 96 ticks a second, tick n is due in frame n x 1000 / 288. Tick 36 is on a frame's edge.
    for (wait, frame) in [("01", 3), ("23", 121), ("24", 125), ("60", 333), ("CB00", 33_333)] {
        let archive = wii::song(
            &format!("80 {wait}  3C 7F 01  FF"),
            &[Instrument::of(0).into()],
            &[steady(999, &[99])],
        );
        let first = Heard::of(&archive).0.iter().position(|&sample| sample != 0.0);
        assert_eq!(first, Some(2 * FRAME * frame), "wait {wait}");
    }
}

#[test]
fn tempo_and_timebase_apply_from_the_next_tick() {
    assert_eq!(hear("3C 7F 02  E1 00C8  80 02  B0 19  3C 7F 01  FF").counts(), "11000011110");
    assert_eq!(hear("E1 0320  3C 7F 08  FF").counts(), "11110");
}

#[test]
fn the_tempo_is_limited_to_1023() {
    // 1023 ticks at 1023 x 50 a minute take 400 frames.
    assert_eq!(hear("E1 7FFF  3C 7F 877F  FF").frames(), 401);
}

#[test]
fn a_wait_of_0_does_not_pause_and_a_long_one_takes_several_bytes() {
    assert_eq!(hear("80 00  80 00  3C 7F 01  FF").counts(), "10");
    assert_eq!(hear("80 8102  3C 7F 01  FF").counts(), "0".repeat(130) + "10");
}

#[test]
fn a_jump_back_to_a_shared_ending_is_no_loop() {
    let commands = format!("89 @start  ending: 3C 7F 03  FF  start: {BLIP}  89 @ending");
    assert_eq!(hear(&commands).counts(), "101110");
}

#[test]
fn calls_nest_three_deep_and_a_fourth_is_ignored() {
    let commands =
        format!("8A @a  3C 7F 02  FF  a: 8A @b FD  b: 8A @c FD  c: 8A @d {BLIP} FD  d: 80 09 FD");
    assert_eq!(hear(&commands).counts(), "10110");
}

#[test]
fn a_loop_plays_its_count_in_all_and_nests() {
    assert_eq!(hear(&format!("D4 02  D4 03 {BLIP} FC  80 01  FC  FF")).counts(), "10101001010100");
    assert_eq!(hear(&format!("D4 01 {BLIP} FC  FF")).counts(), "10");
}

#[test]
fn loops_share_the_stack_with_calls() {
    // The fourth frame is not made, so the loop's end finds a call on top and is ignored.
    let commands = format!("D4 01  D4 01  8A @a  FF  a: D4 05 {BLIP} FC  FD");
    assert_eq!(hear(&commands).counts(), "10");
}

#[test]
fn a_return_discards_loops_and_with_no_call_play_goes_on() {
    assert_eq!(hear(&format!("8A @a  FC  3C 7F 02  FF  a: D4 05 {BLIP} FD")).counts(), "10110");
    assert_eq!(hear(&format!("D4 05 {BLIP} FD  FC  3C 7F 02  FF")).counts(), "10110");
}

#[test]
fn a_higher_track_starts_in_the_same_tick_and_a_lower_one_in_the_next() {
    let commands = "88 02 @two  FF  two: 88 01 @one  3C 7F 02  FF  one: 3C 7F 03  FF";
    assert_eq!(hear(commands).counts(), "12110");
}

#[test]
fn a_track_is_not_opened_by_itself_outside_the_mask_or_after_its_end() {
    let others = "note: 3C 7F 01  end: FF";
    assert_eq!(hear(&format!("88 00 @note  88 10 @note  80 02  FF {others}")).counts(), "00");
    assert_eq!(
        hear(&format!("88 01 @end  80 01  88 01 @note  80 02  FF {others}")).counts(),
        "000"
    );

    let mut archive = plain_song(&format!("FE FFFF  88 01 @note  88 02 @note  FF {others}"));
    archive.sounds[0].detail =
        Detail::Sequence { start: 0, bank: 0, track_mask: 0b101, keeps_priority: false };
    assert_eq!(Heard::of(&archive).counts(), "10");
}

#[test]
fn opening_a_running_track_releases_its_notes_and_keeps_its_controls() {
    let heard =
        hear("88 01 @a  80 02  88 01 @b  FF  a: C1 40  3C 7F 7F  FF  b: 80 01  3C 7F 01  FF");
    assert_near([1, 2, 3].map(|frame| heard.level(frame)), [squared(64), 0.0, squared(64)]);
}

#[test]
fn a_sound_starts_at_its_own_offset() {
    // The two commands that set the tempo and the end come before it.
    let mut archive = plain_song(&format!("FF  {TICK_PER_FRAME} 3C 7F 02  FF"));
    archive.sounds[0].detail =
        Detail::Sequence { start: 6, bank: 0, track_mask: 1, keeps_priority: false };
    assert_eq!(Heard::of(&archive).counts(), "110");
}

#[test]
fn undefined_and_silent_opcodes_are_skipped_with_their_operands() {
    let skipped = "B6 FF  BF FF  D6 FF  D7 FF  A3 D7 FF FFFF  D9 FF  DA FF  DE FF  E2 FFFF  EF FFFF  82  9F  F1  F0 E0 FFFF  FE FFFF";
    assert_eq!(hear(&format!("{skipped}  3C 7F 02  FF")), hear("3C 7F 02  FF"));
}

/// Whether the flag is true after `commands`.
#[track_caller]
fn flag_after(commands: &str) -> bool {
    hear(&format!("{commands}  A2 3C 7F 01  FF")).counts().contains('1')
}

#[track_caller]
fn assert_variable(commands: &str, number: u8, value: i16) {
    assert!(
        !flag_after(&format!("{commands}  F0 95 {number:02X} {value:04X}")),
        "{commands}: not {value}"
    );
}

#[test]
fn every_operation_gives_its_16_bit_result() {
    let cases: [(i16, u8, i16, i16); 19] = [
        (5, 0x80, -7, -7),
        (32_767, 0x81, 2, -32_767),
        (5, 0x82, 7, -2),
        (300, 0x83, 300, 24_464),
        (-7, 0x84, 2, -3),
        (-7, 0x84, 0, -7),
        (-32_768, 0x84, -1, -32_768),
        (3, 0x85, 4, 48),
        (3, 0x85, 40, 0),
        (-9, 0x85, -1, -5),
        (-9, 0x85, -32_768, -1),
        (12, 0x87, 10, 8),
        (12, 0x88, 10, 14),
        (12, 0x89, 10, 6),
        (12, 0x8A, 10, -11),
        (-7, 0x8B, 3, -1),
        (7, 0x8B, -3, 1),
        (7, 0x8B, 0, 7),
        (7, 0x8C, 1, 7),
    ];
    for (before, operation, x, after) in cases {
        assert_variable(&format!("F0 80 03 {before:04X}  F0 {operation:02X} 03 {x:04X}"), 3, after);
    }
}

#[test]
fn every_comparison_sets_the_flag_which_starts_true() {
    assert!(flag_after(""));
    // A variable starts at -1, and is compared with -2, -1 and 0.
    for (operation, expected) in (0x90..).zip(["010", "110", "100", "011", "001", "101"]) {
        let flags =
            ["FFFE", "FFFF", "0000"].map(|x| flag_after(&format!("F0 {operation:02X} 00 {x}")));
        assert_eq!(String::from_iter(flags.map(|flag| if flag { '1' } else { '0' })), expected);
    }
}

#[test]
fn tracks_share_variables_up_to_31_and_have_their_own_up_to_47() {
    for (number, seen) in [(0, 9), (31, 9), (32, -1), (47, -1)] {
        assert_variable(
            &format!("F0 80 {number:02X} 0009  88 01 @other  FF  other:"),
            number,
            seen,
        );
    }
    assert_variable("F0 80 2F 0009", 47, 9);
    // A higher one cannot be written or compared, and reads as 0.
    assert_variable("F0 80 30 0009  A1 F0 80 00 30", 0, 0);
    assert!(flag_after("F0 90 30 1234"));
}

#[test]
fn a_skipped_command_still_has_its_operands_read() {
    let commands = "F0 90 00 0000  A2 A4 A0 C1 0000 0000 0001 0002  A2 89 @end  3C 7F 02  end: FF";
    assert_eq!(hear(commands).counts(), "110");
}

#[test]
fn a_variable_stands_for_an_operand_and_is_cut_to_its_width() {
    assert_eq!(hear("F0 80 01 0003  A1 80 01  A1 3C 7F 01  FF").counts(), "0001110");
    assert_near([hear("F0 80 01 0140  A1 C1 01  3C 7F 01  FF").level(0)], [squared(0x40)]);
}

#[test]
fn random_numbers_follow_the_consoles_generator() {
    // From 0x12345678 the states are 0x75432777, 0xCD305E6A and 0x25DBFAC1.
    let draws = "A0 F0 80 00 FF9C 0064  F0 86 01 03E8  F0 86 02 FC18";
    assert_variable(draws, 0, (-100 + 0x7543 * 201 / 65_536) as i16);
    assert_variable(draws, 1, (0xCD30 * 1001 / 65_536) as i16);
    assert_variable(draws, 2, (-0x25DB * 1001 / 65_536) as i16);
}

#[test]
fn the_seed_chooses_the_run() {
    // The first draws from the seeds 0 and 1000 are 0x3C6E and 0x9FA5.
    let archive = plain_song("A0 3C 7F 0001 0064  FF");
    let frames = |seed| Heard::with(&archive, Play::new().seed(seed)).frames() - 1;
    assert_eq!([frames(0), frames(1000)], [1 + 0x3C6E * 100 / 65_536, 1 + 0x9FA5 * 100 / 65_536]);
}

#[test]
fn a_game_sets_variables_before_the_start_and_during_play() {
    let archive = plain_song("poll: 80 01  F0 94 11 0000  A2 89 @poll  A1 3C 7F 11  FF");
    assert_eq!(Heard::with(&archive, Play::new().variable(17, 3)).counts(), "01110");

    let (engine, mut renderer) = Engine::new(Config::new(RATE)).unwrap();
    let voice =
        engine.play(&first_sound(archive.build()), Play::new().looping(Looping::Forever)).unwrap();
    assert_eq!(Heard(render(&mut renderer, 500 * FRAME)).counts(), "0".repeat(500));
    voice.set_variable(17, 5).unwrap();
    assert_eq!(Heard(render(&mut renderer, 50 * FRAME)).counts().trim_matches('0'), "11111");
}
