//! The player, on FSB5 banks.

use std::fs;

use fsbplay_tests::fsb::Cipher;
use fsbplay_tests::fsb5::vorbis::Stream;
use fsbplay_tests::fsb5::{StudioForm, Track, studio_bank};
use fsbplay_tests::{Wav, scratch};

use crate::rig::music;

#[test]
fn a_vorbis_tracks_stems_are_mixed_from_a_startpoint() {
    let (folder, track) = (scratch(), Stream::encode(&music(4, 9000)).track());
    folder.write("song.fsb", track.clone().with_startpoints(&[(0, ""), (4321, "")]).bank());
    let heard = folder.render("song.fsb --layout stems --mix 0,1 --startpoint 1");
    // A mixed voice fades in over its first 64 frames.
    heard.cut(64..).assert_within(1, &track.decoded.pick(&[2, 3]).cut(4321 + 64..), "stem 1");
}

#[test]
fn a_search_skips_studio_banks_without_audio_but_not_encrypted_ones() {
    let (folder, track) = (scratch(), Stream::encode(&music(2, 3000)).track());
    let in_studio = |banks: &[Vec<u8>]| studio_bank(StudioForm::Current, banks);
    fs::create_dir(folder.join("game")).unwrap();
    folder.write("game/Master.strings.bank", in_studio(&[]));
    folder.write("game/Music.bank", in_studio(&[track.bank()]));
    folder.fsbplay("export game -o out").succeeded();
    let found = folder.shell("find out -type f").text();
    Wav::read(folder.join(found.trim())).pcm().assert_within(1, &track.decoded, &found);

    folder.write(
        "game/Voice.bank",
        in_studio(&[Cipher::ReverseThenXor.encrypt(&track.bank(), b"key")]),
    );
    folder.fsbplay("info game").exited(1).said(&["Voice.bank", "key"]);
}

#[test]
fn info_tells_of_a_cut() {
    let (folder, file) = (scratch(), Track::pcm16(&music(2, 3000)).bank());
    folder.write("cut.fsb", &file[..file.len() - 100]);
    folder.fsbplay("info cut.fsb").said(&["cut off, 100 bytes"]);
}
