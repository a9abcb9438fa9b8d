//! An archive's names, tables, external files and players.

use std::fs;

use fsbplay_engine::wii::{self as tables, Item};
use fsbplay_engine::{Bank, Config, Engine, OpenOptions, Play, TrackKind};
use fsbplay_tests::scratch;
use fsbplay_tests::wii::{self, Archive, Coding, Detail, File, Instrument, Sound, WaveEntry};

use crate::rig::*;

pub fn stream_file() -> Vec<u8> {
    noise(Coding::Dsp, 2, 4_000).stream().rstm()
}

/// A wave, a sequence, and a stream at `stream/music.brstm`.
pub fn one_of_each(minor_version: u8) -> Archive {
    let sounds = vec![
        Sound::new("SE_JUMP", 0, Detail::Wave { entry: 0 }),
        Sound::new("SEQ_FANFARE", 1, Detail::SEQUENCE),
        Sound::new("STRM_MUSIC", 3, Detail::STREAM),
    ];
    let files = vec![
        wii::rwsd(minor_version.min(3), &[WaveEntry::of(0)], &[noise(Coding::Dsp, 1, 500)]),
        File::inside(wii::rseq(&format!("{TICK_PER_FRAME} top: 3C 7F 03  80 01  89 @top"))),
        wii::rbnk(minor_version.min(2), &[Instrument::of(0).into()], &[steady(500, &[8192])]),
        File::outside("stream/music.brstm", &stream_file()),
    ];
    Archive { banks: vec![2], ..Archive::new(minor_version, sounds, files) }
}

/// A folder with the archive as `game.brsar`, and its stream.
pub fn game(archive: &Archive) -> fsbplay_tests::Scratch {
    let folder = scratch();
    fs::create_dir(folder.join("stream")).unwrap();
    folder.write("stream/music.brstm", stream_file());
    folder.write("game.brsar", archive.build());
    folder
}

#[track_caller]
fn assert_all_play(bank: &Bank) {
    let once = || Play::new().looping(fsbplay_engine::Looping::Off);
    let heard = |index| raw(&bank.sound(index).unwrap(), once());
    heard(0).assert_within(0, &noise(Coding::Dsp, 1, 500).decoded, "the wave");
    assert_eq!(Heard(heard(1).to_f32()).counts(), "1110");
    heard(2).assert_within(0, &noise(Coding::Dsp, 2, 4_000).decoded, "the stream");
}

#[test]
fn every_version_lists_and_plays_all_three_kinds() {
    for minor_version in 0..=4 {
        let folder = game(&one_of_each(minor_version));
        let bank = Bank::open(folder.join("game.brsar")).unwrap();
        let kinds = ["SE_JUMP", "SEQ_FANFARE", "STRM_MUSIC"]
            .map(|name| bank.info(bank.find(name).unwrap()).unwrap().kind);
        assert_eq!(kinds, [TrackKind::Wave, TrackKind::Sequence, TrackKind::Stream]);
        assert_eq!(bank.archive().unwrap().version, (1, minor_version));
        assert_all_play(&bank);
    }
}

#[test]
fn an_archive_without_names_works_by_index() {
    let folder = game(&Archive { has_names: false, ..one_of_each(3) });
    let bank = Bank::open(folder.join("game.brsar")).unwrap();
    assert_eq!(bank.name(0).unwrap(), "");
    assert!(bank.find("SE_JUMP").is_err());
    assert_all_play(&bank);
}

#[test]
fn a_group_can_be_a_file_of_its_own() {
    let archive = Archive { group_path: Some("group.bin".into()), ..one_of_each(4) };
    let folder = game(&archive);
    let bank = Bank::open(folder.join("game.brsar")).unwrap();
    assert!(
        bank.sound(0).err().unwrap().to_string().contains("group.bin") && bank.sound(2).is_ok()
    );
    folder.write("group.bin", archive.group());
    assert_all_play(&bank);
}

#[test]
fn the_tree_finds_every_name_and_no_other() {
    let bank = Bank::from_bytes(wii::many_sounds(300)).unwrap();
    let find = |name: &str| tables::find(&bank, Item::Sound, name).unwrap();
    assert!((0..300).all(|index| find(&format!("SOUND_{index:05}")) == Some(index)));
    // Each of these reaches a leaf.
    for stranger in ["", "SOUND_0001", "SOUND_000011", "POUND_00001", "sound_00001", "SOUND_00300"]
    {
        assert_eq!(find(stranger), None, "{stranger}");
    }
}

#[test]
fn banks_players_and_groups_have_trees_of_their_own() {
    let bank =
        Bank::from_bytes(Archive { players: vec![1, 2, 3], ..one_of_each(4) }.build()).unwrap();
    let find = |item, name| tables::find(&bank, item, name).unwrap();
    let found =
        [find(Item::Player, "PLAYER_2"), find(Item::Bank, "BANK_0"), find(Item::Group, "GROUP_0")];
    assert_eq!(found, [Some(2), Some(0), Some(0)]);
    assert_eq!(find(Item::Bank, "PLAYER_0"), None);
}

