//! Each form that a bank takes.

use fsbplay_engine::{Bank, Codec, Error, Format, LoopMode, LoopPoints, OpenOptions, Play};
use fsbplay_tests::{
    fsb::{
        Channels, Cipher, DirectoryPadding, Entry, Fsb, PcmForm, Placement, Version, flag, mode,
    },
    scratch, signal,
};

use crate::{
    rig::{RATE, noise, raw},
    tracks::song,
};

/// No length is a multiple of 32, so each convention puts the later tracks elsewhere.
fn mixed_tracks() -> Vec<Entry> {
    let music = signal::music(22_050, 1, 1003, 1);
    let dsp = Entry::dsp(&music, Channels::Interleaved).with_startpoints(&[5, 600]);
    vec![noise(1001, 1), song(2, 5000), dsp, Entry::ima(&music.cut(..400)), noise(77, 2)]
}

#[track_caller]
fn assert_plays(bank: &Bank, tracks: &[Entry], form: &str) {
    assert_eq!((bank.len(), bank.warnings()), (tracks.len(), vec![]), "{form}");
    for (index, track) in tracks.iter().enumerate() {
        let (sound, what) = (bank.sound(index).unwrap(), format!("{form}, track {index}"));
        raw(&sound, Play::new()).assert_within(track.tolerance, &track.decoded, &what);
        assert_eq!(sound.info().startpoints.len(), track.startpoints.len(), "{what}");
        assert_eq!(sound.warnings(), [], "{what}");
    }
}

#[test]
fn every_version_plays_with_its_data_aligned_or_packed() {
    let versions = [
        (Version::Fsb30, Format::Fsb3),
        (Version::Fsb31, Format::Fsb3),
        (Version::Fsb4, Format::Fsb4),
    ];
    let tracks = mixed_tracks();
    for (version, format) in versions {
        for placement in [Placement::Aligned, Placement::Packed] {
            for padding in [DirectoryPadding::Counted, DirectoryPadding::None] {
                let fsb = Fsb::new(tracks.clone()).with_version(version).with_placement(placement);
                let bank = Bank::from_bytes(fsb.with_directory_padding(padding).bytes()).unwrap();
                assert_eq!(bank.format(), format);
                assert_plays(&bank, &tracks, &format!("{version:?} {placement:?} {padding:?}"));
            }
        }
    }
}

#[test]
fn when_no_total_fits_the_4_byte_flag_tells_aligned_from_packed() {
    let tracks = [noise(1001, 1), noise(77, 2), noise(5, 3)];
    for (flags, placement) in [(flag::MPEG_PADDED_4, Placement::Aligned), (0, Placement::Packed)] {
        let mut file = Fsb::new(tracks.clone()).with_flags(flags).with_placement(placement).bytes();
        file[0x0C..0x10].fill(0);
        assert_plays(&Bank::from_bytes(file).unwrap(), &tracks, &format!("{placement:?}"));
    }
}

#[test]
fn basic_headers_inherit_all_but_loops_and_startpoints() {
    let music = |samples| signal::music(22_050, 2, samples, samples as u64);
    let codecs: [fn(&_) -> Entry; 2] = [Entry::ima, |pcm| Entry::dsp(pcm, Channels::Interleaved)];
    for encode in codecs {
        let first = encode(&music(900)).with_loop(10, 20).with_startpoints(&[30]);
        let tracks = [first, encode(&music(1500)), encode(&music(333))];
        let file = Fsb::new(tracks.clone()).with_flags(flag::BASIC_HEADERS).bytes();
        let bank = Bank::from_bytes(file).unwrap();
        assert_plays(&bank, &tracks, "basic headers");
        let last = bank.sound(2).unwrap();
        assert_eq!((last.rate(), last.loop_points()), (22_050, Some(LoopPoints::new(0, 332))));
    }
}

#[test]
fn a_duplicate_reuses_the_latest_original_and_takes_no_room() {
    let (first, second) = (noise(1001, 1), song(2, 5000));
    let tracks = [first, second.clone(), second.duplicate(), second.duplicate(), noise(77, 2)];
    for placement in [Placement::Aligned, Placement::Packed] {
        let file = Fsb::new(tracks.clone()).with_placement(placement).bytes();
        assert_plays(&Bank::from_bytes(file).unwrap(), &tracks, &format!("{placement:?}"));
    }
}

