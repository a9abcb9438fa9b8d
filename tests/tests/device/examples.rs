//! The engine's Rust examples, run on a card.

use fsbplay_tests::{Card, Pcm, Ran, fsb::Entry, mpeg::Encoder, program, scratch, signal};

use crate::rig::stereo_noise;

fn run(example: &str, track: Entry) -> (Ran, Pcm) {
    let folder = scratch();
    folder.write("bank.fsb", track.bank());
    let program = program::build(&["--example", example], example).remove(0);
    let ran = Ran::of(Card::STEREO.command(&folder, program).arg("bank.fsb")).succeeded();
    (ran, Card::STEREO.recording(&folder))
}

/// At the default buffer a loaded machine may leave gaps, so this looks for no more than the end.
#[test]
fn five_lines_play_a_bank_to_its_last_sample() {
    let noise = stereo_noise(20_000);
    let (_, heard) = run("play", Entry::pcm16(&noise));
    assert!(heard.frames() >= 19_990);
    assert_eq!(heard.frame(heard.frames() - 1), noise.frame(19_999));
}

#[test]
fn interactive_music_jumps_over_a_section_and_wraps() {
    let stems = Encoder::mp3(96).encode_pairs(&signal::music(44_100, 6, 120_000, 1));
    let track = Entry::mpeg(&stems).with_startpoints(&[0, 30_000, 60_000, 90_000]);
    let (ran, heard) = run("interactive_music", track);
    let story = "startpoint 0\nstartpoint 1\nstartpoint 3\nstartpoint 0\n";
    assert!(ran.text().starts_with(story), "{}", ran.text());
    assert!(heard.frames() > 120_000);
}

#[test]
fn a_host_mixes_the_engine_with_its_own_sound() {
    let level = signal::constant(44_100, 20_000, &[8000, -8000]);
    let (_, heard) = run("host_mixer", Entry::pcm16(&level));
    let frames = || (0..heard.frames()).map(|n| heard.frame(n));
    let music = frames().filter(|frame| (frame[0] - frame[1]).abs_diff(16_000) <= 1);
    assert!((19_000..=20_000).contains(&music.count()), "all but the start's ramp");
    assert!(frames().any(|frame| frame[0] > 8900), "the hum on top");
}
