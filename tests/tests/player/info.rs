//! `fsbplay info`.

use fsbplay_tests::{
    fsb::{Channels, Entry, Fsb, PcmForm, Version, mode},
    mpeg::Encoder,
    program::json_contains,
    signal,
};
use serde_json::json;

use crate::{RATE, folder_with, noise};

#[test]
fn numbers_are_as_stored_and_startpoints_in_playing_order() {
    let track = noise(2, 1000)
        .named("Théme.wav")
        .with_loop(7, 123_456)
        .with_named_startpoints(&[(98_765, "coda"), (10, "verse")]);
    let folder = folder_with(Fsb::new([track]).with_version(Version::Fsb31).bytes());
    let expected = json!({"format": "FSB3", "tracks": [{
        "index": 0, "name": "Théme.wav", "codec": "pcm16", "channels": 2, "rate": RATE,
        "samples": 1000, "loop": {"start": 7, "end": 123_456},
        "startpoints": [
            {"index": 0, "sample": 10, "name": "verse"},
            {"index": 1, "sample": 98_765, "name": "coda"},
        ],
    }]});
    let listed = folder.fsbplay("info bank.fsb --json").succeeded().json();
    assert!(json_contains(&listed, &expected), "{listed}");

    let table = folder.fsbplay("info bank.fsb").succeeded().text();
    for word in ["FSB3", "Théme.wav", "pcm16", "44100", "verse", "coda"] {
        assert!(table.contains(word), "no {word} in\n{table}");
    }
}

#[test]
fn every_codec_is_listed_by_name_whether_it_plays_or_not() {
    let music = signal::music(RATE, 1, 3000, 1);
    let pcm = |form| Entry::pcm(&music, form, Channels::Interleaved);
    let tracks = [
        ("xma", noise(1, 9).with_mode(mode::XMA)),
        ("celt", noise(1, 9).with_mode(mode::CELT)),
        ("mp3", Entry::mpeg(&[Encoder::mp3(64).encode(&music)])),
        ("mp2", Entry::mpeg(&[Encoder::mp2(64).encode(&music)])),
        ("pcm8", pcm(PcmForm::U8)),
        ("pcm16", pcm(PcmForm::S16)),
        ("pcm-float", pcm(PcmForm::F32)),
        ("ima", Entry::ima(&music)),
        ("vag", Entry::vag(&music, Channels::Interleaved)),
        ("dsp", Entry::dsp(&music, Channels::Interleaved)),
    ];
    let expected = json!({"tracks": tracks.each_ref().map(|(codec, _)| json!({"codec": codec}))});
    let folder = folder_with(Fsb::new(tracks.map(|(_, track)| track)).bytes());
    let listed = folder.fsbplay("info bank.fsb --json").succeeded().json();
    assert!(json_contains(&listed, &expected), "{listed}");
}

#[test]
fn a_bank_of_no_tracks_lists_and_says_that_there_is_nothing_to_play() {
    let folder = folder_with(Fsb::new([]).bytes());
    assert_eq!(folder.fsbplay("info bank.fsb --json").succeeded().json()["tracks"], json!([]));
    folder.fsbplay("bank.fsb -o out.wav").exited(1).said(&["no tracks"]);
}

#[test]
fn a_track_that_will_not_play_is_named_once_with_its_cause() {
    let sound = Entry::mpeg(&[Encoder::mp3(64).encode(&signal::music(RATE, 1, 9000, 1))]);
    let no_frames = sound.clone().with(|it| it.data.fill(0x11));
    let tracks = [sound.with_damaged_frame(0), no_frames, noise(1, 9).with(|it| it.channels = 0)];
    let folder = folder_with(Fsb::new(tracks).bytes());
    let table = folder.fsbplay("info bank.fsb").succeeded().text();
    assert!(table.contains("no MPEG frames") && table.contains("channels is 0"), "{table}");
    assert_eq!([0, 1, 2].map(|n| table.matches(&format!("track {n}")).count()), [0, 1, 1]);
}

#[test]
fn a_cut_off_file_is_warned_of_by_the_track_that_it_ends_in() {
    let file = Fsb::new([noise(2, 1000), noise(2, 1000), noise(2, 1000)]).bytes();
    let folder = folder_with(file[..file.len() / 2].to_vec());
    folder.fsbplay("info bank.fsb").succeeded().said(&["track 1: the file is cut off"]);
}

#[test]
fn a_stereo_track_is_not_listed_as_mono_stems_since_it_plays_as_one_stem() {
    let tracks = [2, 3].map(|channels| noise(channels, 9).with_mode(mode::ALL_MONO));
    let folder = folder_with(Fsb::new(tracks).bytes());
    let listed = folder.fsbplay("info bank.fsb --json").succeeded().json();
    let expected = json!({"tracks": [{"layout": "surround"}, {"layout": "mono-stems"}]});
    assert!(json_contains(&listed, &expected), "{listed}");
}

#[test]
fn several_banks_are_listed_in_turn_as_each_is_alone() {
    let folder = folder_with(noise(1, 100).bank());
    std::fs::create_dir(folder.join("more")).unwrap();
    folder.write("more/music.dat", noise(2, 200).bank());
    folder.write("more/loose.wav", noise(1, 9).decoded.to_wav());
    let info = |arguments: &str| folder.fsbplay(&format!("info {arguments}"));
    let paths = ["bank.fsb", "more/music.dat"];
    let texts = paths.map(|path| info(path).succeeded().text());
    assert_eq!(info("bank.fsb more").succeeded().text(), texts.join("\n"));

    let listed = info("bank.fsb more gone.fsb --json").exited(1).said(&["gone.fsb"]).json();
    for (index, path) in paths.into_iter().enumerate() {
        let mut alone = info(&format!("{path} --json")).json();
        assert_eq!(alone.as_object().unwrap().len(), 2);
        (alone["path"], alone["error"]) = (path.into(), json!(null));
        assert_eq!(listed["banks"][index], alone);
    }
    assert!(listed["banks"][2]["error"].as_str().unwrap().contains("gone.fsb"));
}
