//! Files that are damaged at random.

use fastrand::Rng;
use fsbplay_engine::{Looping, OpenOptions, Play};
use fsbplay_tests::fsb5::{KEY, damaged, every_form};
use fsbplay_tests::program::fsbplay;
use fsbplay_tests::{Ran, scratch};

use crate::rig::render;

fn damaged_files(count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = Rng::with_seed(1);
    every_form().into_iter().cycle().take(count).map(move |file| damaged(&file, &mut rng))
}

#[test]
fn a_damaged_file_is_refused_or_renders_without_the_heap() {
    let mut played = 0;
    for file in damaged_files(600) {
        let Ok(bank) = OpenOptions::new().key(KEY).open_bytes(file) else { continue };
        for sound in (0..bank.len().min(4)).filter_map(|track| bank.sound(track).ok()) {
            let Some(samples @ 2..) = sound.samples() else { continue };
            let play = Play::new().looping(Looping::Forever).seek(samples / 2);
            assert!(render(&sound, play, 2000, 500).iter().all(|sample| sample.is_finite()));
            played += 1;
        }
    }
    assert!(played > 300, "only {played} played");
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_damaged_files_end_within_the_caps_on_time_and_memory() {
    const CAPPED: &str = r#"ulimit -d 262144; exec timeout 20 "$@""#;
    let (folder, mut succeeded) = (scratch(), 0);
    folder.write("key", KEY);
    for (number, file) in damaged_files(1000).enumerate() {
        folder.write("bank", file);
        for verb in ["info", "check --loop", "play --raw --loops 2 -o out.wav"] {
            let mut command = folder.command("sh");
            command.args(["-c", CAPPED, "sh"]).arg(fsbplay()).args(verb.split(' '));
            let ran = Ran::of(command.args(["bank", "--key-file", "key"]));
            let is_orderly = matches!(ran.status, Some(0..=2)) && !ran.stderr.contains("panicked");
            assert!(is_orderly, "file {number}, {verb}: {:?}\n{}", ran.status, ran.stderr);
            succeeded += usize::from(ran.status == Some(0));
        }
    }
    assert!(succeeded > 1000, "only {succeeded} runs succeeded");
}