#[test]
fn both_ciphers_open_with_their_key_and_with_no_other() {
    let (folder, tracks) = (scratch(), mixed_tracks());
    for cipher in [Cipher::ReverseThenXor, Cipher::XorThenReverse] {
        for version in [Version::Fsb31, Version::Fsb4] {
            let plain = Fsb::new(tracks.clone()).with_version(version).bytes();
            let file = cipher.encrypt(&plain, b"open sesame");
            // The key counts from the start of the bank, not of the file around it.
            let archive = folder.write("game.pak", [&[0; 13][..], &file].concat());
            let options = OpenOptions::new().range(13..13 + file.len() as u64);
            let bank = options.key("open sesame").open(archive).unwrap();
            assert_plays(&bank, &tracks, &format!("{cipher:?} {version:?}"));

            assert!(matches!(Bank::from_bytes(file.clone()), Err(Error::NeedsKey)));
            for key in ["another", "open sesamE", "open"] {
                let refusal = OpenOptions::new().key(key).open_bytes(file.clone()).err().unwrap();
                assert!(refusal.to_string().contains("key is wrong"), "{key}: {refusal}");
            }
        }
    }
}

#[test]
fn a_key_under_which_both_ciphers_give_the_magic_opens_either() {
    let tracks = [noise(100, 1)];
    for cipher in [Cipher::ReverseThenXor, Cipher::XorThenReverse] {
        // `Z` and `$` read the same with their bits reversed.
        for key in ["ZZZZfoo1", "$$$$abcdef", "ZZZZZZZZZZZZfoo1"] {
            let file = cipher.encrypt(&tracks[0].bank(), key.as_bytes());
            assert_plays(&OpenOptions::new().key(key).open_bytes(file).unwrap(), &tracks, key);
        }
    }
}

#[test]
fn spare_bytes_behind_runs_of_pcm_misplace_no_channel() {
    let runs = Entry::pcm(&signal::noise(RATE, 2, 1001, 1), PcmForm::S16, Channels::Runs);
    let tracks = [runs.with(|it| it.data.extend([0; 28]))];
    assert_plays(&Bank::from_bytes(tracks[0].bank()).unwrap(), &tracks, "spare bytes");
}

#[test]
fn a_plain_bank_opens_under_a_key_or_the_encrypted_flag() {
    let tracks = [noise(100, 1)];
    let file = Fsb::new(tracks.clone()).with_flags(flag::ENCRYPTED).bytes();
    assert_plays(&OpenOptions::new().key("unused").open_bytes(file).unwrap(), &tracks, "plain");
}

#[test]
fn info_gives_what_the_entry_stores() {
    let track = song(2, 5000)
        .named("thirty bytes, and no NUL left.")
        .with_loop(7, 999_999)
        .with_mode(mode::LOOP_PING_PONG | mode::LAYER_2)
        .with_named_startpoints(&[(900, "late"), (10, "early"), (900, "twin"), (999_999, "beyond")])
        .with(|track| (track.volume, track.pan, track.priority) = (51, 0, 3));
    let info = Bank::from_bytes(track.bank()).unwrap().info(0).unwrap();
    let audio = info.audio.unwrap();
    assert_eq!(info.name.as_bytes(), track.name);
    assert_eq!((audio.codec, audio.channels, audio.rate), (Codec::Mp3, 2, RATE));
    assert_eq!(
        (audio.samples, audio.loop_points),
        (track.samples.into(), LoopPoints::new(7, 999_999))
    );
    assert_eq!(
        (info.loop_mode, info.volume, info.pan, info.priority),
        (LoopMode::PingPong, 0.2, -1.0, 3)
    );
    let points =
        Vec::from_iter(info.startpoints.iter().map(|point| (point.sample, &point.name[..])));
    assert_eq!(points, [(10, "early"), (900, "late"), (900, "twin"), (999_999, "beyond")]);
}

#[test]
fn startpoints_need_their_bit_and_their_table_but_no_names() {
    let points = |track: Entry| {
        let info = Bank::from_bytes(track.bank()).unwrap().info(0).unwrap();
        Vec::from_iter(info.startpoints.iter().map(|point| point.sample))
    };
    let track = noise(100, 1).with_startpoints(&[30, 20]);
    assert_eq!(points(track.clone().with_mode(mode::STARTPOINTS_UNNAMED)), [20, 30]);
    assert!(points(track.clone().with(|track| track.mode &= !mode::STARTPOINTS)).is_empty());
    assert!(points(track.with(|track| track.startpoints.clear())).is_empty());
}

