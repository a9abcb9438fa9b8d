//! The player's commands on loose files.

use fsbplay_tests::fsb::Entry;
use fsbplay_tests::loose::{cues, every_kind, lame, sampler};
use fsbplay_tests::program::json_contains;
use fsbplay_tests::{Pcm, Wav, scratch, signal};
use serde_json::json;

use crate::rig::{RATE, decoded, music, open};

#[test]
fn every_kind_is_told_by_content_and_plays_exports_and_is_a_source() {
    let (folder, pcm) = (scratch(), music(2, 20_000));
    folder.write("bank.fsb", Entry::pcm16(&pcm).bank());
    for (kind, file) in every_kind(&pcm) {
        let expected = Pcm::from_f32(RATE, 2, &decoded(&file));
        folder.write("sound", file);
        folder.render("sound --raw").assert_within(1, &expected, kind);
        folder.fsbplay("export sound -o out").succeeded();
        Wav::read(folder.join("out/000_sound.wav")).pcm().assert_within(1, &expected, kind);
        let report = folder.fsbplay("check bank.fsb --source sound --json").text();
        let lag = if kind == "MP3 with no tag" { -1105 } else { 0 };
        assert!(report.replace(' ', "").contains(&format!("\"lag\":{lag}")), "{kind}: {report}");
    }
}

#[test]
fn info_lists_the_loop_and_the_startpoints() {
    let folder = scratch();
    let marks = [sampler(0, 10, 899), cues(&[(40, "verse")])].concat();
    folder.write("song.wav", [music(2, 1000).to_wav(), marks].concat());
    let info = folder.fsbplay("info song.wav --json").succeeded().json();
    let track = json!({"name": "song.wav", "codec": "pcm16", "samples": 1000});
    assert!(json_contains(&info, &json!({"format": "WAV", "tracks": [track]})), "{info}");
    let text = folder.fsbplay("info song.wav").succeeded().text();
    assert!(["899", "verse"].iter().all(|word| text.contains(word)), "{text}");
    folder.write("cut.wav", &folder.read("song.wav")[..2000]);
    folder.fsbplay("info cut.wav").succeeded().said(&["cut off"]);
}

#[test]
fn an_export_comes_back_with_its_marks_and_as_the_source_of_every_stem() {
    let (folder, pcm) = (scratch(), music(6, 20_000));
    let track = Entry::pcm16(&pcm).named("song").with_loop(100, 18_999).with_startpoints(&[0, 700]);
    folder.write("bank.fsb", track.bank());
    folder.fsbplay("export bank.fsb -o out").succeeded();
    let sound = open(&folder.read("out/000_song.wav"));
    let points = sound.loop_points().unwrap();
    assert_eq!((points.start, points.end, sound.info().startpoints[1].sample), (100, 18_999, 700));
    let middle = folder.render("out/000_song.wav --mix 0,1,0");
    middle.cut(64..).assert_within(0, &pcm.pick(&[2, 3]).cut(64..), "stem 1");

    let check = |source| folder.fsbplay(&format!("check bank.fsb --source {source} --json")).text();
    assert_eq!(check("out/000_song.wav").replace(' ', "").matches("\"lag\":0").count(), 3);
    folder.write("swapped.wav", pcm.pick(&[0, 1, 4, 5, 2, 3]).to_wav());
    assert!(check("swapped.wav").contains("stem 1 of swapped.wav does not match"));
}

#[test]
fn exported_frames_keep_the_lame_tag() {
    let (folder, file) = (scratch(), lame("-V2", &music(2, 20_000)));
    folder.write("song.mp3", &file);
    folder.fsbplay("export song.mp3 --mp3 -o out").succeeded();
    assert!(folder.read("out/000_song.mp3") == file);
}

#[test]
fn an_mp3_named_as_a_bank_plays_with_a_warning_and_fails_check() {
    let folder = scratch();
    folder.write("song.FSB", lame("", &music(2, 20_000)));
    folder.fsbplay("song.FSB -o out.wav").succeeded().said(&["warning", "MP3"]);
    assert_eq!(Wav::read(folder.join("out.wav")).pcm().frames(), 20_000);
    for command in ["check song.FSB", "check ."] {
        folder.fsbplay(command).exited(2).said(&["not an FSB bank", "it is an MP3 file"]);
    }
    folder.fsbplay("repair song.FSB -o new.fsb").exited(1).said(&["MP3"]);
}

#[test]
fn check_listens_to_the_seam_and_to_nothing_else() {
    let folder = scratch();
    // At full scale, with a silent side, and with 100 samples to a period.
    let tone = signal::tones(RATE, 40_000, 1.0, &[441.0, 0.0]).to_wav();
    folder.write("clean.wav", [tone.clone(), sampler(0, 1000, 30_999)].concat());
    folder.write("click.wav", [tone, sampler(0, 1000, 31_024)].concat());
    let clean = folder.fsbplay("check --strict clean.wav").succeeded().text();
    assert!(clean.contains("not searched for damage"), "{clean}");
    assert!(folder.fsbplay("check --strict click.wav").exited(1).text().contains("loop-click"));
}

#[test]
fn a_search_passes_over_loose_audio_even_if_it_is_broken() {
    let (folder, pcm) = (scratch(), music(2, 1000));
    folder.write("bank.fsb", Entry::pcm16(&pcm).bank());
    folder.write("stem.wav", pcm.to_wav());
    folder.write("stem.mp3", lame("", &pcm));
    folder.write("stem-cut.wav", &pcm.to_wav()[..30]);
    for command in ["info .", "check .", "export . -o out"] {
        let ran = folder.fsbplay(command).succeeded();
        let said = ran.text() + &ran.stderr;
        assert!(!said.contains("stem."), "{command}: {said}");
    }
    assert_eq!(folder.list("out").len(), 1);
}
