//! Each codec, channel count and rate.

use fsbplay_build::{Builder, Fit, Gain, Time};
use fsbplay_engine::check::{Profile, Rule};
use fsbplay_engine::{Codec, LoopMode, LoopPoints};
use fsbplay_tests::mpeg::Stream;
use fsbplay_tests::{Pcm, scratch, signal};

use crate::{RATE, bytes, decoded, error_db, options, write_sources};

fn tones(rate: u32, channels: usize, frames: usize) -> Pcm {
    let hertz = Vec::from_iter((0..channels).map(|channel| 220.0 + 130.0 * channel as f64));
    signal::tones(rate, frames, 0.2, &hertz)
}

#[test]
fn effects_keep_their_channels_rates_and_sound_in_each_codec() {
    let shapes = [(8000, 1), (22_050, 2), (32_000, 3), (44_100, 1), (48_000, 6)];
    let (folder, sources) = (scratch(), shapes.map(|(rate, channels)| tones(rate, channels, 9001)));
    let paths = write_sources(&folder, &sources);
    for (codec, most_db) in [(Codec::Mp3, -30.0), (Codec::Ima, -35.0), (Codec::Pcm16, -200.0)] {
        let built = Builder::new(options(|it| it.codec = Some(codec))).each(&paths).unwrap();
        assert_eq!(built.report.findings, [], "{codec}");
        for (track, (source, sound)) in sources.iter().zip(&built.sounds).enumerate() {
            let (info, got) = (built.bank.info(track).unwrap(), decoded(&built.bank, track));
            assert_eq!((info.name, info.loop_mode), (format!("{track}.wav"), LoopMode::Off));
            assert_eq!((got.rate, info.startpoints.len()), (source.rate, 0));
            let first = sound.timeline.first_sample as usize;
            let error = error_db(&got.cut(first..first + source.frames()), source);
            assert!(error < most_db, "{codec}, track {track}: {error} dB");
        }
    }
}

#[test]
fn mpg123_reads_frames_of_one_size_at_the_sources_level() {
    let (folder, source) = (scratch(), tones(RATE, 2, 30_000));
    let paths = write_sources(&folder, std::slice::from_ref(&source));
    for (kbps, frame_bytes) in [(128, 418_usize), (160, 523), (192, 627), (320, 1045)] {
        let built = Builder::new(options(|it| it.bitrate = Some(kbps))).each(&paths).unwrap();
        let file = bytes(&built);
        let frames = file[128..].chunks_exact(frame_bytes.next_multiple_of(2));
        let stream =
            Stream::split(&Vec::from_iter(frames.flat_map(|it| &it[..frame_bytes]).copied()));
        assert!(stream.frames.iter().all(|frame| frame.len() == frame_bytes));
        // The first nine bits behind the header point back into the bit reservoir.
        assert!(stream.frames.iter().all(|frame| frame[4] == 0 && frame[5] < 0x80));
        // LAME's own scaling would leave -26 dB.
        assert!(error_db(&stream.decode().cut(1105..31_105), &source) < -35.0, "{kbps}");
    }
}

#[test]
fn pcm_loops_on_any_sample_with_the_tail_over_its_start() {
    let (folder, source) = (scratch(), signal::noise(RATE, 2, 9000, 1));
    let paths = write_sources(&folder, std::slice::from_ref(&source));
    let with_tail_from = |start: usize, frames| {
        let tail = |n, side| if n < 2000 { source.frame(7000 + n)[side] } else { 0 };
        Pcm::from_fn(RATE, 2, frames, |n, side| source.frame(start + n)[side] + tail(n, side))
    };
    for (intro, loop_points, wanted) in [
        (None, LoopPoints::new(0, 6999), with_tail_from(0, 7000)),
        (
            Some(999),
            LoopPoints::new(2999, 8999),
            source.cut(..7000).then(&with_tail_from(999, 2000)),
        ),
    ] {
        let options = options(|it| {
            (it.codec, it.profile) = (Some(Codec::Pcm16), Some(Profile::Fmod));
            (it.length, it.intro) = (Some(Time::Samples(7000)), intro.map(Time::Samples));
        });
        let bank = Builder::new(options).song(&paths, "").unwrap().bank;
        let info = bank.info(0).unwrap();
        assert_eq!(
            (info.loop_mode, info.audio.unwrap().loop_points),
            (LoopMode::Forward, loop_points)
        );
        decoded(&bank, 0).assert_within(0, &wanted, "the track");
    }
}

