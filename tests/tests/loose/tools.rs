//! Files from FFmpeg, LAME and libsndfile give those tools' own samples.

use fsbplay_tests::loose::{
    decoded_by_ffmpeg, decoded_by_sndfile, ffmpeg, ffmpeg_piped, lame, sndfile, written_by,
};
use fsbplay_tests::{Pcm, Wav};

use crate::rig::{RATE, assert_within, music, once, open, raw, warnings};

/// Odd, and no multiple of any block.
const FRAMES: usize = 12_347;
const EXACT: f32 = 0.0;
const LOSSY: f32 = 3.0;

/// Compares from the start and after a seek.
#[track_caller]
fn assert_plays(file: &[u8], expected: &[f32], steps: f32, what: &str) {
    let sound = open(file);
    let samples = expected.len() / sound.channels();
    assert_within(steps, &raw(&sound, once()), expected, what);
    assert_eq!(sound.info().audio.unwrap().samples, samples as u64, "{what}");
    let seek = samples * 2 / 3;
    let rest = &expected[seek * sound.channels()..];
    assert_within(steps, &raw(&sound, once().seek(seek as u64)), rest, what);
    assert_eq!(warnings(&sound), [], "{what}");
}

#[track_caller]
fn assert_as_ffmpeg(extension: &str, steps: f32, all_options: &[&str]) {
    for options in all_options {
        let file = ffmpeg(options, extension, &music(2, FRAMES));
        assert_plays(&file, &decoded_by_ffmpeg(&file), steps, options);
    }
}

#[test]
fn wav_of_every_depth() {
    // The gain fills the bits below the source's 16.
    let options = [
        "-c:a pcm_u8 -ac 1",
        "-c:a pcm_s16le -metadata title=odd -write_peak on",
        "-af volume=0.9 -c:a pcm_s24le -write_bext 1 -ac 1",
        "-af volume=0.9 -c:a pcm_s32le -ar 96000",
        "-af volume=0.9 -c:a pcm_s64le",
        "-af volume=9 -c:a pcm_f32le",
        "-af volume=0.9 -c:a pcm_f64le -rf64 always",
        "-c:a pcm_s24le -ac 6",
    ];
    assert_as_ffmpeg("wav", EXACT, &options);
}

#[test]
fn g711_of_every_value() {
    let ramp = Pcm::from_fn(RATE, 1, 16_384, |n, _| (n * 4) as i16);
    for (codec, extension) in [("pcm_alaw", "wav"), ("pcm_mulaw", "wav"), ("pcm_mulaw", "aiff")] {
        let file = ffmpeg(&format!("-c:a {codec}"), extension, &ramp);
        assert_plays(&file, &decoded_by_ffmpeg(&file), EXACT, codec);
    }
}

#[test]
fn aiff_of_every_depth() {
    let codecs = ["s8 -ac 1", "u8", "s16be", "s16le", "s24be -ac 1", "s32be", "f32be", "f64be"];
    let options = codecs.map(|codec| format!("-af volume=0.9 -c:a pcm_{codec}"));
    assert_as_ffmpeg("aiff", EXACT, &options.each_ref().map(String::as_str));
    assert_as_ffmpeg("aiff", EXACT, &["-ar 11025 -write_id3v2 1 -metadata title=odd"]);
}

#[test]
fn lossless_files_of_libsndfile_hold_their_source() {
    let pcm = music(2, FRAMES);
    for (options, extension) in [
        ("-pcm24", "wav"),
        ("-pcm32", "wavex"),
        ("-pcm16", "rf64"),
        ("-pcm24 -endian=big", "wav"),
        ("-pcm24", "aiff"),
        ("-pcm24 -endian=little", "aifc"),
        ("-pcm32 -endian=little", "aifc"),
        ("-pcm24 -endian=big", "aifc"),
    ] {
        let what = format!("{options} {extension}");
        assert_plays(&sndfile(options, extension, &pcm), &pcm.to_f32(), EXACT, &what);
    }
}

#[test]
fn a_file_from_a_pipe_runs_to_its_end() {
    let pcm = music(2, FRAMES);
    for options in ["-f wav", "-f wav -rf64 always", "-f aiff", "-f flac"] {
        assert_plays(&ffmpeg_piped(options, &pcm), &pcm.to_f32(), EXACT, options);
    }
}

