//! How notes begin and end: lengths, ties, the damper, muting, envelopes and voice stealing.

use std::f64::consts::FRAC_1_SQRT_2;

use fsbplay_tests::wii::{Detail, Instrument};

use crate::rig::*;

fn centibels(level: i32) -> f64 {
    10f64.powf(f64::from(level) / 200.0)
}

#[test]
fn a_note_is_at_full_level_from_its_first_sample_and_ramps_out_over_a_frame() {
    let heard = hear("3C 7F 02  FF");
    let left = [0, 2 * FRAME, 2 * FRAME + 48].map(|sample| heard.at(sample)[0] / FRAC_1_SQRT_2);
    assert_near(left, [1.0, 1.0, 0.5]);
    assert_eq!(heard.frames(), 3);
}

#[test]
fn with_note_wait_off_notes_overlap() {
    assert_eq!(hear("C7 00  3C 7F 04  80 01  3C 7F 02  80 05  FF").counts(), "122100");
}

#[test]
fn a_note_of_length_0_rings_to_its_end_and_the_track_waits_for_it() {
    assert_eq!(hear("81 01  3C 7F 00  80 02  81 00  3C 7F 01  FF").counts(), "11111111110010");
}

#[test]
fn the_end_of_a_track_releases_its_notes_and_the_fade_is_played_out() {
    // Release 126 falls by 72 tenths of a dB a frame, and passes -904 in the 13th.
    let heard = hear("C7 00  D3 7E  3C 7F 7F  80 02  C1 40  FF");
    assert_near(
        [1, 2, 3].map(|n| heard.level(n)),
        [1.0, squared(64) * centibels(-72), squared(64) * centibels(-144)],
    );
    assert_eq!(heard.frames(), 2 + 13);
}

#[test]
fn the_damper_holds_notes_past_their_length() {
    assert_eq!(hear("DF 40  3C 7F 01  80 03  DF 3F  80 03  FF").counts(), "1111100");
}

#[test]
fn a_drum_ignores_its_length_but_not_its_tracks_end() {
    let drum = Instrument { ignores_note_end: true, ..Instrument::of(STEADY) };
    assert_eq!(Heard::of(&song("3C 7F 01  80 03  FF", &[drum.into()])).counts(), "11110");
}

#[test]
fn a_note_releases_its_own_tracks_others_of_its_class() {
    let of_class =
        |exclusive_class| Instrument { exclusive_class, ..Instrument::of(STEADY) }.into();
    let commands =
        "88 01 @other  C7 00  3C 7F 00  80 01  81 01  3C 7F 00  80 01  81 00  3C 7F 00  80 01  FF
                    other: 3C 7F 03  FF";
    assert_eq!(Heard::of(&song(commands, &[of_class(1), of_class(2)])).counts(), "2330");
}

#[test]
fn tied_notes_share_one_voice_whose_wave_runs_on() {
    let heard = hear("81 02  C8 01  3C 7F 02  48 7F 02  80 02  C8 00  80 02  FF");
    assert_near([1, 2, 5].map(|frame| heard.semitones(frame)), [0.0, 12.0, 12.0]);
    assert_near([heard.at(2 * FRAME)[0] * 8192.0 / FRAC_1_SQRT_2], [192.0]);
    assert_near([heard.at(7 * FRAME)[0]], [0.0]);
}

#[test]
fn a_voice_that_is_taken_over_loses_the_instruments_volume() {
    let quiet = [Instrument { volume: 32, ..Instrument::of(STEADY) }.into()];
    for mode in ["C8 01", "B2 01"] {
        let heard = Heard::of(&song(
            &format!("{mode}  C7 00  3C 7F 09  80 01  3C 64 09  80 01  FF"),
            &quiet,
        ));
        assert_near([heard.level(0), heard.level(1)], [32.0 / 127.0, squared(100)]);
    }
}

#[test]
fn a_monophonic_note_takes_over_the_length_too() {
    assert_eq!(hear("C7 00  B2 01  3C 7F 02  80 01  3C 7F 04  80 06  FF").counts(), "1111100");
}

#[test]
fn a_monophonic_note_cuts_a_released_voice_and_starts_its_own() {
    // Release 0 would take minutes.
    assert_eq!(hear("B2 01  D3 00  3C 7F 01  80 01  D3 7F  3C 7F 02  FF").counts(), "11110");
}

