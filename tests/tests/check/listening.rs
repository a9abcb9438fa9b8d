//! The rules that need the decoded sound. The seam study measures how often they are right.

use std::f64::consts::TAU;

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Finding, Level, Rule};
use fsbplay_engine::{MpegDecoder, OpenOptions};
use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::song::{self, SAMPLES, stem, streams};
use fsbplay_tests::wii::{Coding, Wave};
use fsbplay_tests::{Pcm, signal};

use crate::{assert_faults, assert_only};

/// 441 Hz, so that each cycle is 100 samples.
fn tone(frames: usize, level: f64) -> Pcm {
    signal::tones(44_100, frames, level, &[441.0, 441.0])
}

fn silence(frames: usize) -> Pcm {
    signal::constant(44_100, frames, &[0, 0])
}

fn looping(pcm: &Pcm) -> Entry {
    Entry::pcm16(pcm).with_mode(mode::LOOP_FORWARD)
}

fn findings(file: Vec<u8>) -> Vec<Finding> {
    Checker::new().check(&Bank::from_bytes(file).unwrap()).unwrap().findings
}

#[test]
fn a_gap_is_placed_in_its_stem() {
    let mut streams = streams(3);
    streams[1] = Encoder::mp3(160).encode(&stem(1).cut(..SAMPLES - 1152));
    assert_eq!(
        assert_only(song::track(&streams).bank(), "warning loop-gap", "ms of silence").stem,
        Some(1)
    );
}

#[test]
fn a_hole_is_a_gap_from_10_to_100_ms_and_a_rest_beyond() {
    let with_hole = |ms: usize| looping(&tone(44_100, 0.5).then(&silence(ms * 441 / 10))).bank();
    assert_only(with_hole(12), "warning loop-gap", "12 ms");
    assert_only(with_hole(95), "warning loop-gap", "95 ms");
    for (ms, words) in [(300, "rest of 299 ms"), (2_500, "rest of 2.50 s")] {
        let [rest] = &findings(with_hole(ms))[..] else { panic!("{ms} ms") };
        assert_eq!((rest.rule, rest.level), (Rule::LoopGap, Level::Note));
        assert!(rest.message.contains(words), "{rest:?}");
    }
}

/// As when an MP3 is cut to the loop's length, and the encoder's lead-in stays.
#[test]
fn a_hole_too_short_for_a_gap_is_a_click() {
    assert_only(
        looping(&tone(44_125, 0.5).then(&silence(300))).bank(),
        "warning loop-click",
        "breaks off",
    );
    let mut cut = Encoder::mp3(160).encode(&stem(1));
    cut.frames.truncate(SAMPLES / 1152);
    // This seam joins window shapes that do not fit. minimp3 fills part of the hole that leaves.
    for (decoder, rule) in
        [(MpegDecoder::Minimp3, Rule::LoopClick), (MpegDecoder::Auto, Rule::LoopGap)]
    {
        let file = song::track(std::slice::from_ref(&cut)).bank();
        let bank = OpenOptions::new().decoder(decoder).open_bytes(file).unwrap();
        let findings = Checker::new().check(&bank).unwrap().findings.into_iter();
        let faults = findings.filter(|it| it.level > Level::Note).map(|it| it.rule);
        assert_eq!(Vec::from_iter(faults), [rule]);
    }
    let gated = tone(4_000, 0.5).then(&silence(300)).repeat(10);
    assert_faults(&Checker::new(), looping(&gated).bank(), &[]);
}

#[test]
fn only_tracks_that_loop_are_listened_to_unless_all_are_asked_for() {
    let clicking = Entry::pcm16(&tone(44_125, 0.5));
    assert_faults(&Checker::new(), clicking.bank(), &[]);
    assert_faults(&Checker::new().loop_every_track(), clicking.bank(), &["warning loop-click"]);
    assert_faults(&Checker::new(), clicking.clone().with_mode(mode::LOOP_PING_PONG).bank(), &[]);
    assert_only(clicking.with_mode(mode::LOOP_FORWARD).bank(), "warning loop-click", "0.500");
}

#[test]
fn a_loop_of_a_few_cycles_is_judged_too() {
    assert_faults(&Checker::new(), looping(&tone(300, 0.5)).bank(), &[]);
    assert_only(looping(&tone(325, 0.5)).bank(), "warning loop-click", "jumps");
}

#[test]
fn layers_follow_the_loop_of_track_0() {
    let gapped = Encoder::mp3(160).encode(&stem(1).cut(..SAMPLES - 1152 - 700));
    let file = Fsb::new([song::track(&streams(1)), Entry::mpeg(&[gapped])]).bytes();
    assert_eq!(assert_only(file, "warning loop-gap", "silence").track, Some(1));
}

#[test]
fn an_mpeg_loop_must_end_on_a_frame() {
    let track = Entry::mpeg(&[Encoder::mp3(160).encode(&tone(44_100, 0.3))]);
    assert_only(
        track.clone().with_loop(3_000, 32_999).bank(),
        "warning loop-frame",
        "744 samples into",
    );
    assert_faults(&Checker::new(), track.with_loop(3_408, 33_407).bank(), &[]);
}

