//! `--as fmod`: its resampler and its warnings.

use fsbplay_tests::fsb::{Fsb, Version};

use crate::{folder_with, noise};

#[test]
fn it_resamples_linearly_unless_told_otherwise() {
    let folder = folder_with(noise(2, 3000).bank());
    let render = |options| folder.render(&format!("bank.fsb --rate 48k {options}")).samples;
    let (sinc, linear) = (render("--as exact"), render("--resampler linear"));
    assert!(sinc != linear);
    assert!(render("--as FMOD") == linear && render("--as fmod --resampler sinc") == sinc);
}

#[test]
fn a_bank_that_fmod_refuses_plays_exactly_with_a_warning() {
    let folder = folder_with(Fsb::new([noise(2, 3000)]).with_version(Version::Fsb31).bytes());
    let ran = folder.fsbplay("bank.fsb --as fmod --rate 48k -o fmod.wav").succeeded();
    ran.said(&["warning", "does not open FSB3", "--as exact"]);
    let exact = folder.fsbplay("bank.fsb --rate 48k -o exact.wav").succeeded();
    assert!(!exact.stderr.contains("warning"));
    assert!(folder.read("fmod.wav") == folder.read("exact.wav"));
}

#[test]
fn an_ignored_seek_gets_a_warning() {
    let folder = folder_with(crate::song(2, 1).with_loop(0, 11_519).bank());
    let warns = |options| {
        let ran = folder.fsbplay(&format!("bank.fsb --seek 15000smp -o out.wav {options}"));
        ran.succeeded().stderr.contains("ignores a seek")
    };
    let all = ["--as fmod --loops 2", "--as fmod", "--loops 2"];
    assert_eq!(all.map(warns), [true, false, false]);
}