#[test]
fn the_listing_has_every_table() {
    let folder = game(&Archive { players: vec![4, 9], ..one_of_each(0) });
    let info = Bank::open(folder.join("game.brsar")).unwrap().archive().unwrap();
    assert_eq!(
        Vec::from_iter(info.players.iter().map(|it| (&*it.name, it.limit))),
        [("PLAYER_0", 4), ("PLAYER_1", 9)]
    );
    assert_eq!(
        Vec::from_iter(info.groups.iter().map(|it| (&*it.name, it.files))),
        [("GROUP_0", 3), ("", 0)]
    );
    assert_eq!(
        (&*info.banks[0].name, info.banks[0].file, info.sounds[1].bank),
        ("BANK_0", 2, Some(0))
    );
    assert_eq!(info.sounds[2].spatial.map(|it| (it.exempt, it.curve, it.ratio)), Some((8, 1, 128)));
    assert_eq!(info.limits.map(|it| (it.sequences, it.wave_tracks)), Some((1, 7)));
    let stream = info.files[3].external.as_ref().unwrap();
    assert_eq!(stream.found, folder.join(&stream.path).canonicalize().ok());
}

#[test]
fn opening_and_playing_one_sound_reads_little_of_a_large_archive() {
    let folder = scratch();
    let archive = wii::many_sounds(5_000);
    let (size, path) = (archive.len() as u64, folder.write("large.brsar", archive));
    let heap = allocation_counter::measure(|| {
        let bank = Bank::open(&path).unwrap();
        bank.sound(bank.find("SOUND_04321").unwrap()).unwrap();
    });
    assert!(heap.bytes_total < size / 5, "{heap:?} for {size} bytes");
}

/// Opens the stream that an archive in `disc/sound` names by `path`. There is one at
/// `disc/sound/stream/music.brstm`, `disc/top.brstm` and `secret.brstm`.
fn open_stream(path: &str, names_root: bool) -> Result<(), String> {
    let folder = scratch();
    fs::create_dir_all(folder.join("disc/sound/stream")).unwrap();
    for place in ["disc/sound/stream/music.brstm", "disc/top.brstm", "secret.brstm"] {
        folder.write(place, stream_file());
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.join("disc/sound/link")).unwrap();
    let mut archive = one_of_each(4);
    archive.files[3] =
        File::outside(&path.replace("{folder}", folder.path().to_str().unwrap()), &[]);
    let options =
        if names_root { OpenOptions::new().root(folder.join("disc")) } else { OpenOptions::new() };
    let bank = options.open(folder.write("disc/sound/game.brsar", archive.build())).unwrap();
    assert!(bank.sound(0).is_ok());
    bank.sound(2).map(drop).map_err(|error| error.to_string())
}

#[test]
fn a_path_is_found_in_any_case_and_with_either_slash() {
    for path in [
        "STREAM/Music.BRSTM",
        r"stream\music.brstm",
        "./stream/../stream//music.brstm",
        "../sound/stream/music.brstm",
    ] {
        assert_eq!(open_stream(path, false), Ok(()), "{path}");
    }
}

#[test]
fn a_path_above_the_archive_needs_the_games_root() {
    for path in ["../top.brstm", "/top.brstm", "/sound/stream/music.brstm"] {
        assert!(open_stream(path, false).unwrap_err().contains("root"), "{path}");
        assert_eq!(open_stream(path, true), Ok(()), "{path}");
    }
}

#[test]
fn no_path_leaves_the_games_folder() {
    for path in [
        "../../secret.brstm",
        "/../secret.brstm",
        r"..\..\secret.brstm",
        "{folder}/secret.brstm",
        "link/secret.brstm",
    ] {
        assert!(open_stream(path, false).is_err() && open_stream(path, true).is_err(), "{path}");
    }
}

#[test]
fn a_root_that_is_named_shuts_out_even_the_archives_own_folder() {
    let folder = game(&one_of_each(4));
    fs::create_dir(folder.join("other")).unwrap();
    let bank =
        OpenOptions::new().root(folder.join("other")).open(folder.join("game.brsar")).unwrap();
    assert!(bank.sound(2).unwrap_err().to_string().contains("leads out of the game's folder"));
}

#[test]
fn an_archive_in_memory_finds_its_streams_only_under_a_root() {
    let (archive, folder) = (one_of_each(4).build(), game(&one_of_each(4)));
    assert!(
        Bank::from_bytes(archive.clone())
            .unwrap()
            .sound(2)
            .err()
            .unwrap()
            .to_string()
            .contains("root")
    );
    assert_all_play(&OpenOptions::new().root(folder.path()).open_bytes(archive).unwrap());
}

#[test]
fn a_full_player_drops_its_lowest_sound_for_one_at_least_as_high() {
    let mut archive = wave_sound(4, WaveEntry::of(0), steady(500, &[100]).looping(0));
    let sound = |(priority, player)| Sound {
        priority,
        player,
        ..Sound::new(&format!("{priority} {player}"), 0, Detail::Wave { entry: 0 })
    };
    (archive.sounds, archive.players) =
        ([(50, 0), (70, 0), (49, 0), (1, 1)].map(sound).into(), vec![2, 1]);
    let bank = Bank::from_bytes(archive.build()).unwrap();
    let (engine, mut renderer) = Engine::new(Config::new(RATE)).unwrap();
    let play = |index| engine.play(&bank.sound(index).unwrap(), Play::new());
    let [low, high, elsewhere] = [0, 1, 3].map(|index| play(index).unwrap());
    assert!(play(2).is_err());
    let equal = play(0).unwrap();
    render(&mut renderer, 2000);
    assert_eq!(
        [low, high, elsewhere, equal].map(|voice| voice.is_finished()),
        [true, false, false, false]
    );
}
