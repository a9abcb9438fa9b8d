//! A note's gain, pan, pitch, LFO and filters.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use fsbplay_engine::Play;
use fsbplay_tests::signal;
use fsbplay_tests::wii::{self, Coding, Instrument, Wave};

use crate::rig::*;

#[test]
fn velocity_and_the_faders_are_squared_and_the_rest_is_linear() {
    let instrument = Instrument { volume: 110, ..Instrument::of(STEADY) };
    let mut archive = song("C1 78  D5 70  C2 68  DB 64  3C 73 01  FF", &[instrument.into()]);
    archive.sounds[0].volume = 120;
    let squares = squared(0x73) * squared(0x78) * squared(0x70) * squared(0x68);
    let level = Heard(mixed(&first_sound(archive.build()), Play::new()).to_f32()).level(0);
    assert_near([level], [squares * 110.0 * 100.0 * 120.0 / 127f64.powi(3)]);
}

#[test]
fn a_sequences_own_volume_is_listed_and_gives_way_to_the_callers() {
    let mut archive = plain_song("3C 7F 01  FF");
    archive.sounds[0].volume = 64;
    let sound = first_sound(archive.build());
    let level = |play| Heard(mixed(&sound, play).to_f32()).level(0);
    assert_near([sound.info().volume.into(), level(Play::new())], [64.0 / 127.0; 2]);
    assert_near([level(Play::new().volume(0.8)), Heard::of(&archive).level(0)], [0.8, 1.0]);
}

#[test]
fn the_limit_of_the_gain_includes_the_sounds_volume() {
    let mut archive = plain_song("C1 FF  3C 7F 01  FF");
    archive.sounds[0].volume = 64;
    assert_near(
        [Heard(mixed(&first_sound(archive.build()), Play::new()).to_f32()).level(0)],
        [1.0],
    );
}

#[test]
fn a_glide_can_start_below_the_lowest_key() {
    let low = [Instrument { root_key: 0, ..Instrument::of(RAMP) }.into()];
    let heard = Heard::of(&song("C3 F4  C9 05  0C 7F 0A  FF", &low));
    assert!((heard.semitones(0) + 7.0).abs() < 0.01, "{}", heard.semitones(0));
}

#[test]
fn the_gain_is_limited_to_1_before_the_send() {
    assert_near([hear("C1 FF  DB 40  3C 7F 01  FF").level(0)], [64.0 / 127.0]);
}

#[test]
fn velocity_is_scaled_in_whole_numbers() {
    assert_near([hear("B3 5A  3C 64 01  FF").level(0)], [squared(70)]);
}

#[test]
fn the_master_volume_reaches_every_track() {
    let heard = hear("88 01 @other  80 01  C2 40  80 01  FF  other: 3C 7F 02  FF");
    assert_near([heard.level(0), heard.level(1)], [1.0, squared(64)]);
}

#[test]
fn a_timed_change_moves_a_step_each_tick_from_where_it_is() {
    let steps = [127, 102, 77, 52, 27, 27].map(squared);
    for change in ["A3 C1 1B 0004", "A4 C1 1B 0004 0004", "F0 80 02 0004  A5 C1 1B 02"] {
        let heard = hear(&format!("{change}  3C 7F 09  FF"));
        assert_near([0, 1, 2, 3, 4, 5].map(|frame| heard.level(frame)), steps);
    }
    let turned = hear("C7 00  3C 7F 09  A3 C1 1B 0004  80 02  A3 C1 7F 0003  80 05  FF");
    assert_near([2, 3, 4, 5].map(|frame| turned.level(frame)), [77, 93, 110, 127].map(squared));
    // The second volume reads a duration, but does not use it.
    assert_near([hear("A3 D5 40 0004  3C 7F 01  FF").level(0)], [squared(64)]);
}

/// The left and right gains of curve 0, `steps` 256ths of the way to the right.
fn panned(steps: u16) -> [f64; 2] {
    [256 - steps, steps].map(|steps| (f64::from(steps) / 256.0).sqrt())
}

#[test]
fn the_pans_of_instrument_start_and_track_add_up() {
    let instrument = [Instrument { pan: 84, ..Instrument::of(STEADY) }.into()];
    // (20 - 10 + 11) / 63 is a third, and the start pan does not move a note that sounds.
    let heard =
        Heard::of(&song("C7 00  DC 36  C0 4B  3C 7F 09  80 01  DC 00  80 01  FF", &instrument));
    assert_near(heard.sides(0), panned(171));
    assert_near(heard.sides(1), panned(171));
    let moving = hear("C0 00  A3 C0 80 0002  3C 7F 09  FF");
    for (frame, steps) in [0, 128, 256].into_iter().enumerate() {
        assert_near(moving.sides(frame), panned(steps));
    }
}

#[test]
fn a_stereo_wave_follows_the_sounds_pan_mode_and_curve_from_version_1_2() {
    let sides = |minor_version, pan_mode, pan_curve| {
        let mut archive = plain_song("81 03  3C 7F 01  FF");
        archive.minor_version = minor_version;
        (archive.sounds[0].pan_mode, archive.sounds[0].pan_curve) = (pan_mode, pan_curve);
        Heard::of(&archive).sides(0)
    };
    assert_near(sides(2, 0, 0), [1.0, 0.5]);
    assert_near(sides(2, 1, 6), [0.5, 0.25]);
    for older in [0, 1] {
        assert_near(sides(older, 0, 6), [FRAC_1_SQRT_2, 0.5 * FRAC_1_SQRT_2]);
    }
}

#[track_caller]
fn pitches<const N: usize>(commands: &str, frames: [usize; N]) -> [f64; N] {
    let heard = hear(&format!("81 02  {commands}  FF"));
    frames.map(|frame| heard.semitones(frame))
}

