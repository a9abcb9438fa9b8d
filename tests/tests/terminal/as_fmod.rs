//! The `f` key, and the labels from a `.mus` file.

use fsbplay_tests::program::repository;

use crate::session::Session;
use crate::{folder_with, steady_stems};

#[test]
fn f_switches_at_the_same_place_and_shows_how_early_fmod_is() {
    let bank = repository().join("tests/cases/as-fmod/startpoint_lands_early.fsb");
    let folder = folder_with(std::fs::read(bank).unwrap());
    let session = Session::start(&folder, "song.fsb --as fmod");
    session.shows("the sound is in time");
    session.press("Space").shows("paused");
    session.press("] ] Space").shows("the sound is 52 ms early (2304 samples)");
    let clock = |screen: String| screen.split("paused").nth(1).unwrap()[..9].to_owned();
    let place = clock(session.press("Space").shows("paused"));
    let exact = session.press("f").shows("  exact");
    assert!(!exact.contains("the sound is"), "{exact}");
    assert_eq!(clock(exact), place);
    assert_eq!(clock(session.press("f").shows("as FMOD")), place);
    session.quit();
}

#[test]
fn stems_have_the_labels_of_the_mus_file() {
    let folder = folder_with(steady_stems(&[100, 200]));
    let block = |n, tag| format!("\t[{n}]\t\n\t\tMusicStemTranslatedTag\t\"{tag}\"\n");
    let stems = block(0, "MUSIC_STEM_BASS") + &block(1, "\x1b[2JA very long name");
    folder.write("song.mus", format!("MUSt\nStereoPairs\t2\n{stems}"));
    let session = Session::start(&folder, "song.fsb");
    session.stem_shows(0, "bass");
    session.stem_shows(1, "…");
    session.quit();

    folder.write("song.mus", "MUSt\nStereoPairs\ttwo\n");
    Session::start(&folder, "song.fsb").shows("song.mus cannot be read: line 2");
}
