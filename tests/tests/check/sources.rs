//! Each stem's lag behind its source WAV.

use std::process::Command;

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Lag, SourceWav};
use fsbplay_tests::fsb::{Entry, mode};
use fsbplay_tests::mpeg::{Encoder, LAYER_3_DELAY};
use fsbplay_tests::program::stdout_of;
use fsbplay_tests::song::{self, stem};
use fsbplay_tests::{Pcm, scratch, signal};

use crate::assert_faults;

fn with_sources(files: impl IntoIterator<Item = Vec<u8>>) -> Checker {
    let read = |file: Vec<u8>| SourceWav::from_bytes("source.wav", &file).unwrap();
    files.into_iter().map(read).fold(Checker::new(), Checker::source)
}

fn lag(track: &Entry, source: Vec<u8>) -> Lag {
    let report = with_sources([source]).check(&Bank::from_bytes(track.bank()).unwrap()).unwrap();
    report.tracks[0].stems[0].lag.unwrap()
}

fn delayed(pcm: &Pcm, samples: usize) -> Pcm {
    signal::constant(44_100, samples, &[0, 0]).then(pcm).cut(..pcm.frames())
}

#[test]
fn the_lag_is_exact_in_every_form_that_an_editor_saves() {
    let track = Entry::mpeg(&[Encoder::mp3(160).encode(&stem(0))]);
    let folder = scratch();
    let source = folder.write("source.wav", stem(0).to_wav());
    for options in [
        "-c:a pcm_u8",
        "-c:a pcm_s16le -ac 1 -metadata title=odd",
        "-c:a pcm_s24le -write_bext 1",
        "-c:a pcm_s32le -ar 96000",
        "-c:a pcm_f32le -ar 48000",
        "-c:a pcm_f64le -ar 22050",
        "-t 0.5",
        "-af apad=pad_dur=2,volume=-0.3",
    ] {
        // Written to a pipe, the file states no sizes.
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-v", "error", "-i"])
            .arg(&source)
            .args(options.split(' '))
            .args(["-f", "wav", "-"]);
        assert_eq!(
            lag(&track, stdout_of(&mut ffmpeg)),
            Lag::Samples(LAYER_3_DELAY as i64),
            "{options}"
        );
    }

    let mut odd_chunk = stem(0).cut(5_000..).to_wav();
    odd_chunk.splice(12..12, *b"note\x03\0\0\0abc\0");
    assert_eq!(lag(&track, odd_chunk), Lag::Samples(5_000 + LAYER_3_DELAY as i64));
}

#[test]
fn a_repeated_bar_gives_the_nearest_lag_and_a_stem_may_be_early() {
    let bars = stem(0).repeat(4);
    assert_eq!(lag(&Entry::pcm16(&bars.cut(700..100_000)), bars.to_wav()), Lag::Samples(-700));
}

#[test]
fn no_lag_is_made_up() {
    let track = Entry::mpeg(&song::streams(1));
    assert_eq!(lag(&track, stem(1).to_wav()), Lag::NoMatch);
    assert_eq!(lag(&track, signal::constant(44_100, 900, &[0]).to_wav()), Lag::NoMatch);
    assert_faults(&with_sources([stem(1).to_wav()]), track.bank(), &["warning source-mismatch"]);
    let tone = signal::tones(44_100, 40_000, 0.5, &[441.0]);
    assert_eq!(lag(&Entry::pcm16(&tone.cut(1_030..30_000)), tone.to_wav()), Lag::Ambiguous);
}

#[test]
fn stems_may_differ_by_a_millisecond_and_no_more() {
    let checker = with_sources([0, 1, 2].map(|index| stem(index).to_wav()));
    let bank = |lags: [usize; 3]| {
        let stems = [0, 1, 2].map(|index| delayed(&stem(index), lags[index]));
        Entry::pcm16(&Pcm::side_by_side(&stems)).with_mode(mode::ALL_STEREO).bank()
    };
    assert_faults(&checker, bank([1_105, 1_149, 1_105]), &[]);
    let found = assert_faults(&checker, bank([1_105, 1_150, 1_105]), &["error stem-offset"]);
    assert_eq!(found[0].stem, Some(1));
    assert!(found[0].message.contains("1105, 1150, 1105"), "{found:?}");
    assert!(found[0].message.contains("1.02 ms"), "{found:?}");
}

