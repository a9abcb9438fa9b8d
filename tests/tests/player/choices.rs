//! What the player chooses when no option says, and how it says so.

use fsbplay_tests::{
    Wav,
    fsb::{Entry, Fsb, mode},
    program::json_lines,
};

use crate::{folder_with, noise, song};

#[test]
fn the_layout_follows_the_mode_and_the_option_that_changes_it_is_named() {
    let tracks = [
        (noise(6, 500), "surround"),
        (noise(6, 500).with_mode(mode::PRO_TOOLS), "protools"),
        (noise(6, 500).with_mode(mode::ALL_STEREO), "stems"),
        (song(6, 1), "stems"),
        (song(6, 1).with_startpoints(&[0]), "stems"),
        (song(6, 1).with_mode(mode::PRO_TOOLS), "protools"),
        (song(6, 1).with_mode(mode::LAYER_3), "surround"),
    ];
    for (track, layout) in tracks {
        let folder = folder_with(track.bank());
        folder.fsbplay("bank.fsb -o chosen.wav").succeeded().said(&["--layout"]);
        let asked = folder.render(&format!("bank.fsb --layout {layout}"));
        assert_eq!(Wav::read(folder.join("chosen.wav")).pcm(), asked, "mode {:#x}", track.mode);
    }
}

#[test]
fn for_littlebigplanets_six_channels_it_offers_pro_tools_order() {
    let folder = folder_with(song(6, 1).bank());
    folder.fsbplay("bank.fsb -o out.wav").said(&["LittleBigPlanet", "--layout protools"]);
}

#[test]
fn under_the_all_mono_bit_each_channel_is_a_stem() {
    let track = noise(3, 500).with_mode(mode::ALL_MONO);
    let heard = folder_with(track.bank()).render("bank.fsb --mix 0,0,1 --pan 1");
    assert_eq!(heard.cut(64..).pick(&[1]), track.decoded.cut(64..).pick(&[2]));
}

#[test]
fn only_the_tracks_of_a_littlebigplanet_song_are_layered() {
    let (first, second) = (song(6, 1).with_startpoints(&[0]), song(2, 2));
    let banks = [
        ([first.clone(), second.clone()], "-t 0 -t 1"),
        ([first.clone(), second.clone().with_startpoints(&[0])], "-t 0"),
        ([first.clone(), noise(2, 500)], "-t 0"),
        ([song(6, 1), second], "-t 0"),
    ];
    for (index, (tracks, same_as)) in banks.into_iter().enumerate() {
        let folder = folder_with(Fsb::new(tracks).bytes());
        let asked = folder.render(&format!("bank.fsb {same_as}"));
        assert_eq!(folder.render("bank.fsb"), asked, "bank {index}");
        assert_eq!(folder.render("bank.fsb --raw").channels, 6, "bank {index}");
    }
}

#[test]
fn a_device_loops_what_a_game_would_and_a_file_gets_one_pass() {
    let track = || noise(2, 2000);
    let tracks: [(Entry, bool); 6] = [
        (track(), false),
        (track().with_startpoints(&[5]), true),
        (track().with_loop(1, 1999), true),
        (track().with_mode(mode::LOOP_FORWARD), true),
        (track().with_mode(mode::LOOP_PING_PONG), true),
        (track().with_startpoints(&[5]).with_mode(mode::LOOP_OFF), false),
    ];
    for (index, (track, loops)) in tracks.into_iter().enumerate() {
        let folder = folder_with(track.bank());
        let ran =
            folder.fsbplay("bank.fsb --device null --duration 5000smp --events -").succeeded();
        let end = json_lines(&ran.stdout).pop().unwrap();
        assert_eq!(end["frame"], if loops { 5000 } else { 2000 }, "track {index}");
        assert_eq!(folder.render("bank.fsb").frames(), 2000, "track {index}");
    }
}