#[test]
fn stems_clip_by_their_sum_at_their_tracks_volume() {
    let stems = |levels: [f64; 2]| {
        let pcm = Pcm::side_by_side(&levels.map(|level| tone(4_000, level)));
        Entry::pcm16(&pcm).with_mode(mode::ALL_STEREO)
    };
    assert_only(stems([0.6, 0.6]).bank(), "warning clipping", "1.20 (+1.6 dBFS)");
    assert_faults(&Checker::new(), stems([0.6, -0.6]).bank(), &[]);
    assert_faults(&Checker::new(), stems([0.6, 0.6]).with(|it| it.volume = 200).bank(), &[]);
    assert_faults(
        &Checker::new(),
        stems([0.6, 0.6]).with(|it| it.mode &= !mode::ALL_STEREO).bank(),
        &[],
    );

    let [silent] = &findings(stems([0.6, 0.0]).bank())[..] else { panic!() };
    assert_eq!((silent.rule, silent.level, silent.stem), (Rule::SilentStem, Level::Note, Some(1)));
}

#[test]
fn layers_clip_together() {
    let loud = [Encoder::mp3(160).encode_loop(&tone(25 * 1152, 0.6))];
    let file = Fsb::new([Entry::mpeg(&loud).with_startpoints(&[0]), Entry::mpeg(&loud)]).bytes();
    assert_only(file, "warning clipping", "tracks 0, 1");
}

#[test]
fn a_loop_off_the_beat_gives_its_drift() {
    let at_120 = Checker::new().bpm(120.0);
    assert_faults(&at_120, looping(&tone(88_200, 0.5)).bank(), &[]);
    let found = assert_faults(&at_120, looping(&tone(88_700, 0.5)).bank(), &["warning off-beat"]);
    assert!(found[0].message.contains("11 ms (500 samples) longer than 4"), "{found:?}");
}

/// Three notes that beat, and fit a whole number of times into a second.
fn chord(n: usize) -> f64 {
    [220.0, 233.0, 330.0]
        .iter()
        .map(|hertz| 0.1 * (TAU * hertz * n as f64 / 44_100.0 + 1.0).sin())
        .sum()
}

fn mono(frames: usize, sample: impl Fn(usize) -> f64) -> Pcm {
    Pcm::from_fn(44_100, 1, frames, |n, _| (sample(n) * 32_767.0) as i16)
}

#[test]
fn a_soft_hit_on_the_downbeat_is_no_click() {
    for (hertz, decay_samples) in [(70.0, 2_200.0), (1_800.0, 110.0)] {
        let hit = |n: f64| 0.12 * (TAU * hertz * n / 44_100.0).cos() * (-n / decay_samples).exp();
        let pcm = mono(44_100, |n| chord(n) + hit(n as f64));
        assert_faults(&Checker::new(), looping(&pcm).bank(), &[]);
    }
}

#[test]
fn a_cut_from_one_dying_note_to_another_is_a_click() {
    let note = |hertz: f64, n: usize| (TAU * hertz * n as f64 / 44_100.0).cos();
    let pcm = mono(44_100, |n| match n < 22_050 {
        true => 0.2 * note(440.0, n) * (-(n as f64) / 6_000.0).exp(),
        false => 0.2 * note(300.5, n - 22_050) * ((n - 22_050) as f64 / 5_000.0).min(1.0),
    });
    assert_only(looping(&pcm).bank(), "warning loop-click", "jumps");
}

#[test]
fn a_quick_fade_into_silence_is_no_gap() {
    for end in (42_000..43_000).step_by(50) {
        let gain = |n: usize| (usize::saturating_sub(end, n) as f64 / 4_410.0).min(1.0);
        let pcm = mono(44_100, |n| chord(n) * gain(n));
        assert_faults(&Checker::new(), looping(&pcm).bank(), &[]);
    }
}

#[test]
fn a_loop_that_skips_an_info_frame_gets_no_second_finding() {
    let track = song::track(&[song::with_info_frame(streams(1).remove(0))]);
    let file = track.with_loop(1_152, SAMPLES as u32 + 1_151).bank();
    assert_faults(&Checker::new(), file, &["warning info-frame"]);
}

/// Three notes on each side, which fit a whole number of times into 40 MPEG frames.
fn chords(gain: impl Fn(usize) -> f64) -> Pcm {
    Pcm::from_fn(44_100, 2, SAMPLES, |n, side| {
        let note =
            |cycles: usize| (TAU * (cycles * n) as f64 / SAMPLES as f64 + cycles as f64).sin();
        let notes = [[190, 433, 870], [260, 611, 777]][side];
        (notes.map(note).iter().sum::<f64>() * gain(n) * 3_000.0) as i16
    })
}

#[test]
fn a_dropout_of_under_4_ms_that_ends_at_the_seam_is_a_click() {
    for samples in [10, 30, 50, 70, 100, 130, 170] {
        let pcm = chords(|n| f64::from(n < SAMPLES - samples));
        for (codec, file) in [
            ("PCM", looping(&pcm).bank()),
            ("mono", looping(&pcm.pick(&[1])).bank()),
            ("DSP", Wave::new(Coding::Dsp, &pcm).looping(0).stream().rstm()),
            ("MP3", song::track(&[Encoder::mp3(160).encode_loop(&pcm)]).bank()),
        ] {
            let rules =
                Vec::from_iter(crate::faults(&Checker::new(), file).iter().map(|it| it.rule));
            assert_eq!(rules, [Rule::LoopClick], "{samples} samples of {codec}");
        }
    }
    assert_only(
        looping(&chords(|n| f64::from(n < SAMPLES - 100))).bank(),
        "warning loop-click",
        "2.3 ms",
    );
}

#[test]
fn short_fades_at_the_seam_and_a_gated_sound_are_no_dropouts() {
    for fade in [130, 220, 440] {
        let pcm = chords(|n| (n.min(SAMPLES - n) as f64 / f64::from(fade)).min(1.0));
        assert_faults(&Checker::new(), looping(&pcm).bank(), &[]);
    }
    assert_faults(&Checker::new(), looping(&chords(|n| f64::from(n % 4_608 < 4_508))).bank(), &[]);
}
