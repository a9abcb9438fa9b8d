//! Each refusal names the file and the way out, and leaves every file as it was.

use fsbplay_tests::fsb::{Channels, Entry, Fsb};
use fsbplay_tests::{Scratch, scratch, signal};

use crate::RATE;

/// A folder with three seconds in `a.wav`, and an old bank and its settings.
fn folder() -> Scratch {
    let folder = scratch();
    folder.write("a.wav", signal::tones(RATE, 3 * RATE as usize, 0.1, &[440.0, 550.0]).to_wav());
    folder.write("song.fsb", "the old bank");
    folder.write("song.mus", "the old settings");
    folder
}

#[track_caller]
fn assert_refused(folder: &Scratch, arguments: &str, status: i32, words: &[&str]) {
    let files = || Vec::from_iter(folder.list("").into_iter().map(|it| (folder.read(&it), it)));
    let before = files();
    let ran = folder.fsbplay(arguments).exited(status).said(words);
    assert!(ran.stdout.is_empty() && files() == before, "{arguments}");
}

#[test]
fn a_source_that_is_not_whole_audio() {
    let folder = folder();
    let wav = folder.read("a.wav");
    folder.write("cut.wav", &wav[..wav.len() / 2]);
    folder.write("header.wav", &wav[..30]);
    folder.write("none.wav", signal::noise(RATE, 2, 0, 1).to_wav());
    folder.write("empty.wav", "");
    folder.write("notes.wav", "These are the notes on the mix, and no audio.");
    let cut = "ffmpeg -v error -i a.wav a.$x && head -c $(($(wc -c < a.$x) - 999)) a.$x > cut.$x";
    folder.shell(&format!("for x in mp3 flac ogg; do {cut}; done")).succeeded();
    for (name, words) in [
        ("cut.wav", &["cut off", "export"][..]),
        ("cut.mp3", &["export"]),
        ("cut.flac", &["export"]),
        ("cut.ogg", &["export"]),
        ("header.wav", &["export"]),
        ("none.wav", &["no audio", "export"]),
        ("empty.wav", &["not a readable audio file", "empty", "FLAC"]),
        ("notes.wav", &["not a readable audio file", "FLAC"]),
        ("missing.wav", &["no such file"]),
    ] {
        for how in ["--mus", "--each"] {
            let arguments = format!("build a.wav {name} {how} -o song.fsb");
            assert_refused(&folder, &arguments, 1, &[&[name], words].concat());
        }
    }
}

#[test]
fn too_many_stems_or_startpoints() {
    let folder = folder();
    folder.write("wide.wav", signal::noise(RATE, 12, 100, 1).to_wav());
    assert_refused(&folder, "build a.wav wide.wav -o song.fsb", 1, &["wide.wav", "7 stems", "mix"]);
    let nine = "build a.wav --startpoints 0,.1,.2,.3,.4,.5,.6,.7,.8 -o song.fsb";
    assert_refused(&folder, nine, 1, &["a.wav", "9 startpoints", "8 at most", "--profile fmod"]);
    let json = folder.fsbplay(&format!("{nine} --profile fmod --json")).succeeded().json();
    assert_eq!(json["startpoints"].as_array().unwrap().len(), 9);

    let times = Vec::from_iter((0..252).map(|n| format!("{n}smp"))).join(",");
    let too_many = format!("build a.wav --startpoints {times} --profile fmod -o song.fsb");
    assert_refused(&folder, &too_many, 1, &["startpoints is 252", "251"]);
}

#[test]
fn marks_that_do_not_fit_the_music() {
    let folder = folder();
    for (options, words) in [
        ("--length 3.5", &["0:03.500", "past the end", "0:03.000", "--length"][..]),
        ("--bpm 120 --bars 2", &["0:04.000", "past the end", "--bars"]),
        ("--length 1000000h", &["past the end"]),
        ("--startpoints 1,3", &["startpoint at 0:03.000", "past the end"]),
        ("--length 2.5 --startpoints 2.6", &["0:02.600", "past the end", "0:02.500"]),
        ("--once --startpoints 9", &["0:09.000", "past the end"]),
        ("--intro 2 --length 2", &["empty", "--intro"]),
        ("--intro 9", &["empty", "--intro"]),
        ("--length 1.4", &["tail of 0:01.600", "longer than the loop", "--length"]),
        ("--length 66240smp", &["15.0 cents", "--fit exact"]),
        ("--intro 1 --fit stretch", &["no intro", "--fit exact"]),
    ] {
        let arguments = format!("build a.wav {options} -o song.fsb");
        assert_refused(&folder, &arguments, 1, &[&["a.wav"], words].concat());
    }
}