#[test]
fn a_mono_stem_a_wide_file_and_a_short_stem_fill_two_tracks_in_order() {
    let (mono, wide) = (signal::noise(RATE, 1, 3000, 1), signal::noise(RATE, 6, 5000, 2));
    let folder = scratch();
    let paths = write_sources(&folder, &[mono.clone(), wide.clone()]);
    let built = Builder::new(options(|it| it.codec = Some(Codec::Pcm16))).song(&paths, "").unwrap();
    let silence = |frames, channels| signal::constant(RATE, frames, &vec![0; channels]);
    let first = mono.pick(&[0, 0]).then(&silence(2000, 2));
    let both = Pcm::side_by_side(&[decoded(&built.bank, 0), decoded(&built.bank, 1)]);
    both.assert_within(0, &Pcm::side_by_side(&[first, wide, silence(5000, 4)]), "the stems");
    assert!(built.report.findings.iter().all(|finding| finding.rule != Rule::SilentStem));
}

#[test]
fn a_length_that_an_editor_rounded_either_way_is_the_whole_file() {
    for frames in [10_000, 10_001] {
        let (folder, source) = (scratch(), signal::noise(RATE, 2, frames, 1));
        let paths = write_sources(&folder, std::slice::from_ref(&source));
        for samples in [10_000.2, 10_000.8] {
            let length = Some(Time::Seconds(samples / f64::from(RATE)));
            let options = options(|it| (it.codec, it.length) = (Some(Codec::Pcm16), length));
            let bank = Builder::new(options).song(&paths, "").unwrap().bank;
            decoded(&bank, 0).assert_within(0, &source, samples);
        }
    }
}

#[test]
fn a_loop_of_one_cycle_repeats_for_long_enough_to_be_streamed() {
    let (folder, cycle) = (scratch(), signal::tones(RATE, 100, 0.5, &[441.0]));
    let paths = write_sources(&folder, std::slice::from_ref(&cycle));
    let built = Builder::new(options(|it| it.fit = Some(Fit::Exact))).each(&paths).unwrap();
    let track = decoded(&built.bank, 0);
    assert_eq!(track.frames(), 32 * 1152);
    assert!(error_db(&track.cut(1105..36_805), &cycle.repeat(357)) < -35.0);
}

#[test]
fn auto_gain_lowers_stems_just_enough_and_leaves_quiet_ones() {
    let folder = scratch();
    let build = |level, gain| {
        let stem = signal::tones(RATE, 100 * 1152, level, &[44_100.0 / 128.0; 2]);
        let paths = write_sources(&folder, &[stem.clone(), stem]);
        Builder::new(options(|it| (it.gain, it.fit) = (gain, Some(Fit::Exact))))
            .song(&paths, "")
            .unwrap()
    };
    let clipping = build(0.8, Gain::Fixed(1.0));
    assert_eq!(Vec::from_iter(clipping.report.findings.iter().map(|it| it.rule)), [Rule::Clipping]);
    let lowered = build(0.8, Gain::Auto);
    assert_eq!(lowered.report.findings, []);
    assert!((0.95..=1.0).contains(&(lowered.gain * 1.6)), "{}", lowered.gain);
    assert_eq!(build(0.3, Gain::Auto).gain, 1.0);
}

#[test]
fn a_sound_that_the_codec_drops_is_remarked_on() {
    let folder = scratch();
    let paths = write_sources(&folder, &[signal::tones(RATE, 20_000, 0.3, &[21_000.0; 2])]);
    let built = Builder::new(options(|_| {})).each(&paths).unwrap();
    assert_eq!(Vec::from_iter(built.sounds[0].remarks.iter().map(|it| it.id())), ["coding-loss"]);
}
