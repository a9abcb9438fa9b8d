//! Headers, chunks, names, encryption, and the files that hold banks.

use fsbplay_engine::{Bank, Error, Format, LoopMode, LoopPoints, OpenOptions, Warning};
use fsbplay_tests::fsb::Cipher;
use fsbplay_tests::fsb5::{Fsb5, StudioForm, Track, studio_bank, words};
use fsbplay_tests::signal;

use crate::heard;
use crate::rig::refusal;

fn noise(rate: u32, channels: usize, seed: u64) -> Track {
    Track::pcm16(&signal::noise(rate, channels, 101, seed)).named(format!("noise {seed}"))
}

#[track_caller]
fn assert_holds(bank: &Bank, tracks: &[Track]) {
    assert_eq!((bank.format(), bank.len()), (Format::Fsb5, tracks.len()));
    for (index, track) in tracks.iter().enumerate() {
        let heard = heard(&bank.sound(index).unwrap());
        assert_eq!(heard.rate, track.rate);
        heard.assert_within(0, &track.decoded, index);
    }
}

#[track_caller]
fn assert_refused(file: &[u8], words: &str) {
    assert!(refusal(file).contains(words), "{:?} lacks {words:?}", refusal(file));
}

#[test]
fn both_versions_hold_every_rate_and_channel_count_with_or_without_names() {
    let rates = [4000, 8000, 11_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100];
    let rates = rates.into_iter().chain([48_000, 96_000]);
    let tracks = Vec::from_iter((1..).zip(rates).map(|(n, rate)| noise(rate, n, n as u64)));
    for (version, has_names) in [(0, false), (0, true), (1, false), (1, true)] {
        let file = Fsb5 { version, has_names, tracks: tracks.clone() }.bytes();
        let bank = Bank::from_bytes(file).unwrap();
        assert_holds(&bank, &tracks);
        assert_eq!(bank.name(11).unwrap(), if has_names { "noise 12" } else { "" });
        assert_eq!(bank.warnings(), []);
    }
    assert_refused(&Fsb5 { version: 2, ..Fsb5::new(tracks) }.bytes(), "version 2");
}

#[test]
fn chunks_give_the_loop_and_the_startpoints_and_others_are_skipped() {
    let named = noise(8000, 1, 1)
        .with_startpoints(&[(1, "replaced")])
        .with_chunk(13, 0.5f32.to_le_bytes())
        .with_chunk(17, *b"odd")
        .with_loop(10, 90)
        .with_startpoints(&[(500, "late"), (7, "a"), (7, "b")]);
    let tracks = [named, noise(8000, 1, 2).with_chunk(5, words(&[9, 3]))];
    let bank = Bank::from_bytes(Fsb5::new(tracks.clone()).bytes()).unwrap();
    assert_holds(&bank, &tracks);
    let expected = [
        (LoopPoints::new(10, 90), &[(7, "a"), (7, "b"), (500, "late")][..]),
        (LoopPoints::new(0, 100), &[(3, ""), (9, "")]),
    ];
    for (index, (loop_points, startpoints)) in expected.into_iter().enumerate() {
        let info = bank.info(index).unwrap();
        assert_eq!(info.audio.unwrap().loop_points, loop_points);
        assert_eq!(info.loop_mode, LoopMode::Unstated);
        let found = Vec::from_iter(info.startpoints.iter().map(|it| (it.sample, &*it.name)));
        assert_eq!(found, startpoints);
    }
}

#[test]
fn a_name_may_be_long_and_one_past_the_limit_is_dropped_with_a_warning() {
    let tracks = [4096, 4097].map(|bytes| noise(8000, 1, 1).named("n".repeat(bytes)));
    let bank = Bank::from_bytes(Fsb5::new(tracks).bytes()).unwrap();
    assert_eq!([0, 1].map(|index| bank.name(index).unwrap().len()), [4096, 0]);
    let warnings = bank.sound(1).unwrap().warnings();
    assert!(matches!(warnings[..], [(_, Warning::UnreadableName { .. })]), "{warnings:?}");
}

