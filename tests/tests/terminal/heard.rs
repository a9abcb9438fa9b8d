//! What the keys do to the sound that a card is sent.

use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::{Card, Pcm, Ran};

use crate::session::Session;
use crate::{RATE, folder_with, plateaus, steady_stems};

#[test]
fn a_muted_stem_is_gone_from_the_card_and_a_solo_is_alone() {
    let folder = folder_with(steady_stems(&[100, 200, 400, 800, 1600, 3200]));
    let session = Session::on_card(&folder, "song.fsb");
    session.hear_passes(1);
    session.press("2").stem_shows(2, "muted");
    session.hear_passes(2);
    session.press("Down s").stem_shows(1, "solo");
    session.hear_passes(2);
    session.quit();
    assert_eq!(plateaus(&Card::STEREO.recording(&folder)), [6300, 5900, 200]);
}

#[test]
fn no_key_makes_a_click_or_lets_the_stems_drift() {
    // Stem 0 is a slow wave on both sides. Stem 1 is its opposite on the right, and cancels it there.
    let wave = |n: usize| (8000.0 + 6000.0 * (n as f64 / 30_000.0).sin()) as i16;
    let pcm =
        Pcm::from_fn(RATE, 4, 30 * RATE as usize, |n, channel| [1, 1, 0, -1][channel] * wave(n));
    let track = Entry::pcm16(&pcm).with_mode(mode::ALL_STEREO).with_startpoints(&[50_000, 140_000]);
    let folder = folder_with(Fsb::new([track.clone(), track]).bytes());
    let session = Session::on_card(&folder, "song.fsb");
    session.shows("playing  0:01");
    for key in "0 0 1 1 - + Right ] [ Left Space Right Space l l n s s Right".split(' ') {
        session.press(key);
        // Lets each key act alone; together they must not click either.
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    session.shows("playing  0:08");
    session.quit();

    let heard = Card::STEREO.recording(&folder);
    let steepest = heard.pick(&[0]).largest_step();
    // The steepest that a 64-frame ramp over this signal can be.
    assert!(steepest <= 14_000 / 64 + 2, "a step of {steepest}");
    let last_second = heard.cut(heard.frames() - RATE as usize..).pick(&[1]);
    assert!(last_second.samples.iter().all(|&sample| sample == 0), "the stems no longer cancel");
}

#[test]
fn a_lost_card_is_reported_and_nothing_else_lands_on_the_view() {
    let folder = folder_with(steady_stems(&[100]));
    let script = r#"echo $VIRTUAL_DEVICE_PID >server; exec "$0" song.fsb 2>stderr"#;
    let mut command = Card::STEREO.command(&folder, "sh");
    let session = Session::running(
        &folder,
        command.args(["-c", script]).arg(fsbplay_tests::program::fsbplay()),
    );
    session.hear_passes(1);
    fsbplay_tests::program::stdout_of(folder.command("sh").args(["-c", "kill $(cat server)"]));
    session.shows("no device");
    assert_eq!(String::from_utf8_lossy(&folder.read("stderr")), "");
    session.quit();
}

#[test]
fn without_the_view_a_card_that_stays_lost_ends_the_player() {
    let folder = folder_with(steady_stems(&[100]));
    let script =
        r#""$0" song.fsb -q --events - | { read -r loop; kill $VIRTUAL_DEVICE_PID; cat; }"#;
    let mut command = Card::STEREO.command(&folder, "sh");
    let ran = Ran::of(command.args(["-c", script]).arg(fsbplay_tests::program::fsbplay()));
    ran.said(&["song.fsb", "device is gone"]);
}