#[test]
fn marks_in_a_file_that_do_not_fit_its_audio() {
    let folder = folder();
    let write_with = |tag: &[u8; 4], words: &[u32]| {
        let mut wav = [&folder.read("a.wav")[..], tag].concat();
        wav.extend(
            [&[4 * words.len() as u32], words].concat().iter().flat_map(|it| it.to_le_bytes()),
        );
        let riff_bytes = wav.len() as u32 - 8;
        wav[4..8].copy_from_slice(&riff_bytes.to_le_bytes());
        folder.write("marked.wav", wav);
    };
    write_with(b"smpl", &[0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, 100, 200_000, 0, 0]);
    for how in ["", "--each"] {
        let arguments = format!("build marked.wav {how} -o song.fsb");
        assert_refused(&folder, &arguments, 1, &["marked.wav", "loop", "--length"]);
    }
    folder.fsbplay("build marked.wav --length 3 -o song.fsb").succeeded();

    write_with(b"cue ", &[1, 1, 120_000, u32::from_le_bytes(*b"data"), 0, 0, 120_000]);
    let words = ["marked.wav", "cue marker at 0:02.721", "past the end", "--startpoints"];
    assert_refused(&folder, "build marked.wav --length 2.5 -o song.fsb", 1, &words);
    let at_the_end = "build marked.wav --length 120000smp -o song.fsb --json";
    let json = folder.fsbplay(at_the_end).succeeded().json();
    assert_eq!(
        (&json["startpoints"][0], &json["findings"][0]["id"]),
        (&1152.into(), &"markers-unused".into())
    );
}

#[test]
fn settings_that_the_format_lacks() {
    let folder = folder();
    for (options, words) in [
        ("--bitrate 150", &["150 kbit/s", "128, 160"][..]),
        ("--rate 96000", &["96000 Hz", "48000"]),
        ("--codec ima --bitrate 128", &["bitrate", "ima"]),
        ("--name a_name_of_thirty_one_characters", &["31 bytes", "30"]),
    ] {
        assert_refused(&folder, &format!("build a.wav {options} -o song.fsb"), 1, words);
    }
}

#[test]
fn options_that_contradict_each_other() {
    let folder = folder();
    for (options, word) in [
        ("--bars 4", "--bpm"),
        ("--bpm 120", "--bars"),
        ("--meter 3", "--bpm"),
        ("--bpm 120 --startpoint-bars 0", "count from 1"),
        ("--bpm 120 --bars 1 --length 2", "--length"),
        ("--once --intro 1", "--once"),
        ("--each --mus", "--each"),
        ("--gain loud", "auto"),
    ] {
        assert_refused(&folder, &format!("build a.wav {options} -o song.fsb"), 2, &[word]);
    }
}

#[test]
fn an_output_over_an_input() {
    let folder = folder();
    folder.write("old.fsb", Entry::pcm16(&signal::noise(RATE, 2, 100, 1)).bank());
    for (arguments, name) in [
        ("build a.wav -o ./a.wav", "a.wav"),
        ("build a.wav --mus -o song.mus", "song.mus"),
        ("replace old.fsb -t 0 a.wav -o old.fsb", "old.fsb"),
        ("replace old.fsb -t 0 a.wav -o a.wav", "a.wav"),
    ] {
        assert_refused(&folder, arguments, 1, &[name, "overwrite", "name"]);
    }
}

#[test]
fn a_track_that_cannot_be_replaced() {
    let (folder, pcm) = (folder(), signal::noise(RATE, 2, 2800, 1));
    let bank = Fsb::new([Entry::vag(&pcm, Channels::Interleaved), Entry::pcm16(&pcm)]).bytes();
    folder.write("old.fsb", &bank);
    folder.write("cut.fsb", &bank[..bank.len() - 100]);
    for (arguments, words) in [
        ("old.fsb -t 0 a.wav", &["old.fsb", "VAG cannot be encoded", "--codec"][..]),
        ("old.fsb -t 2 a.wav", &["old.fsb", "no track 2"]),
        ("old.fsb -t 1 a.wav a.wav", &["a.wav", "2 stems", "room for 1"]),
        ("cut.fsb -t 0 a.wav --codec ima", &["cut.fsb", "cut off"]),
        ("a.wav -t 0 a.wav", &["a.wav", "only FSB4 and FSB3"]),
    ] {
        assert_refused(&folder, &format!("replace {arguments} -o song.fsb"), 1, words);
    }
    folder.fsbplay("replace old.fsb -t 0 a.wav --codec ima -o song.fsb").succeeded();
}
