//! `--watch`.

use std::fs;

use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::{Card, signal};

use crate::session::Session;
use crate::{RATE, effects, folder_with, long_track, plateaus, steady_stems};

#[test]
fn the_card_plays_each_whole_rebuild_with_the_same_mix_and_never_a_broken_one() {
    let folder = folder_with(steady_stems(&[100, 50]));
    let session = Session::on_card(&folder, "song.fsb --watch");
    session.hear_passes(1);
    session.press("1").shows("muted");
    session.hear_passes(2);

    let unfinished = steady_stems(&[999, 50]);
    for (bytes, why) in [(&unfinished[..50_000], "cut off"), (&[], "empty")] {
        folder.write("song.fsb", bytes);
        assert!(session.shows(why).contains("not reloaded"));
        session.hear_passes(2);
    }

    folder.write("song.fsb", steady_stems(&[200, 50]));
    assert!(!session.shows("check: no errors").contains("not reloaded"));
    session.hear_passes(2);

    fs::rename(folder.write("new", steady_stems(&[300, 50, 1])), folder.join("song.fsb")).unwrap();
    session.shows("stem 2");
    session.hear_passes(2);
    session.quit();
    assert_eq!(plateaus(&Card::STEREO.recording(&folder)), [150, 100, 200, 301]);
}

#[test]
fn a_rebuild_takes_over_without_a_gap_or_a_click() {
    let pcm = signal::tones(RATE, RATE as usize / 2, 0.25, &[20.0, 20.0]);
    let bank = Entry::pcm16(&pcm).with_mode(mode::LOOP_FORWARD).bank();
    let folder = folder_with(bank.clone());
    let session = Session::on_card(&folder, "song.fsb --watch");
    session.hear_passes(1);
    folder.write("song.fsb", bank);
    session.shows("check: ");
    session.hear_passes(2);
    session.quit();
    // The tone goes on in phase, as if nothing had happened.
    let heard = Card::STEREO.recording(&folder);
    let (period, end) = (RATE as usize / 20, heard.frames() - 1000);
    heard.cut(1000 + period..end).assert_within(2, &heard.cut(1000..end - period), "one period on");
}

#[test]
fn a_reload_keeps_the_position_and_the_pause_and_shows_the_verdict() {
    let folder = folder_with(long_track().bank());
    let session = Session::start(&folder, "song.fsb --watch");
    session.shows("playing");
    session.press("Space ] ] Right").shows("paused  2:05.0");
    folder.write("song.fsb", long_track().with_startpoints(&[999_999]).bank());
    let screen = session.shows("startpoint-range");
    assert!(screen.contains("check: 1 error") && screen.contains("paused  2:05.0"), "{screen}");
    session.press("Space").shows("playing  2:06");
}

#[test]
fn a_reload_still_fades_out_after_the_last_pass() {
    let folder = folder_with(steady_stems(&[100]));
    let session = Session::start(&folder, "song.fsb --watch --loops 20 --fade 0.1");
    session.shows("playing");
    session.press("Space").shows("paused");
    folder.write("song.fsb", steady_stems(&[100, 100]));
    session.shows("stem 1");
    session.press("Space").shows("ended");
}

#[test]
fn a_reload_plays_the_new_seam_again_and_again() {
    let folder = folder_with(long_track().with_loop(100_000, 199_999).bank());
    let session = Session::start(&folder, "song.fsb --watch --seam");
    session.shows("playing the seam");
    folder.write("song.fsb", long_track().with_loop(10_000, 49_999).bank());
    for time in ["seam  0:4", "seam  0:1", "seam  0:4"] {
        session.shows(time);
    }
}

#[test]
fn a_build_may_remove_the_folder_and_make_it_again() {
    let folder = fsbplay_tests::scratch();
    let build = |levels: &[i16]| {
        fs::create_dir(folder.join("out")).unwrap();
        folder.write("out/song.fsb", steady_stems(levels));
    };
    build(&[100]);
    let session = Session::start(&folder, "out/song.fsb --watch");
    session.shows("playing");
    fs::remove_dir_all(folder.join("out")).unwrap();
    session.shows("not reloaded");
    build(&[100, 100]);
    session.shows("stem 1");
}

#[test]
fn a_rebuilt_loop_bit_takes_effect_unless_the_key_has_chosen() {
    let folder = folder_with(long_track().with_mode(mode::LOOP_OFF).bank());
    let session = Session::start(&folder, "song.fsb --watch");
    session.shows("looping off");
    folder.write("song.fsb", long_track().with_mode(mode::LOOP_FORWARD).bank());
    session.shows("looping on");
    session.press("l").shows("looping off");
    folder.write("song.fsb", long_track().named("again").with_mode(mode::LOOP_FORWARD).bank());
    assert!(session.shows("again").contains("looping off"));
}

#[test]
fn a_track_that_a_key_chose_is_followed_by_name() {
    let folder = folder_with(effects(["a", "b", "c"].map(String::from)).bytes());
    let session = Session::start(&folder, "song.fsb --watch");
    session.shows("track 0 \"a\"");
    session.press("n").shows("track 1 \"b\"");
    folder.write("song.fsb", effects(["b", "c", "a"].map(String::from)).bytes());
    session.shows("track 0 \"b\"");
    session.press("n").shows("track 1 \"c\"");
}

#[test]
fn a_bank_inside_a_larger_file_is_reloaded_from_its_offset() {
    let packed = |levels: &[i16]| [vec![b'x'; 100], steady_stems(levels)].concat();
    let folder = folder_with(packed(&[100]));
    let session = Session::start(&folder, "song.fsb --watch --offset 100");
    session.shows("playing");
    folder.write("song.fsb", packed(&[100, 100]));
    assert!(session.shows("check: no errors").contains("stem 1"));
}

#[test]
fn a_bank_that_was_always_cut_off_is_reloaded() {
    let cut_off = |name: &str| {
        let bank = Fsb::new([long_track().named(name), long_track()]).bytes();
        bank[..bank.len() - 4000].to_vec()
    };
    let folder = folder_with(cut_off("old"));
    let session = Session::start(&folder, "song.fsb --watch");
    session.shows("playing");
    folder.write("song.fsb", cut_off("new"));
    session.shows("track 0 \"new\"");
}

/// Windows lets no builder rename a file over one that is open.
#[test]
fn the_watched_file_is_not_kept_open() {
    let folder = folder_with(steady_stems(&[100]));
    let session = Session::start(&folder, "song.fsb --watch");
    let is_closed = |_: &str| {
        !folder.shell("ls -l /proc/$(cat pid)/fd").succeeded().text().contains("song.fsb")
    };
    session.shows("playing");
    session.until("the file closed", is_closed);
    folder.write("song.fsb", steady_stems(&[200]));
    session.shows("check: no errors");
    session.until("the rebuilt file closed", is_closed);
}
