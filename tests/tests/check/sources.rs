//! Each stem's lag behind its source WAV.

use std::process::Command;

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Finding, Lag, Level, Rule, SourceWav};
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

fn findings(track: &Entry, sources: &[Pcm]) -> Vec<Finding> {
    let checker = with_sources(sources.iter().map(Pcm::to_wav));
    checker.check(&Bank::from_bytes(track.bank()).unwrap()).unwrap().findings
}

/// `pcm` at `rate` by another resampler than the engine's.
fn resampled(pcm: &Pcm, rate: u32) -> Pcm {
    let mut ffmpeg = Command::new("ffmpeg");
    let folder = scratch();
    ffmpeg.args(["-v", "error", "-i"]).arg(folder.write("in.wav", pcm.to_wav()));
    ffmpeg.args(["-ar", &rate.to_string(), "-f", "s16le", "-"]);
    Pcm::from_le_bytes(rate, pcm.channels, &stdout_of(&mut ffmpeg))
}

/// `pcm`, made `extra` samples longer in each second.
fn stretched(pcm: &Pcm, extra: i32) -> Pcm {
    Pcm { rate: 44_100, ..resampled(pcm, (44_100 + extra) as u32) }
}

#[test]
fn a_stretch_is_given_in_cents_with_the_lag_at_the_start() {
    let music = signal::music(44_100, 2, 100_000, 5);
    let hats = hits(5_760, 12, &signal::noise(44_100, 2, 5_760, 1));
    for (source, extra, level, words) in [
        (&music, 18, Level::Note, "longer by 0.71 cents"),
        (&music, -250, Level::Note, "shorter by 9.84 cents"),
        (&music, 3_900, Level::Warning, "longer by 146.71 cents"),
        (&hats, -600, Level::Warning, "shorter by 23.72 cents"),
    ] {
        let track = Entry::mpeg(&[Encoder::mp3(160).encode(&stretched(source, extra))]);
        let found = findings(&track, &[resampled(source, 48_000)]);
        let [finding] = &found[..] else { panic!("{extra}: {found:?}") };
        assert_eq!((finding.rule, finding.level), (Rule::SourceStretch, level));
        assert!(finding.message.contains(&format!("{words}, with a lag of 1105 ")), "{finding:?}");
    }
}

#[test]
fn stretched_stems_are_in_time_by_their_lags_at_the_start() {
    let sources = [0, 1].map(stem);
    let rules = |late: usize| {
        let stems = [stretched(&sources[0], 200), delayed(&stretched(&sources[1], 200), late)];
        let track = Entry::pcm16(&Pcm::side_by_side(&stems)).with_mode(mode::ALL_STEREO);
        Vec::from_iter(findings(&track, &sources).iter().map(|it| it.rule))
    };
    assert_eq!(rules(0), [Rule::SourceStretch; 2]);
    assert_eq!(rules(300), [Rule::StemOffset, Rule::SourceStretch, Rule::SourceStretch]);
}

#[test]
fn a_stem_under_two_thirds_of_its_source_is_short() {
    let music = signal::music(44_100, 2, 60_000, 5);
    let checker = with_sources([music.to_wav()]);
    let short = ["warning source-length"];
    let found = assert_faults(&checker, Entry::pcm16(&music.cut(..39_000)).bank(), &short);
    let lengths = "884 ms (39000 samples), and source.wav 1.36 s (60000 samples)";
    assert!(found[0].message.contains(lengths), "{found:?}");
    assert_faults(&checker, Entry::pcm16(&music.cut(30_000..)).bank(), &short);
    assert_faults(&checker, Entry::pcm16(&music.cut(..41_000)).bank(), &[]);

    // The half that is missing is like the half that is there, and still is no folded tail.
    let track = Entry::mpeg(&song::streams(1));
    assert_faults(&with_sources([stem(0).repeat(2).to_wav()]), track.bank(), &short);
    let padded = stem(0).then(&signal::constant(44_100, 90_000, &[0, 0]));
    assert_faults(&with_sources([padded.to_wav()]), track.bank(), &[]);
}

/// `pcm`, dying away.
fn dying(pcm: &Pcm) -> Pcm {
    Pcm::from_fn(44_100, 2, pcm.frames(), |n, side| {
        (f32::from(pcm.frame(n)[side]) * (-3.0 * n as f32 / pcm.frames() as f32).exp()) as i16
    })
}

/// `pcm` with `tail` added onto its start.
fn folded(pcm: &Pcm, tail: &Pcm) -> Pcm {
    Pcm::from_fn(44_100, 2, pcm.frames(), |n, side| {
        pcm.frame(n)[side] + if n < tail.frames() { tail.frame(n)[side] } else { 0 }
    })
}

#[test]
fn a_tail_that_was_folded_onto_the_start_is_not_missing() {
    for tail in [dying(&stem(1).cut(..40_000)), dying(&stem(0).cut(..40_000))] {
        let sources = [stem(0).then(&tail)];
        let is_short = |pcm: &Pcm| {
            let rotated = pcm.repeat(2).cut(song::SAMPLES - 1_152..2 * song::SAMPLES - 1_152);
            [Encoder::mp3(160).encode_loop(&rotated), Encoder::mp3(160).encode(pcm)].map(|stream| {
                let found = findings(&Entry::mpeg(&[stream]), &sources);
                assert!(found.iter().all(|it| it.rule == Rule::SourceLength), "{found:?}");
                !found.is_empty()
            })
        };
        assert_eq!(is_short(&stem(0)), [true; 2]);
        assert_eq!(is_short(&folded(&stem(0), &tail)), [false; 2]);
    }
}

/// A tail on the music spoils the true lag's fit, so a repeating stem fits better a bar away.
#[test]
fn stems_that_repeat_take_the_lag_of_the_one_that_does_not() {
    let bars = |seed| signal::music(44_100, 2, 11_520, seed).repeat(5);
    let bodies = [signal::music(44_100, 2, 57_600, 1), bars(2), bars(3)];
    let tails = bodies.each_ref().map(|body| dying(&body.cut(..10_000)));
    let sources = [0, 1, 2].map(|n| bodies[n].clone().then(&tails[n]));
    let checker = with_sources(sources.iter().map(Pcm::to_wav));
    let on_start = [0, 1, 2].map(|n| folded(&bodies[n], &tails[n]));
    let after_end = [0, 1, 2].map(|n| bodies[n].clone().then(&on_start[n].cut(..11_000)));
    for stems in [on_start, after_end] {
        let lags = |late: usize| {
            let stems = [stems[0].clone(), delayed(&stems[1], late), stems[2].clone()];
            let track = Entry::mpeg(&stems.map(|it| Encoder::mp3(160).encode(&it)));
            let report = checker.check(&Bank::from_bytes(track.bank()).unwrap()).unwrap();
            let others = report.findings.iter().filter(|it| it.rule != Rule::FmodSeek);
            let blamed = others.map(|it| (it.rule, it.stem));
            (
                Vec::from_iter(report.tracks[0].stems.iter().map(|it| it.lag.unwrap())),
                Vec::from_iter(blamed),
            )
        };
        assert_eq!(lags(0), (vec![Lag::Samples(1_105); 3], vec![]));
        let late = [1_105, 1_681, 1_105].map(Lag::Samples).to_vec();
        assert_eq!(lags(576), (late, vec![(Rule::StemOffset, Some(1))]));
    }
}
