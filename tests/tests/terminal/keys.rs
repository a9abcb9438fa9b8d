//! What each key shows.

use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::{signal, wii};

use crate::session::Session;
use crate::{RATE, effects, folder_with, long_track, steady_stems};

#[test]
fn a_song_of_two_tracks_shows_six_stems_and_mutes_pauses_and_leaves() {
    let stems = Encoder::mp3(160).encode_pairs(&signal::music(RATE, 6, 20_000, 1));
    let layer = Entry::mpeg(&stems);
    let folder =
        folder_with(Fsb::new([layer.clone().with_startpoints(&[0, 9_000]), layer]).bytes());
    let session = Session::start(&folder, "song.fsb");
    let screen = session.shows("q quit");
    assert!(
        screen.contains("mp3")
            && screen.contains("44100 Hz")
            && screen.contains("--layout protools")
    );
    assert!(!screen.contains("muted") && !screen.contains("paused"), "{screen}");
    for stem in 0..6 {
        session.stem_shows(stem, "█");
    }
    assert_eq!(session.press("2").stem_shows(2, "muted").matches("muted").count(), 1);
    session.press("Space").shows("paused");
    session
        .press("Space 2")
        .until("neither", |screen| !screen.contains("paused") && !screen.contains("muted"));
    session.press("n").shows("no other track");
    session.stem_shows(5, "█");
    session.quit();
}

#[test]
fn a_chosen_stem_takes_gain_and_solo() {
    let folder = folder_with(steady_stems(&[100, 200, 400]));
    let session = Session::start(&folder, "song.fsb --mix 1,0.5");
    session.stem_shows(1, "gain 0.50");
    session.press("Down + + + -").stem_shows(1, "gain 0.70");
    assert_eq!(session.press("s").stem_shows(1, "solo").matches("muted").count(), 2);
    session.press("s Up m").until("one mute", |screen| screen.matches("muted").count() == 1);
    session.stem_shows(0, "muted");
}

#[test]
fn startpoints_and_seeks_move_the_position_and_add_up_when_pressed_quickly() {
    let folder = folder_with(long_track().bank());
    let session = Session::start(&folder, "song.fsb");
    session.shows("playing");
    session.press("Space ] ]").shows("paused  2:00.0");
    session.press("Right Right Right Left").shows("paused  2:10.0");
    session.press("[").shows("paused  2:00.0");
    assert!(session.press("[").shows("paused  1:00.0").contains("startpoint 0"));
    session.press("Space").shows("playing  1:01");
}

#[test]
fn a_forward_seek_stays_in_the_loop_while_passes_are_left() {
    let folder = folder_with(long_track().with_loop(100_000, 181_999).bank());
    let session = Session::start(&folder, "song.fsb --loops 3");
    session.shows("playing");
    session.press("Space ] ] ]").shows("paused  3:00.0");
    // Two seconds to the loop's end at 3:02, and three more from its start at 1:40.
    session.press("Right").shows("paused  1:43.0");
}

#[test]
fn the_seam_is_played_again_and_again() {
    let folder = folder_with(long_track().with_loop(100_000, 199_999).bank());
    let session = Session::start(&folder, "song.fsb --events events");
    session.shows("playing");
    session.press("e").shows("playing the seam");
    session.hear_passes(2);
    session.quit();
    let events = fsbplay_tests::program::json_lines(&folder.read("events"));
    let jumps = Vec::from_iter(events.iter().filter(|event| event["event"] == "jump"));
    assert_eq!([&jumps[0]["sample"], &jumps[1]["sample"]], [197_000; 2]);
}

#[test]
fn without_looping_the_track_ends_and_can_be_played_again() {
    let folder = folder_with(steady_stems(&[100]));
    let session = Session::start(&folder, "song.fsb");
    session.shows("looping on");
    assert!(session.press("l").shows("ended").contains("looping off"));
    session.press("l Space").shows("playing");
    session.hear_passes(2);
}

#[test]
fn a_track_is_found_among_thousands_and_a_broken_one_is_stepped_over() {
    let mut bank = effects((0..5000).map(|index| format!("door_{index}_creak")));
    bank.entries[4322].mode |= mode::XMA;
    let folder = folder_with(bank.bytes());
    let session = Session::start(&folder, "song.fsb");
    session.shows("ended");
    session.press("/").shows("5000 of 5000");
    session.press("CREAK Space _4321").shows("1 of 5000");
    session.press("Enter").shows("track 4321 \"door_4321_creak\"");
    session.press("n").shows("XMA");
    session.press("n").shows("track 4323");
    session.press("p p p").shows("track 4320");
    session.press("?").shows("previous and next startpoint");
    session.quit();
}

#[test]
fn a_wii_archive_opens_on_its_list_of_sounds() {
    let folder = folder_with(wii::many_sounds(300));
    let session = Session::start(&folder, "song.fsb");
    session.shows("300 of 300");
    session.press("d_0021 Down Enter").shows("track 211 \"SOUND_00211\"");
    session.shows("ended");
    session.quit();
}

#[test]
fn keys_move_between_files_and_over_one_that_will_not_open() {
    let folder = folder_with(long_track().bank());
    folder.write("other.fsb", long_track().bank());
    let session = Session::start(&folder, "song.fsb nosuch.fsb other.fsb");
    session.shows("file 1 of 3");
    assert!(session.press(">").shows("file 3 of 3").contains("other.fsb"));
    session.press("Space").shows("paused");
    session.press("<").shows("file 1 of 3");
    assert_eq!(session.press("q").exit_status(), 1);
}

#[test]
fn the_next_file_follows_the_end_of_the_last() {
    let folder = folder_with(effects(["a", "b"].map(String::from)).bytes());
    folder.write("other.fsb", long_track().bank());
    let session = Session::start(&folder, "song.fsb other.fsb");
    session.shows("file 2 of 2");
    assert_eq!(session.press(">").exit_status(), 0);
}
