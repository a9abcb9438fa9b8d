//! Loops and startpoints, in each way that a file can state them.

use fsbplay_engine::{LoopMode, LoopPoints, Sound};
use fsbplay_tests::loose::{aiff_marks, cues, ffmpeg, sampler};

use crate::rig::{music, open, warnings};

const FRAMES: usize = 2000;

fn wav_with(chunks: &[u8]) -> Sound {
    open(&[&music(2, FRAMES).to_wav(), chunks].concat())
}

fn the_loop(sound: &Sound) -> (LoopMode, u64, u64) {
    let LoopPoints { start, end, .. } = sound.info().audio.unwrap().loop_points;
    (sound.info().loop_mode, start, end)
}

fn startpoints(sound: &Sound) -> Vec<(u64, &str)> {
    sound.info().startpoints.iter().map(|point| (point.sample, &*point.name)).collect()
}

#[test]
fn a_smpl_loop_includes_its_last_sample() {
    assert_eq!(the_loop(&wav_with(&sampler(0, 10, 999))), (LoopMode::Forward, 10, 999));
    assert_eq!(the_loop(&wav_with(&sampler(1, 10, 999))), (LoopMode::PingPong, 10, 999));
    let one_too_far = wav_with(&sampler(0, 10, 2000));
    assert_eq!(
        (the_loop(&one_too_far), warnings(&one_too_far)),
        ((LoopMode::Forward, 10, 1999), vec![])
    );
}

#[test]
fn cues_are_sorted_with_their_labels_and_do_not_make_a_loop() {
    let sound = wav_with(&cues(&[(900, "サビ"), (0, ""), (40, "verse")]));
    assert_eq!(startpoints(&sound), [(0, ""), (40, "verse"), (900, "サビ")]);
    assert_eq!(the_loop(&sound), (LoopMode::Off, 0, 1999));
    assert!(!sound.game_choices().loops);
}

#[test]
fn a_loop_that_cannot_be_played_as_stated_gets_a_warning() {
    let no_loop = (LoopMode::Off, 0, 1999);
    for (chunk, played, words) in [
        (sampler(0, 10, 5000), (LoopMode::Forward, 10, 1999), "ends at sample 5000"),
        (sampler(0, 3000, 5000), no_loop, "starts at sample 3000"),
        (sampler(0, 900, 100), no_loop, "not after its start"),
        (sampler(2, 10, 999), no_loop, "neither forwards"),
    ] {
        let sound = wav_with(&chunk);
        assert_eq!(the_loop(&sound), played);
        assert!(warnings(&sound)[0].to_string().contains(words), "{:?}", warnings(&sound));
    }
}

#[test]
fn comments_state_a_loop_by_its_length_or_by_the_sample_after_it() {
    let forward = |start, end| (LoopMode::Forward, start, end);
    for extension in ["ogg", "flac"] {
        for (comments, expected, warning) in [
            ("LOOPSTART=100 LOOPLENGTH=900", forward(100, 999), ""),
            ("LoopStart=100 loopend=1000", forward(100, 999), ""),
            ("LOOP_START=0:00.01", forward(441, 1999), ""),
            ("LOOPSTART=100 LOOPLENGTH=0", forward(100, 1999), ""),
            ("title=LOOPSTART=5", (LoopMode::Off, 0, 1999), ""),
            ("LOOPSTART=1.5", (LoopMode::Off, 0, 1999), "LOOPSTART=1.5"),
        ] {
            let options = format!(" {comments}").replace(' ', " -metadata ");
            let sound = open(&ffmpeg(&options, extension, &music(1, FRAMES)));
            assert_eq!(the_loop(&sound), expected, "{comments}");
            let said = String::from_iter(warnings(&sound).iter().map(ToString::to_string));
            assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{said}");
        }
    }
}

#[test]
fn an_aiff_loops_between_two_markers_and_the_others_are_startpoints() {
    let aiff = ffmpeg("", "aiff", &music(2, FRAMES));
    let markers = [(100, "in"), (1500, "out"), (700, "odd"), (20, "even")];
    let looped = open(&[&aiff[..], &aiff_marks(1, &markers)].concat());
    assert_eq!(the_loop(&looped), (LoopMode::Forward, 100, 1499));
    assert_eq!(startpoints(&looped), [(20, "even"), (700, "odd")]);
    let plain = open(&[aiff, aiff_marks(0, &markers)].concat());
    assert_eq!((the_loop(&plain), startpoints(&plain).len()), ((LoopMode::Off, 0, 1999), 4));
}
