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
}

#[test]
fn a_lag_that_an_info_frame_explains_is_no_second_finding() {
    let mut streams = song::streams(3);
    streams[1] = song::with_info_frame(streams[1].clone());
    streams[1].frames.pop();
    let checker = with_sources([0, 1, 2].map(|index| stem(index).to_wav()));
    assert_faults(&checker, Entry::mpeg(&streams).bank(), &["error info-frame"]);
}