#[test]
fn key_transposition_and_bend_add_up_in_256ths_of_a_semitone() {
    assert_near(pitches("43 7F 02", [1]), [7.0]);
    assert_near(pitches("C3 F4  43 7F 02", [1]), [-5.0]);
    assert_near(pitches("C3 7F  43 7F 02", [1]), [67.0]);
    assert_near(
        pitches("C7 00  3C 7F 09  C4 40  80 01  C4 80  80 01  C5 0C  80 01", [0, 1, 2]),
        [1.0, -2.0, -12.0],
    );
}

#[test]
fn the_root_key_the_ratio_and_the_waves_rate_set_the_pitch() {
    let ramp = fsbplay_tests::Pcm::from_fn(8000, 1, 999, |n, _| n as i16);
    let instrument = Instrument { root_key: 55, pitch: 2.0, ..Instrument::of(0) };
    let archive =
        wii::song("3C 7F 01  FF", &[instrument.into()], &[Wave::new(Coding::Pcm16, &ramp)]);
    assert_near([Heard::of(&archive).semitones(1)], [5.0 + 12.0 - 24.0]);
}

#[test]
fn a_sweep_takes_the_notes_length_and_none_without_one() {
    assert_near(pitches("E3 FF00  3C 7F 04", [0, 1, 2, 3]), [-4.0, -3.0, -2.0, -1.0]);
    assert_near(pitches("E3 FF00  3C 7F 00", [0, 1]), [0.0, 0.0]);
}

#[test]
fn a_glide_starts_from_its_key_and_then_from_the_last_note() {
    assert_near(
        pitches("C3 02  C9 36  3A 7F 02  80 01  3E 7F 02  80 01  CE 00  3A 7F 02", [0, 1, 3, 4, 6]),
        [-4.0, -2.0, 0.0, 2.0, 0.0],
    );
    assert_near(pitches("CE 01  40 7F 02", [0, 1]), [0.0, 2.0]);
}

#[test]
fn a_portamento_time_is_in_milliseconds_whatever_the_length() {
    // 5 x floor(7 x 7 x 4 / 32) is 30 ms, or 10 frames.
    assert_near(pitches("CF 07  C9 40  3C 7F 20", [0, 5, 10, 11]), [4.0, 2.0, 0.0, 0.0]);
}

/// The LFO's sine after `ms` at a speed.
fn sine(speed: f64, ms: usize) -> f64 {
    let step = (128.0 * speed * 100.0 / 256.0 * ms as f64 / 1000.0).floor();
    (127.0 * (TAU * step / 128.0).sin()).round() / 127.0
}

#[test]
fn the_lfo_bends_the_pitch_after_its_delay() {
    let stepped = |semitones: f64| (semitones * 256.0).trunc() / 256.0;
    let frames = [0, 7, 13, 40, 61];
    assert_near(
        pitches("CA 40  3C 7F 7F", frames),
        frames.map(|n| stepped(0.5 * sine(16.0, 3 * n))),
    );
    // A delay of 20 ms ends within frame 6.
    let late = frames.map(|n| stepped(0.25 * 3.0 * sine(32.0, (3 * n).saturating_sub(20))));
    assert_near(pitches("CA 20  CB 20  CD 03  E0 0004  3C 7F 7F", frames), late);
}

#[test]
fn the_lfo_moves_the_volume_by_6_db_or_the_pan() {
    let tremolo = hear("CA 80  CC 01  3C 7F 7F  FF");
    // It cannot raise the envelope above 1.
    assert_near([tremolo.level(13), tremolo.level(40)], [1.0, 10f64.powf(-6.0 / 20.0)]);
    assert_near(hear("CA 40  CC 02  3C 7F 7F  FF").sides(40), panned(64));
}

#[test]
fn the_low_pass_is_one_pole_at_its_tables_frequency() {
    for (cutoff, hz) in [(0, 80.0), (8, 80.0), (11, 100.0), (32, 800.0), (57, 12_800.0)] {
        let q = 2.0 - (TAU * hz / 32_000.0).cos();
        let pole = q - (q * q - 1.0).sqrt();
        let heard = hear(&format!("D8 {cutoff:02X}  3C 7F 04  FF"));
        let samples = [0, 9, 100, 200];
        assert_near(
            samples.map(|n| heard.at(n)[0] / FRAC_1_SQRT_2),
            samples.map(|n| 1.0 - pole.powi(n as i32 + 1)),
        );
    }
    assert_eq!(hear("D8 3A  3C 7F 04  FF"), hear("3C 7F 04  FF"));
}

#[test]
fn each_biquad_passes_its_own_band() {
    let tones = [50.0, 512.0, 1024.0, 2048.0, 12_000.0];
    let waves = tones.map(|hz| Wave::new(Coding::Pcm16, &signal::tones(RATE, 8000, 0.5, &[hz])));
    let passed = |filter: &str| {
        String::from_iter(waves.iter().map(|wave| {
            let commands = format!("{filter}  3C 7F 00  FF");
            let heard = Heard::of(&wii::song(
                &commands,
                &[Instrument::of(0).into()],
                std::slice::from_ref(wave),
            ));
            let peak = heard.0[4000..14_000].iter().fold(0.0, |peak, sample| sample.max(peak));
            if f64::from(peak) > 0.8 * 0.5 * FRAC_1_SQRT_2 { '1' } else { '0' }
        }))
    };
    for (kind, expected) in
        ["11111", "10000", "00001", "01000", "00100", "00010"].into_iter().enumerate()
    {
        assert_eq!(passed(&format!("B4 0{kind}  B5 7F")), expected, "kind {kind}");
    }
    assert_eq!(passed("B4 01"), "11111");
}