#[test]
fn a_broken_track_fails_alone() {
    let broken = [
        (noise(8000, 1, 1).with_chunk(3, [0; 7]), "type 3 is too short"),
        (noise(8000, 1, 1).with(|track| track.channels = 33), "channels is 33"),
        (noise(8000, 1, 1).with(|track| track.channels = 0), "channels is 0"),
        (noise(8000, 1, 1).with(|track| track.rate = 99), "rate is 99"),
        (noise(8000, 1, 1).with(|track| track.data.clear()), "none of the bank's data"),
    ];
    for (track, words) in broken {
        let good = noise(8000, 2, 2);
        let file = Fsb5::new([track, good.clone()]).bytes();
        assert_refused(&file, words);
        heard(&Bank::from_bytes(file).unwrap().sound(1).unwrap()).assert_within(
            0,
            &good.decoded,
            words,
        );
    }
}

#[test]
fn a_codec_with_no_decoder_is_listed_and_named_and_fails_alone() {
    let names =
        [(9, "HEVAG"), (10, "XMA"), (12, "CELT"), (13, "ATRAC9"), (14, "xWMA"), (17, "Opus")];
    for (codec, name) in names.into_iter().chain([(0, "codec 0"), (18, "codec 18")]) {
        let banks = [Track { codec, ..noise(8000, 1, 1) }.bank(), noise(8000, 1, 2).bank()];
        let file = studio_bank(StudioForm::Current, &banks);
        assert_refused(&file, name);
        let bank = Bank::from_bytes(file).unwrap();
        let info = bank.info(0).unwrap();
        assert_eq!(info.name, "noise 1");
        assert!(info.problem.unwrap().to_string().contains(name));
        assert!(info.audio.is_none_or(|audio| audio.codec.name() == name.to_lowercase()));
        assert!(bank.sound(1).is_ok());
    }
}

#[test]
fn several_banks_number_their_tracks_straight_on_plain_or_encrypted() {
    let tracks =
        [noise(8000, 1, 1), noise(8000, 2, 2), Track::fadpcm(&signal::music(8000, 3, 600, 3))];
    let plain = [Fsb5::new(tracks[..2].to_vec()).bytes(), tracks[2].bank()];
    // The second key turns the magic's first bytes into zeros.
    for key in ["a longer key", "FSBkey"] {
        for cipher in [None, Some(Cipher::ReverseThenXor), Some(Cipher::XorThenReverse)] {
            let banks = plain
                .clone()
                .map(|it| cipher.map_or(it.clone(), |c| c.encrypt(&it, key.as_bytes())));
            let [current, old] =
                [StudioForm::Current, StudioForm::Version28].map(|it| studio_bank(it, &banks));
            for file in [current, old, banks.concat(), banks.join(&[0; 9][..])] {
                let with_key = |key: &str| OpenOptions::new().key(key).open_bytes(file.clone());
                assert_holds(&with_key(key).unwrap(), &tracks);
                if cipher.is_some() {
                    for wrong in ["wrong", &key[..4]] {
                        assert!(matches!(with_key(wrong), Err(Error::WrongKey)), "{wrong}");
                    }
                }
            }
        }
    }
    let encrypted = Cipher::ReverseThenXor.encrypt(&plain[0], b"a longer key");
    assert_refused(
        &studio_bank(StudioForm::Current, std::slice::from_ref(&encrypted)),
        "needs its key",
    );
    assert_refused(&encrypted, "needs its key");
}

#[test]
fn a_studio_bank_with_an_empty_table_holds_no_audio() {
    assert_refused(&studio_bank(StudioForm::Current, &[]), "holds no audio");
}

#[test]
fn stray_bytes_behind_a_bank_get_a_warning() {
    let file = noise(8000, 1, 1).bank();
    let warnings = Bank::from_bytes([&file[..], b"signed"].concat()).unwrap().warnings();
    assert!(matches!(warnings[..], [Warning::TrailingBytes { bytes: 6, .. }]), "{warnings:?}");
}

#[test]
fn no_cut_passes_in_silence() {
    let tracks = [1, 2].map(|seed| Track::pcm16(&signal::noise(8000, 1, 32, seed)));
    let banks = tracks.each_ref().map(Track::bank);
    let [current, old] =
        [StudioForm::Current, StudioForm::Version28].map(|it| studio_bank(it, &banks));
    for file in [Fsb5::new(tracks.clone()).bytes(), current, old] {
        for length in 12..file.len() {
            let Ok(bank) = Bank::from_bytes(file[..length].to_vec()) else {
                assert_refused(&file[..length], "cut off");
                continue;
            };
            let last = bank.sound(bank.len() - 1);
            assert!(last.map_or(true, |sound| !sound.warnings().is_empty()), "{length}");
        }
    }
}