#[test]
fn adpcm_is_decoded_as_by_libsndfile() {
    for channels in [1, 2] {
        let pcm = music(channels, FRAMES);
        for (what, file) in [
            ("IMA of libsndfile", sndfile("-ima-adpcm", "wav", &pcm)),
            ("MS of libsndfile", sndfile("-ms-adpcm", "wav", &pcm)),
            ("AIFC of libsndfile", sndfile("-ima-adpcm", "aifc", &pcm)),
            ("IMA of FFmpeg", ffmpeg("-c:a adpcm_ima_wav", "wav", &pcm)),
            ("MS of FFmpeg", ffmpeg("-c:a adpcm_ms -block_size 256", "wav", &pcm)),
            ("AIFC of FFmpeg", ffmpeg("-c:a adpcm_ima_qt", "aiff", &pcm)),
        ] {
            assert_plays(&file, &decoded_by_sndfile(&file), EXACT, what);
        }
    }
}

#[test]
fn flac_of_every_depth_predictor_and_stereo_mode() {
    let options = [
        "-compression_level 0",
        "-compression_level 12 -ar 37800",
        "-ch_mode indep -frame_size 16",
        "-ch_mode left_side -frame_size 192",
        "-ch_mode right_side -frame_size 1000 -lpc_type fixed",
        "-ch_mode mid_side -frame_size 65535 -lpc_type none",
        "-sample_fmt s32",
        "-af volume=0.9 -sample_fmt s32 -ar 192000",
        "-ac 1 -ar 11000",
        "-ac 8",
    ];
    assert_as_ffmpeg("flac", EXACT, &options);
    let mut rng = fastrand::Rng::with_seed(1);
    let loud_noise = Pcm::from_fn(RATE, 2, FRAMES, |_, _| rng.i16(..));
    let file = ffmpeg("", "flac", &loud_noise);
    assert_plays(&file, &loud_noise.to_f32(), EXACT, "noise that is stored verbatim");
    for options in ["-pcms8", "-pcm16", "-pcm24"] {
        let file = sndfile(options, "flac", &music(2, FRAMES));
        assert_plays(&file, &decoded_by_sndfile(&file), EXACT, options);
    }
}

#[test]
fn vorbis_is_as_long_as_its_source() {
    for (channels, frames) in [(1, FRAMES), (2, 100), (2, 70_001)] {
        let pcm = music(channels, frames);
        for (what, file) in [
            ("libsndfile", sndfile("-vorbis", "ogg", &pcm)),
            ("FFmpeg at its lowest", ffmpeg("-q:a -1", "ogg", &pcm)),
            ("FFmpeg at its highest", ffmpeg("-q:a 10", "ogg", &pcm)),
            ("FFmpeg to a pipe", ffmpeg_piped("-f ogg", &pcm)),
        ] {
            // FFmpeg does not cut the end of a file that has only one page of audio.
            assert_plays(&file, &decoded_by_ffmpeg(&file)[..channels * frames], LOSSY, what);
        }
    }
}

#[test]
fn vorbis_has_its_channels_in_the_order_of_a_wav() {
    for channels in 2..=8 {
        let file = ffmpeg("-q:a 4", "ogg", &music(channels, 50_000));
        assert_plays(&file, &decoded_by_ffmpeg(&file), LOSSY, &format!("{channels} channels"));
    }
}

#[test]
fn mp3_of_ffmpeg() {
    let options = ["-b:a 128k", "-q:a 2 -metadata title=x -write_id3v1 1", "-ac 1 -ar 22050"];
    assert_as_ffmpeg("mp3", LOSSY, &options);
    assert_as_ffmpeg("mp3", LOSSY, &["-write_xing 0", "-ar 8000"]);
    assert_as_ffmpeg("wav", LOSSY, &["-c:a libmp3lame"]);
    assert_as_ffmpeg("mp2", LOSSY, &["-c:a mp2"]);
}

#[test]
fn mp3_of_lame_is_as_long_as_its_source() {
    let pcm = music(2, FRAMES);
    for options in ["-b 128", "-V0 --add-id3v2 --tt title", "-p -b 192", "-m m -V7 --resample 44.1"]
    {
        let script =
            format!("lame --quiet {options} in.wav a.mp3; lame --quiet --decode a.mp3 $out");
        let expected = Wav::parse(&written_by(&script, "wav", &pcm));
        assert_eq!(expected.pcm().frames(), FRAMES);
        assert_plays(&lame(options, &pcm), &expected.floats(), LOSSY, options);
    }
}
