//! The two commands, as their users run them.

use fsbplay_engine::{Bank, Codec, LoopMode};
use fsbplay_tests::fsb::{Channels, Entry, Fsb, PcmForm, flag, mode};
use fsbplay_tests::program::{json_contains, repository};
use fsbplay_tests::{Scratch, scratch, signal};
use serde_json::json;

use crate::score::Score;
use crate::{RATE, decoded};

/// Stems of eight beats, with a tail.
fn folder_with_stems(names: &[&str]) -> Scratch {
    let (folder, score) =
        (scratch(), Score { seed: 1, intro_beats: 0, loop_beats: 8, has_tail: true });
    for (stem, name) in names.iter().enumerate() {
        folder.write(name, score.stem(stem, RATE).to_wav());
    }
    folder
}

fn open(folder: &Scratch, name: &str) -> Bank {
    Bank::from_bytes(folder.read(name)).unwrap()
}

#[test]
fn only_the_silent_stems_that_fill_a_track_need_no_source() {
    let folder = folder_with_stems(&["a.wav", "b.wav"]);
    folder.fsbplay("build a.wav b.wav -o song.fsb").succeeded();
    folder.fsbplay("check song.fsb --strict --source a.wav --source b.wav").succeeded();
    let refused = folder.fsbplay("check song.fsb --source a.wav");
    assert!(refused.stderr.contains("1 source for 3 stems"), "{}", refused.stderr);
}

#[test]
fn a_stinger_has_no_seam_to_judge_while_its_mus_file_says_so() {
    let folder = scratch();
    folder.write("a.wav", signal::noise(RATE, 2, 30_000, 1).to_wav());
    folder.fsbplay("build a.wav --once --length 0.5 --gain auto --mus -o a.fsb").succeeded();
    let text = folder.fsbplay("check a.fsb --strict").succeeded().text();
    assert!(text.contains("plays once"), "{text}");
    assert_eq!(folder.fsbplay("check a.fsb --strict --loop").status, Some(1));

    let rebuilt = folder.fsbplay("build a.wav a.wav --once --gain auto -o a.fsb").succeeded();
    assert!(rebuilt.stderr.contains("a.mus: it describes another number"), "{}", rebuilt.stderr);
}

#[test]
fn effects_of_several_rates_are_not_out_of_time_with_each_other() {
    let folder = scratch();
    folder.write("a.wav", signal::music(22_050, 2, 30_000, 1).to_wav());
    folder.write("b.wav", signal::music(RATE, 2, 30_000, 2).to_wav());
    folder.fsbplay("build --each a.wav b.wav -o fx.fsb").succeeded();
    folder.fsbplay("check fx.fsb --source a.wav --source b.wav").succeeded();
}

#[test]
fn a_marker_in_an_exported_tracks_outro_is_left_out_with_a_note() {
    let folder = scratch();
    let track = Entry::pcm16(&signal::noise(RATE, 2, 9000, 1)).with_mode(mode::LOOP_FORWARD);
    let points = [(100, "verse"), (8000, "outro")];
    folder.write("old.fsb", track.with_loop(0, 6999).with_named_startpoints(&points).bank());
    folder.fsbplay("export old.fsb -o out").succeeded();
    let wav = &folder.list("out")[0];
    let ran = folder.fsbplay(&format!("build out/{wav} --codec pcm16 -o new.fsb --json"));
    let json = ran.succeeded().json();
    assert_eq!(json["startpoints"], json!([100]));
    assert!(json["findings"].to_string().contains("markers-unused"), "{json}");
}

#[test]
fn a_song_is_built_by_bars_and_passes_the_strict_check() {
    let folder = folder_with_stems(&["bass_song_Drums.wav", "ベース-bass.wav", "pad.wav"]);
    let stems = "bass_song_Drums.wav ベース-bass.wav pad.wav";
    // Eight beats are 165,928 samples.
    let options = "--bpm 127.5734 --bars 2 --startpoint-bars 2,1 --mus -o song.fsb";
    let json = folder.fsbplay(&format!("build {stems} {options} --json")).succeeded().json();
    let expected = json!({
        "tracks": 1, "samples": 165_888, "loop": {"start": 0, "end": 165_887}, "first_sample": 1152,
        "startpoints": [1152, 84_096], "findings": [],
    });
    assert!(json_contains(&json, &expected), "{json}");
    assert!((json["stretch"].as_f64().unwrap() - 165_888.0 / 165_928.0).abs() < 1e-15);
    assert_eq!(open(&folder, "song.fsb").name(0).unwrap(), "song.wav");
    let sources = stems.replace(' ', " --source ");
    folder.fsbplay(&format!("check song.fsb --strict --source {sources}")).succeeded();

    let mus = String::from_utf8(folder.read("song.mus")).unwrap();
    let head = "MUSt\nMasterVolume\t1\nTrackTranslatedTag\t\"song\"\nIsCopyrighted\tfalse\n\
                StereoPairs\t3\n\t[0]\t\n\t\tMusicStemTranslatedTag\t\"MUSIC_STEM_DRUMS\"\n\
                \t\tSliderIndex\t0\n\t\tFade\t1\n\t\tFadeIn\t1\n\t\tFadeOut\t1\n\
                \t\tForwardSend\t1\n\t\tRearSend\t0\n\t\tTrigger\tfalse\n\t[1]\t\n";
    assert!(mus.starts_with(head), "{mus}");
    let tags = Vec::from_iter(mus.split('"').filter_map(|it| it.strip_prefix("MUSIC_STEM_")));
    assert_eq!(tags, ["DRUMS", "BASS", "MELODY"]);

    let first = folder.read("song.fsb");
    let text = folder.fsbplay(&format!("build {stems} {options}")).succeeded().text();
    for words in ["+0.42 cents", "0..165887", "peak: 0.", "no errors or warnings"] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert!(first == folder.read("song.fsb"));
}