#[test]
fn a_lag_that_an_info_frame_explains_is_no_second_finding() {
    let mut streams = song::streams(3);
    streams[1] = song::with_info_frame(streams[1].clone());
    streams[1].frames.pop();
    let checker = with_sources([0, 1, 2].map(|index| stem(index).to_wav()));
    assert_faults(&checker, Entry::mpeg(&streams).bank(), &["error info-frame"]);
}

/// `count` like hits, one every `period` samples.
fn hits(period: usize, count: usize, sound: &Pcm) -> Pcm {
    let hit = Pcm::from_fn(44_100, 2, period, |n, channel| {
        (f32::from(sound.frame(n)[channel]) * 0.3 * (-6.0 * n as f32 / period as f32).exp()) as i16
    });
    hit.repeat(count)
}

#[test]
fn a_drum_loop_encoded_as_a_circle_is_not_taken_for_a_beat_late() {
    let kicks = hits(11_520, 8, &signal::tones(44_100, 11_520, 0.9, &[60.0, 60.0]));
    for late in [0, 576] {
        let turn = kicks.frames() - late;
        let turned = kicks.repeat(2).cut(turn..turn + kicks.frames());
        let track = Entry::mpeg(&[Encoder::mp3(160).encode_loop(&turned)]);
        assert_eq!(lag(&track, kicks.to_wav()), Lag::Samples(late as i64));
    }
}

#[test]
fn a_whole_tone_is_placed_by_its_ends() {
    let tone = signal::tones(44_100, song::SAMPLES, 0.2, &[440.0, 440.0]);
    let track = Entry::mpeg(&[Encoder::mp3(160).encode(&tone)]);
    assert_eq!(lag(&track, tone.to_wav()), Lag::Samples(LAYER_3_DELAY as i64));
}

#[test]
fn quick_hits_are_no_tone() {
    let hats = hits(5_760, 8, &signal::noise(44_100, 2, 5_760, 1));
    let streams = [delayed(&hats, 576), stem(1)].map(|it| Encoder::mp3(160).encode(&it));
    let checker = with_sources([hats.to_wav(), stem(1).to_wav()]);
    let found = assert_faults(&checker, Entry::mpeg(&streams).bank(), &["error stem-offset"]);
    assert!(found[0].message.contains("1681, 1105"), "{found:?}");
}

#[test]
fn a_stem_that_repeats_is_in_time_if_one_of_its_repeats_is() {
    let sources = [hits(2_880, 16, &signal::noise(44_100, 2, 2_880, 1)), stem(1)];
    let stems = sources.each_ref().map(|source| source.cut(2_000..30_000));
    let file = Entry::pcm16(&Pcm::side_by_side(&stems)).with_mode(mode::ALL_STEREO).bank();
    let checker = with_sources(sources.map(|source| source.to_wav()));
    let report = checker.check(&Bank::from_bytes(file).unwrap()).unwrap();
    assert_eq!(report.tracks[0].stems[0].lag, Some(Lag::Samples(-2_000)));
}

#[test]
fn channels_in_opposite_phase_have_a_lag() {
    let left = stem(0);
    let opposed =
        Pcm::from_fn(44_100, 2, song::SAMPLES, |n, side| left.frame(n)[0] * [1, -1][side]);
    assert_eq!(lag(&Entry::pcm16(&delayed(&opposed, 500)), opposed.to_wav()), Lag::Samples(500));
}

#[test]
fn treble_that_the_encoder_drops_is_no_mismatch() {
    let (music, whistle) = (stem(0), signal::tones(44_100, song::SAMPLES, 0.5, &[20_500.0]));
    let source = Pcm::from_fn(44_100, 2, song::SAMPLES, |n, side| {
        music.frame(n)[side] / 2 + whistle.frame(n)[0]
    });
    let track = Entry::mpeg(&[Encoder::mp3(160).encode(&source)]);
    assert_eq!(lag(&track, source.to_wav()), Lag::Samples(LAYER_3_DELAY as i64));
}
