//! A host with no disk: its own files in, progress, and its own writers out.

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fsbplay_engine::check::{Checker, Rule, measure_stems};
use fsbplay_engine::export::{Export, PendingFile};
use fsbplay_engine::{Bank, OpenOptions, Play};
use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::wii::{Archive, Coding, Detail, File, Sound, Wave};
use fsbplay_tests::{scratch, signal};

/// Opens the first of `files`, with the others beside it.
fn open(options: OpenOptions, files: Vec<(&'static str, Vec<u8>)>) -> Bank {
    let first = files[0].0;
    let find = move |path: &Path| {
        let file = files.iter().find(|(name, _)| path == Path::new(name));
        Ok(Cursor::new(file.ok_or(io::ErrorKind::NotFound)?.1.clone()))
    };
    options.open_with(first, find).unwrap()
}

fn rules(bank: &Bank) -> Vec<Rule> {
    Checker::new().check(bank).unwrap().findings.iter().map(|finding| finding.rule).collect()
}

fn track(seed: u64) -> Entry {
    Entry::pcm16(&signal::noise(44_100, 2, 30_000, seed)).with_mode(mode::LOOP_FORWARD)
}

#[test]
fn an_archives_streams_are_asked_for_by_a_path_that_stays_inside() {
    let stream = Wave::new(Coding::Pcm16, &signal::constant(32_000, 400, &[9, 9])).stream().rstm();
    for (stated, asked) in [
        ("stream\\a.brstm", "game/sound/stream/a.brstm"),
        ("../stream/./a.brstm", "game/stream/a.brstm"),
        ("/stream/a.brstm", "game/stream/a.brstm"),
        ("../../../../a.brstm", "a.brstm"),
    ] {
        let sound = Sound::new("MUSIC", 0, Detail::STREAM);
        let archive = Archive::new(4, vec![sound], vec![File::outside(stated, &stream)]).build();
        let archive = ("game/sound/a.brsar", archive);
        let options = OpenOptions::new().root("game");
        assert_eq!(rules(&open(options.clone(), vec![archive.clone()])), [Rule::MissingFile]);
        let bank = open(options, vec![archive, (asked, stream.clone())]);
        assert_eq!(bank.sound(0).unwrap().samples(), Some(400), "{stated}");
    }
}

#[test]
fn a_mus_file_among_the_hosts_files_is_checked() {
    let bank = ("song.fsb", track(1).bank());
    assert!(open(OpenOptions::new(), vec![bank.clone()]).music_settings().is_none());
    let bank = open(OpenOptions::new(), vec![bank, ("song.MUS", b"nonsense".into())]);
    assert!(rules(&bank).contains(&Rule::MusUnreadable));
}

#[test]
fn progress_is_reported_within_each_track_and_reaches_1() {
    let bank = Bank::from_bytes(Fsb::new([track(1), track(2)]).bytes()).unwrap();
    let reported = Mutex::new(Vec::new());
    let checker = Checker::new().pictures(2);
    checker.check_with_progress(&bank, |it| reported.lock().unwrap().push(it)).unwrap();
    let mut reported = reported.into_inner().unwrap();
    reported.sort_by(f64::total_cmp);
    assert!(reported[0] > 0.0 && reported[0] < 0.25, "{reported:?}");
    assert_eq!(reported.last(), Some(&1.0));
}

#[test]
fn one_sound_measures_as_it_does_in_a_whole_check() {
    let bank = Bank::from_bytes(track(1).bank()).unwrap();
    let report = Checker::new().pictures(1).check(&bank).unwrap();
    let sound = bank.sound(0).unwrap();
    let alone = measure_stems(&sound, &Play::new().stems(&sound).unwrap(), |_| ()).unwrap();
    let [alone, whole] = [&alone[0], &report.tracks[0].stems[0]]
        .map(|it| (it.peak.unwrap(), &it.waveform, &it.close_up.as_ref().unwrap().channels));
    assert_eq!(alone, whole);
}

#[test]
fn an_export_to_a_writer_has_the_name_and_bytes_of_one_to_a_folder() {
    let (bank, folder) = (Bank::from_bytes(track(1).bank()).unwrap(), scratch());
    let run = |export: Export| export.track(0, |_| ControlFlow::Continue(())).unwrap().files;
    let on_disk = run(Export::new(&bank, folder.path()).unwrap()).remove(0);

    let (mut reader, writer) = io::pipe().unwrap();
    let export = Export::to_outputs(&bank, move |name| {
        Ok(PendingFile::to_writer(name, writer.try_clone()?))
    });
    let exporter = std::thread::spawn(move || run(export));
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    assert_eq!(exporter.join().unwrap(), [PathBuf::from(on_disk.file_name().unwrap())]);
    assert!(bytes == std::fs::read(on_disk).unwrap());
}