#[test]
fn the_manuals_begin_with_a_build_that_passes_their_check() {
    let folder = scratch();
    for name in ["drums.wav", "bass.wav", "pad.wav"] {
        // One hit, and silence to the end of the sixteen bars.
        let hit = signal::music(8000, 1, 2000, name.len() as u64);
        folder.write(name, hit.then(&signal::constant(8000, 238_000, &[0])).to_wav());
    }
    let [readme, manual] = ["README.md", "docs/modding.md"].map(|page| {
        let text = std::fs::read_to_string(repository().join(page)).unwrap();
        text.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap().to_owned()
    });
    assert_eq!(readme, manual);
    let commands = manual.replace("--seam", "--seam --duration 1 -o heard.wav");
    folder.shell(&format!("set -e; {commands}")).succeeded();
}

#[test]
fn an_intro_and_a_stinger_are_noted_for_littlebigplanet_alone() {
    let folder = folder_with_stems(&["a.wav"]);
    let build = |options: &str| {
        let json =
            folder.fsbplay(&format!("build a.wav {options} -o a.fsb --json")).succeeded().json();
        let ids = json["findings"].as_array().unwrap().iter().map(|it| it["id"].to_string());
        (
            json["loop"].clone(),
            String::from_iter(ids),
            open(&folder, "a.fsb").info(0).unwrap().loop_mode,
        )
    };
    // 1105 + the intro, the loop and the tail + 2304, rounded up to a frame.
    let (intro, points) =
        ("--intro 41482smp --length 165928smp", json!({"start": 65_634, "end": 190_079}));
    assert_eq!(build(intro), (points.clone(), r#""lbp-loop-start""#.into(), LoopMode::Unstated));
    assert_eq!(
        build(&format!("{intro} --profile fmod")),
        (points, String::new(), LoopMode::Forward)
    );
    assert_eq!(build("--once --mus"), (json!(null), r#""lbp-stinger""#.into(), LoopMode::Unstated));
    assert!(String::from_utf8(folder.read("a.mus")).unwrap().contains("\nIsSting\ttrue\n"));
    assert_eq!(build("--once --profile fmod"), (json!(null), String::new(), LoopMode::Off));
}

#[test]
fn what_export_writes_is_taken_back_with_its_loop_and_startpoints() {
    let (folder, pcm) = (scratch(), signal::noise(32_000, 6, 9000, 1));
    let points = [(100, "verse"), (5000, "chorus")];
    let track = Entry::pcm16(&pcm).with_mode(mode::LOOP_FORWARD | mode::ALL_STEREO).named("theme");
    folder.write("old.fsb", track.with_loop(1234, 8999).with_named_startpoints(&points).bank());
    folder.fsbplay("export old.fsb -o out").succeeded();
    let wav = &folder.list("out")[0];
    for how in ["", "--each --markers"] {
        let options = format!("{how} --profile fmod --codec pcm16 -o new.fsb");
        folder.fsbplay(&format!("build out/{wav} {options}")).succeeded();
        let [old, new] = ["old.fsb", "new.fsb"].map(|name| open(&folder, name));
        let facts = |bank: &Bank| bank.info(0).map(|it| (it.audio, it.loop_mode, it.startpoints));
        assert_eq!(facts(&new).unwrap(), facts(&old).unwrap());
        decoded(&new, 0).assert_within(0, &pcm, "the audio");
    }
    let ran = folder.fsbplay(&format!("build out/{wav} --each -o new.fsb")).succeeded();
    assert!(ran.text().contains("2 cue markers"), "{}", ran.text());
}

#[test]
fn every_lossless_form_of_a_source_gives_the_same_bank() {
    let folder = scratch();
    folder.write("a.wav", signal::music(48_000, 2, 120_000, 1).to_wav());
    folder.fsbplay("build a.wav --name a -o wanted.fsb").succeeded();
    for (options, name) in [
        ("-c:a pcm_s24le -write_bext 1", "24 bits.wav"),
        ("-c:a pcm_f32le -rf64 always", "rf64.wav"),
        ("-c:a pcm_f64le", "double.wav"),
        ("", "a.flac"),
        ("", "a.aiff"),
    ] {
        let build = format!("fsbplay build '{name}' --name a -o got.fsb");
        folder
            .shell(&format!("ffmpeg -v error -i a.wav {options} '{name}' && {build}"))
            .succeeded();
        assert!(folder.read("got.fsb") == folder.read("wanted.fsb"), "{name}");
    }
}

#[test]
fn a_long_file_name_is_cut_between_characters_and_said_to_be() {
    let (folder, name) = (scratch(), "aとても長い名前の効果音.wav");
    folder.write(name, signal::noise(RATE, 1, 500, 1).to_wav());
    let ran = folder.fsbplay(&format!("build --each {name} --codec ima -o a.fsb")).succeeded();
    assert!(ran.text().contains("name-cut"), "{}", ran.text());
    assert_eq!(open(&folder, "a.fsb").name(0).unwrap(), "aとても長い名前の効");
}

#[test]
fn a_replacement_takes_the_old_tracks_shape_looping_and_startpoints() {
    let folder = folder_with_stems(&["new.wav"]);
    let old = |name| Entry::ima(&signal::noise(22_050, 1, 200_000, 1)).named(name);
    let song = old("song").with_mode(mode::LOOP_FORWARD).with_startpoints(&[0, 50_000, 150_000]);
    folder.write("old.fsb", Fsb::new([old("jump"), song]).bytes());

    let ran = folder.fsbplay("replace old.fsb -t song new.wav -o a.fsb").succeeded();
    assert!(ran.text().contains("ends before 1 startpoint"), "{}", ran.text());
    let info = open(&folder, "a.fsb").info(1).unwrap();
    let audio = info.audio.unwrap();
    assert_eq!((audio.codec, audio.channels, audio.rate), (Codec::Ima, 1, 22_050));
    assert_eq!(
        (&*info.name, info.loop_mode, audio.loop_points.end),
        ("song", LoopMode::Forward, 93_334)
    );
    assert_eq!(Vec::from_iter(info.startpoints.iter().map(|it| it.sample)), [0, 50_000]);

    let json = folder.fsbplay("replace old.fsb -t 0 new.wav -o b.fsb --json").succeeded().json();
    assert!(json_contains(&json, &json!({"tracks": 2, "loop": null, "startpoints": []})), "{json}");
    folder.fsbplay("check b.fsb --against old.fsb").succeeded();

    folder
        .fsbplay("replace old.fsb -t 0 new.wav -o c.fsb --codec mp3 --loop --name hop")
        .succeeded();
    let info = open(&folder, "c.fsb").info(0).unwrap();
    let codec = info.audio.unwrap().codec;
    assert_eq!((&*info.name, codec, info.loop_mode), ("hop", Codec::Mp3, LoopMode::Forward));
}

#[test]
fn a_layer_is_replaced_only_by_one_of_its_length() {
    let folder = folder_with_stems(&["a.wav", "b.wav"]);
    let length = "--length 165928smp";
    folder.fsbplay(&format!("build a.wav a.wav a.wav a.wav {length} -o old.fsb")).succeeded();
    folder
        .fsbplay(&format!("build a.wav a.wav a.wav b.wav {length} --name old.wav -o wanted.fsb"))
        .succeeded();
    folder.fsbplay(&format!("replace old.fsb -t 1 b.wav {length} -o got.fsb")).succeeded();
    assert!(folder.read("got.fsb") == folder.read("wanted.fsb"));
    folder
        .fsbplay("replace old.fsb -t 1 b.wav -o got.fsb")
        .exited(1)
        .said(&["layer-length", "fsbplay build"]);
    assert!(folder.read("got.fsb") == folder.read("wanted.fsb"));
}

#[test]
fn basic_headers_runs_and_later_banks_are_kept() {
    let (folder, new) = (scratch(), signal::noise(RATE, 2, 777, 9));
    folder.write("new.wav", new.to_wav());
    let old = |seed| signal::noise(RATE, 2, 1001, seed);
    let tracks = [0, 1, 2].map(|seed| Entry::pcm(&old(seed), PcmForm::S16, Channels::Runs));
    let bank = Fsb::new(tracks).with_flags(flag::BASIC_HEADERS | flag::NOT_INTERLEAVED).bytes();
    folder.write("old.fsb", bank.repeat(2));
    for track in [0, 1, 5] {
        folder.fsbplay(&format!("replace old.fsb -t {track} new.wav -o new.fsb")).succeeded();
        assert_eq!(folder.read("new.fsb")[0x14], bank[0x14]);
        for index in 0..6 {
            let wanted = if index == track { new.clone() } else { old(index as u64 % 3) };
            decoded(&open(&folder, "new.fsb"), index).assert_within(0, &wanted, index);
        }
    }
    for option in ["--codec ima", "--loop", "--name other"] {
        let ran = folder.fsbplay(&format!("replace old.fsb -t 1 new.wav {option} -o new.fsb"));
        ran.exited(1).said(&["old.fsb", "basic headers"]);
    }
}