#[test]
fn turning_monophony_on_lets_go_of_the_notes() {
    assert_eq!(hear("C7 00  3C 7F 00  80 01  B2 00  80 01  B2 01  80 01  FF").counts(), "110");
}

#[test]
fn each_kind_of_mute_does_more_than_the_last() {
    // Release 125 falls by 36 tenths of a dB a frame.
    for (mute, level) in [(0, 2.0), (1, 1.0), (2, centibels(-36)), (3, 0.0)] {
        let heard =
            hear(&format!("C7 00  D3 7D  3C 7F 00  80 01  DD 0{mute}  3C 7F 00  80 02  FF"));
        assert_near([heard.level(1)], [level]);
    }
}

#[test]
fn an_attack_multiplies_the_level_every_millisecond() {
    // Attack 100 multiplies by 155/256 in 5 ms.
    let heard = hear("D0 64  3C 7F 40  FF");
    let after = |frames: f64| centibels((-904.0 * (155.0_f64 / 256.0).powf(0.6 * frames)) as i32);
    assert_near(
        [heard.at(0)[0], heard.level(4), heard.level(9), heard.level(34)],
        [0.0, after(5.0), after(10.0), 1.0],
    );
}

#[test]
fn hold_decay_and_sustain_follow_the_attack() {
    // One frame of attack, 25 ms of hold, then 12 tenths of a dB a millisecond down to -119.
    let expected = [0, -24, -60, -96, -119, -119].map(centibels);
    let levels = |heard: Heard| [8, 9, 10, 11, 12, 20].map(|frame| heard.level(frame));
    assert_near(levels(hear("B1 09  D1 7D  D2 40  3C 7F 20  FF")), expected);
    let own = Instrument { envelope: [127, 125, 64, 127, 9], ..Instrument::of(STEADY) };
    assert_near(levels(Heard::of(&song("3C 7F 20  FF", &[own.into()]))), expected);
}

#[test]
fn overrides_reach_only_later_notes_and_can_be_cleared() {
    let plain = hear("3C 7F 04  FF");
    assert_eq!(hear("C7 00  3C 7F 04  80 01  D2 00  D3 00  80 03  FF"), plain);
    assert_eq!(hear("D0 00  B1 7F  D1 7E  D2 00  D3 00  FB  3C 7F 04  FF"), plain);
    assert_eq!(hear("D0 00  D0 80  D2 00  D2 FF  3C 7F 04  FF"), plain);
}

/// Fills the console's 96 voices by `fill` at priority 64. Returns the level after one more note,
/// which is silent so that only its theft shows.
fn level_after_one_more(fill: &str, priority: u8, keeps_priority: bool) -> f64 {
    let mut archive = plain_song(&format!(
        "C7 00  {fill}  80 02  C6 {priority:02X}  81 00  3C 00 00  80 01  DD 03  FF"
    ));
    archive.sounds[0].detail =
        Detail::Sequence { start: 0, bank: 0, track_mask: 1, keeps_priority };
    Heard::of(&archive).level(2).round()
}

#[test]
fn a_note_steals_the_lowest_voice_unless_that_outranks_it() {
    let full = "D4 60  3C 7F 00  FC";
    assert_eq!(level_after_one_more("D4 5F  3C 7F 00  FC", 64, false), 95.0);
    assert_eq!(level_after_one_more(full, 64, false), 95.0);
    assert_eq!(level_after_one_more(full, 63, false), 96.0);
    let with_a_silent_low_one = "D4 5F  3C 7F 00  FC  C6 00  3C 00 00";
    assert_eq!(level_after_one_more(with_a_silent_low_one, 64, false), 95.0);
}

#[test]
fn a_stereo_wave_takes_two_voices() {
    // Each of the 47 pairs that are left passes at unity.
    assert_eq!(
        level_after_one_more("81 03  D4 30  3C 7F 00  FC", 64, false),
        (47.0 / FRAC_1_SQRT_2).round()
    );
}

#[test]
fn a_released_note_goes_first_unless_the_sound_fixes_its_priority() {
    let released = "D3 00  D4 60  3C 7F 01  FC";
    assert_eq!(level_after_one_more(released, 0, false), 95.0);
    assert_eq!(level_after_one_more(released, 0, true), 96.0);
}