#[test]
fn a_name_matches_exactly_or_else_without_case_and_extension() {
    let names = ["Theme.wav", "theme.wav", "Boss Fight.mp3", "door\0junk"];
    let bank = Bank::from_bytes(Fsb::new(names.map(|n| noise(9, 1).named(n))).bytes()).unwrap();
    let found =
        ["theme.wav", "Theme.wav", "boss fight", "door"].map(|name| bank.find(name).unwrap());
    assert_eq!(found, [1, 0, 2, 3]);
    assert!(bank.find("THEME").is_err(), "either of two could be meant");
    let refusal = bank.find("boss fihgt").unwrap_err();
    assert!(refusal.to_string().contains("Boss Fight.mp3"), "{refusal}");
}

/// Three banks of different versions, and all their tracks.
fn three_banks() -> ([Vec<u8>; 3], Vec<Entry>) {
    let tracks = mixed_tracks();
    let fsb3 = Fsb::new(tracks[2..4].to_vec())
        .with_version(Version::Fsb31)
        .with_placement(Placement::Packed)
        .with_directory_padding(DirectoryPadding::None);
    ([Fsb::new(tracks[..2].to_vec()).bytes(), fsb3.bytes(), tracks[4].bank()], tracks)
}

#[test]
fn banks_that_follow_each_other_are_one_list_of_tracks() {
    let (banks, tracks) = three_banks();
    for zeros in [0, 1, 24, 5000] {
        let gap = vec![0; zeros];
        let file = [banks.join(&gap[..]), gap].concat();
        assert_plays(&Bank::from_bytes(file).unwrap(), &tracks, &format!("{zeros} zeros"));
    }
}

#[test]
fn banks_may_be_encrypted_one_by_one_or_as_one_file() {
    let (banks, tracks) = three_banks();
    for cipher in [Cipher::ReverseThenXor, Cipher::XorThenReverse] {
        // The second key turns the first bytes of the magic into zeros.
        for (key, zeros) in [(&b"sesame7"[..], 0), (b"sesame7", 33), (b"FSecret", 33)] {
            let gap = &vec![0; zeros][..];
            let each = banks.each_ref().map(|bank| cipher.encrypt(bank, key)).join(gap);
            for file in [each, cipher.encrypt(&banks.join(gap), key)] {
                let bank = OpenOptions::new().key(key).open_bytes(file).unwrap();
                assert_plays(&bank, &tracks, &format!("{cipher:?}, {zeros} zeros"));
            }
        }
    }
}

#[test]
fn a_later_bank_names_its_tracks_by_their_place_in_the_file() {
    let first = noise(100, 1).bank();
    let broken = noise(100, 2).with(|it| it.rate = 1).named("second").bank();
    let bank = Bank::from_bytes([first, broken].concat()).unwrap();
    assert_eq!((bank.find("second").unwrap(), bank.info(1).unwrap().index), (1, 1));
    assert!(bank.sound(1).unwrap_err().to_string().contains("track 1's sample rate"));
}

#[test]
fn xma_under_basic_headers_has_a_seek_table_in_each_entry() {
    let xma = |samples: usize, table_bytes: u32| {
        let mut extras = [32, 512, 1, table_bytes].map(u32::to_le_bytes).concat();
        extras.resize(16 + table_bytes as usize, 7);
        Entry::new(mode::XMA, vec![1; 2048], signal::noise(RATE, 1, samples, 1))
            .with(|it| it.codec_extras = extras)
    };
    let tracks = [xma(512, 8).with_startpoints(&[9]), xma(1024, 0), xma(1536, 20), xma(2048, 8)];
    let bank = Bank::from_bytes(Fsb::new(tracks).with_flags(flag::BASIC_HEADERS).bytes()).unwrap();
    let lengths = [0, 1, 2, 3].map(|track| bank.info(track).unwrap().audio.unwrap().samples);
    assert_eq!(lengths, [512, 1024, 1536, 2048]);
    assert_eq!(bank.info(0).unwrap().startpoints[0].sample, 9);
}
