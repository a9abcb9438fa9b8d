//! Every command of the player, on an archive.

use std::fs;

use fsbplay_tests::wii::{self, Coding, File};
use fsbplay_tests::{Wav, scratch};

use crate::archive::{game, one_of_each};
use crate::midi::events;
use crate::rig::*;

#[test]
fn each_kind_of_sound_plays_by_name() {
    let folder = game(&one_of_each(4));
    folder.render("game.brsar -t SE_JUMP --raw").assert_within(
        0,
        &noise(Coding::Dsp, 1, 500).decoded,
        "wave",
    );
    folder.render("game.brsar -t strm_music --raw").assert_within(
        0,
        &noise(Coding::Dsp, 2, 4_000).decoded,
        "stream",
    );
    let sequence = folder.render("game.brsar -t SEQ_FANFARE");
    assert_eq!((sequence.rate, sequence.channels), (RATE, 2));
    assert_eq!(sequence, folder.render("game.brsar -t 1 --raw"));
}

#[test]
fn loops_seek_duration_and_fade_work_on_a_sequence() {
    let folder = game(&one_of_each(4));
    let heard =
        |options| Heard(folder.render(&format!("game.brsar -t SEQ_FANFARE {options}")).to_f32());
    assert_eq!(heard("").counts(), "1110");
    assert_eq!(heard("--loops 3").counts(), "111011101110");
    assert_eq!(heard("--loops 2 --seek 192smp --raw").counts(), "101110");
    assert_eq!(heard("--loop --duration 960smp").counts(), "1110111011");
    let faded = heard("--loops 2 --fade 384smp");
    assert_eq!(faded.frames(), 12);
    assert_near([faded.at(10 * FRAME)[0] / faded.at(6 * FRAME)[0]], [0.5]);
}

#[test]
fn with_no_name_or_a_wrong_one_it_says_what_there_is() {
    let folder = game(&one_of_each(4));
    folder
        .fsbplay("game.brsar -t SEQ_FANFAIR -o out.wav")
        .exited(1)
        .said(&["SEQ_FANFAIR", "SEQ_FANFARE"]);
    let asked = folder.fsbplay("game.brsar -o out.wav");
    assert!(
        asked.status != Some(0) && (asked.text() + &asked.stderr).contains("STRM_MUSIC"),
        "{asked:?}"
    );
}

#[test]
fn info_lists_the_sounds_banks_players_and_groups() {
    let folder = game(&one_of_each(4));
    let text = folder.fsbplay("info game.brsar").succeeded().text();
    for words in ["SE_JUMP", "wave", "sequence", "stream", "BANK_0", "PLAYER_0", "GROUP_0"] {
        assert!(text.contains(words), "{text}");
    }
    let json = folder.fsbplay("info game.brsar --json").succeeded().json();
    assert_eq!(
        [0, 1, 2].map(|n| json["tracks"][n]["type"].clone()),
        ["wave", "sequence", "stream"]
    );
    assert!(json["tracks"][1]["samples"].is_null() && json["tracks"][2]["samples"] == 4_000);
}

#[test]
fn export_writes_every_sound_that_it_can() {
    let folder = game(&one_of_each(4));
    fs::remove_file(folder.join("stream/music.brstm")).unwrap();
    folder.fsbplay("export game.brsar -o out").exited(1).said(&["music.brstm"]);
    assert_eq!(folder.list("out"), ["000_SE_JUMP.wav", "001_SEQ_FANFARE.wav"]);
    assert_eq!(Heard(Wav::read(folder.join("out/001_SEQ_FANFARE.wav")).floats()).counts(), "1110");
}

#[test]
fn midi_export_needs_no_instruments() {
    let folder = game(&wii::Archive { banks: Vec::new(), ..one_of_each(4) });
    folder.fsbplay("export game.brsar --midi -o out").succeeded();
    assert_eq!(
        folder.list("out"),
        ["000_SE_JUMP.wav", "001_SEQ_FANFARE.mid", "002_STRM_MUSIC.wav"]
    );

    folder.write("tune.brseq", wii::rseq("3C 64 30  FF"));
    folder.fsbplay("export tune.brseq --midi -o loose").succeeded();
    assert_eq!(events(&folder.read("loose/000_tune.mid"), "down"), ["0 #0 key 60 down 100"]);
    folder.fsbplay("tune.brseq -o out.wav").exited(1).said(&["instruments", "MIDI"]);
}

#[test]
fn the_root_option_names_the_games_folder() {
    let mut archive = one_of_each(4);
    archive.files[3] = File::outside("/stream/music.brstm", &crate::archive::stream_file());
    let folder = game(&archive);
    fs::create_dir(folder.join("sound")).unwrap();
    folder.write("sound/game.brsar", archive.build());
    folder.fsbplay("sound/game.brsar -t STRM_MUSIC -o out.wav").exited(1).said(&["root"]);
    assert_eq!(folder.render("sound/game.brsar -t STRM_MUSIC --root .").frames(), 4_000);
    folder.fsbplay("check sound/game.brsar").exited(1);
    folder.fsbplay("check sound/game.brsar --root .").succeeded();
}

#[test]
fn a_sequence_that_hangs_fails_and_leaves_no_file() {
    let folder = scratch();
    folder.write("game.brsar", plain_song("3C 7F 20  top: 89 @top").build());
    for options in ["", "--loop --duration 9", "--seek 5", "--seek 5 --fade 1"] {
        folder
            .fsbplay(&format!("game.brsar -t SONG -o out.wav {options}"))
            .exited(1)
            .said(&["without waiting"]);
        assert_eq!(folder.list(""), ["game.brsar"]);
    }
}

#[test]
fn a_stream_of_version_0_1_plays_and_checks_as_one_of_1_0_does() {
    let folder = scratch();
    for (coding, channels) in [(Coding::Dsp, 1), (Coding::Dsp, 4), (Coding::Pcm16, 2)] {
        let stream = noise(coding, channels, 5_000).looping(0).stream();
        folder.write("old.brstm", stream.rstm_0_1());
        folder.write("new.brstm", stream.rstm());
        assert_eq!(folder.render("old.brstm --raw"), stream.wave.decoded);
        assert_eq!(folder.render("old.brstm --loops 2"), folder.render("new.brstm --loops 2"));
        folder.fsbplay("check old.brstm").succeeded();
    }
}

#[test]
fn bytes_behind_a_file_get_a_warning_unless_they_are_zeros() {
    let folder = scratch();
    let stream = noise(Coding::Dsp, 2, 5_000).stream();
    for file in [stream.rstm(), stream.rstm_0_1(), plain_song("3C 7F 01  FF").build()] {
        folder.write("two", file.repeat(2));
        let words = format!("{0} bytes behind the bank, from byte {0}", file.len());
        for command in ["info two", "two -t 0 -o out.wav", "export two -o out"] {
            let said = folder.fsbplay(command).succeeded().stderr;
            assert_eq!(said.matches(&words).count(), 1, "{command}: {said}");
        }
        folder.write("padded", [file, vec![0; 99]].concat());
        assert_eq!(folder.fsbplay("info padded").succeeded().stderr, "");
    }
    let mut understated = stream.rstm();
    set_word(&mut understated, 8, 0x40);
    folder.write("understated", understated);
    assert_eq!(folder.fsbplay("info understated").succeeded().stderr, "");
}
